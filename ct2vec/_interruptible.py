"""Lets Ctrl-C end the wait for one long call into NumPy, SciPy or another compiled library."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import wraps
from typing import ParamSpec, TypeVar
from weakref import WeakSet

_P = ParamSpec("_P")
_R = TypeVar("_R")

# On Windows, a wait without an end does not see Ctrl-C.
_SECONDS_BETWEEN_LOOKS = 0.2

_abandoned: WeakSet[threading.Thread] = WeakSet()


def interruptible(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """``function`` on a thread of its own, since Python handles a signal only between calls.

    An interrupted call runs on unseen to its end, so it must change nothing that a user holds.
    The thread is a daemon, unlike an executor's, so that a command can exit meanwhile.
    """

    @wraps(function)
    def waiting(*arguments: _P.args, **keywords: _P.kwargs) -> _R:
        if threading.current_thread() is not threading.main_thread():
            return function(*arguments, **keywords)
        outcome: Future[_R] = Future()

        def work() -> None:
            try:
                outcome.set_result(function(*arguments, **keywords))
            except BaseException as error:
                outcome.set_exception(error)

        thread = threading.Thread(target=work, daemon=True)
        try:
            thread.start()
            while not outcome.done():
                wait([outcome], _SECONDS_BETWEEN_LOOKS)
        except BaseException:
            _abandoned.add(thread)
            raise
        return outcome.result()

    return waiting


def is_abandoned() -> bool:
    """Whether nobody waits any longer for the call that asks, so that it may as well stop."""
    return threading.current_thread() in _abandoned


def wait_for_abandoned() -> None:
    for thread in list(_abandoned):
        if thread.is_alive():
            thread.join()


def exit_if_busy(status: int) -> None:
    """End the process at once, if an interrupted call is still running."""
    if any(thread.is_alive() for thread in _abandoned):
        os._exit(status)
