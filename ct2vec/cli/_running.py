"""How every command ends: one line for a mistake, silence for a closed pipe, no traceback."""

import argparse
import atexit
import os
import sys
import warnings
from collections.abc import Callable
from typing import NoReturn

from ct2vec._errors import Error, SettingsError, spelled
from ct2vec._interruptible import exit_if_busy
from ct2vec._printable import one_line
from ct2vec._version import __version__
from ct2vec.cli._streams import prepare_streams

_INTERRUPTED = 130
_PIPE_CLOSED = 141


class Parser(argparse.ArgumentParser):
    """An argument parser whose complaints are one line, like every other mistake."""

    def error(self, message: str) -> NoReturn:
        raise SettingsError(f"{message}; see {self.prog} --help")


def version() -> str:
    """What ``--version`` prints."""
    return f"ct2vec {__version__}"


def exit_status(error: BaseException) -> int:
    return 2 if isinstance(error, SettingsError) else 1


def run(
    program: str,
    command: Callable[[], None],
    spell: Callable[[str], str],
    *,
    prints_results: bool = True,
) -> int:
    """Run ``command`` and return the exit status. ``spell`` gives the flag for a keyword.

    A command that ``prints_results`` ends when their reader does. Any other works on without one.
    """

    def say(message: str) -> None:
        print(f"{program}: {one_line(message)}", file=sys.stderr)

    prepare_streams(prints_results)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(
                f"warning: {spelled(message, spell)}"
            )
            command()
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again at exit, which would print a complaint.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        say("interrupted")
        atexit.register(exit_if_busy, _INTERRUPTED)
        return _INTERRUPTED
    except MemoryError as error:
        say(f"error: out of memory{f': {error}' if str(error) else ''}")
        return 1
    except (Error, OSError) as error:
        say(f"error: {spelled(error, spell)}")
        return exit_status(error)
    return 0
