"""A long call on its own thread: its result, its failure, and Ctrl-C in the middle of it."""

import subprocess
import sys

import pytest

from ct2vec._interruptible import interruptible

PROGRAM = """
import atexit, signal, sys, threading, time
from ct2vec._interruptible import interruptible, is_abandoned, wait_for_abandoned
from ct2vec.cli._running import run

signal.signal(signal.SIGINT, signal.default_int_handler)
atexit.register(wait_for_abandoned)

@interruptible
def work(stops):
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    while not (stops and is_abandoned()):
        time.sleep(0.05)
    print("stopped", file=sys.stderr)
"""


def test_results_and_errors_come_through():
    assert interruptible(divmod)(7, 2) == (3, 1)
    with pytest.raises(ZeroDivisionError):
        interruptible(divmod)(7, 0)


def ran(line):
    command = [sys.executable, "-c", PROGRAM + line]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_a_command_exits_while_the_call_still_runs():
    done = ran("sys.exit(run('x', lambda: work(False), str))")
    assert (done.returncode, done.stderr) == (130, "x: interrupted\n")


def test_a_call_can_see_that_it_was_abandoned():
    printed = ran("work(True)").stderr
    assert "KeyboardInterrupt" in printed
    assert "stopped" in printed
