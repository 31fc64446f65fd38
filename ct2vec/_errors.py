"""What a user's mistake raises. Each message is one line: the file, the place and what to do."""

import os
import re
import sys
import warnings
from collections.abc import Callable

from ct2vec._printable import one_line

# Unicode reserves these two code points for a program's own use, so no user's text holds them.
_MARKED_OPTION = re.compile("\ufdd0(\\w+)\ufdd1")


def option(keyword: str) -> str:
    """``keyword`` for use in a message, marked so that a command can show its flag instead."""
    return f"\ufdd0{keyword}\ufdd1"


class _NamesOptions(Exception):
    """An exception whose message may hold the marks of ``option``. It shows them as keywords.

    Whatever names and words the message quotes, it is one short line that is safe to print.
    """

    def __init__(self, *arguments: object) -> None:
        if len(arguments) == 1 and isinstance(arguments[0], str):
            self._marked = arguments[0]
            arguments = (one_line(_MARKED_OPTION.sub(r"\1", arguments[0])),)
        super().__init__(*arguments)


def spelled(problem: object, spell: Callable[[str], str]) -> str:
    """The message of an error or a warning, with each option's keyword put through ``spell``."""
    marked = getattr(problem, "_marked", "")
    if not _MARKED_OPTION.search(marked):
        return str(problem)
    return _MARKED_OPTION.sub(lambda match: spell(match[1]), marked)


class Error(_NamesOptions):
    """The base of every error that a user can cause and mend."""


class InputError(Error, ValueError):
    """A file or other input is missing, unreadable or not what it should be.

    For a missing file, the error is also a ``FileNotFoundError``. For a cut compressed file, or
    a file with fewer vectors than its header promises, it is also an ``EOFError``.
    """


class MissingFileError(InputError, FileNotFoundError):
    """An input does not exist. Programs written for gensim catch a ``FileNotFoundError``."""

    def __str__(self) -> str:
        return str(self.args[0])  # OSError would show errno and filename instead


class CutFileError(InputError, EOFError):
    """An input ends early. Programs written for gensim catch an ``EOFError``."""


class OutputError(Error, OSError):
    """A file cannot be written."""


class SettingsError(Error, ValueError):
    """An option is unknown, out of range or at odds with another."""


class DivergenceError(Error, ArithmeticError):
    """Training ran away, because the learning rate is too high."""


class MissingExtraError(Error, ImportError):
    """An optional dependency is not installed."""


class InputWarning(_NamesOptions, UserWarning):
    """An input was read, but something in it is odd."""


def warn(message: str, category: type[Warning] = InputWarning) -> None:
    """Warn, naming the line of the user's program that called into ct2vec."""
    package = os.path.dirname(__file__) + os.sep
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
