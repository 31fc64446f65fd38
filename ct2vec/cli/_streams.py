"""Keeps a command's work safe from standard streams that are closed, or that nobody reads."""

import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Expendable(io.FileIO):
    """A stream of messages, which are not worth the work that they tell of."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            written = super().write(data)
        except OSError:
            written = 0
        return written or memoryview(data).nbytes


def prepare_streams(prints_results: bool) -> None:
    """Let messages be lost quietly. Unless ``prints_results``, standard output has only those."""
    for descriptor, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None and not _is_open(descriptor):
            # Else the next file to be opened would get this number, and the messages with it.
            os.open(os.devnull, os.O_RDWR)
    if sys.stderr is None or sys.stderr is sys.__stderr__:
        sys.stderr = _for_messages(sys.stderr)
    if sys.stdout is None or (sys.stdout is sys.__stdout__ and not prints_results):
        sys.stdout = _for_messages(sys.stdout)
    elif isinstance(sys.stdout, io.TextIOWrapper):
        # A word that the terminal's encoding lacks must not end the command.
        sys.stdout.reconfigure(errors="backslashreplace")


def _is_open(descriptor: int) -> bool:
    try:
        os.fstat(descriptor)
    except OSError:
        return False
    return True


def _for_messages(stream: TextIO | None) -> TextIO:
    if stream is None:
        return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")
    if sys.platform == "win32" and stream.isatty():
        return stream  # a console there is not written as a file
    stream.flush()
    file = io.BufferedWriter(_Expendable(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(file, stream.encoding, "backslashreplace", line_buffering=True)
