"""Options that several commands share."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath
from typing import Any, get_args

from ct2vec._errors import SettingsError
from ct2vec._files import resolve_path
from ct2vec._vectors.formats import Layout


def at_least(lowest: int) -> Callable[[str], int]:
    """An argparse type: a whole number of ``lowest`` or more."""

    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < lowest:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {lowest} or more")
        return int(text)

    return parse


def number_from(low: float, high: float, what: str) -> Callable[[str], float]:
    """An argparse type: a number from ``low`` to ``high``, which a message calls ``what``."""

    def parse(text: str) -> float:
        with suppress(ValueError):
            if low <= float(text) <= high:
                return float(text)
        raise argparse.ArgumentTypeError(f"{text!r} is not {what}")

    return parse


def thread_count(text: str) -> int:
    """An argparse type: a number of threads, where -1 is all the usable cores."""
    return -1 if text == "-1" else at_least(1)(text)


def add_count(
    parser: argparse._ActionsContainer, flags: str, least: int, default: int | None, about: str
) -> None:
    """A whole number of ``least`` or more. ``flags`` are its names, with spaces between them."""
    about += "" if default is None else f" (default: {default})"
    parser.add_argument(
        *flags.split(), type=at_least(least), default=default, metavar="N", help=about
    )


def picture_kind(path: str) -> str:
    if (kind := PurePath(path).suffix[1:].lower()) not in ("png", "svg"):
        raise SettingsError(f"cannot write {path}: end its name with .png or .svg")
    return kind


def add_threads(parser: argparse.ArgumentParser, about: str) -> None:
    about += " (default: the usable cores)"
    parser.add_argument("--threads", type=thread_count, metavar="N", help=about)


def add_vectors(parser: argparse.ArgumentParser, name: str, about: str, **options: Any) -> None:
    """A positional argument that names a file of vectors."""
    parser.add_argument(name, type=resolve_path, help=about, **{"metavar": "VECTORS", **options})


def add_files(parser: argparse.ArgumentParser, flag: str, about: str) -> None:
    """A flag that takes several files, and may repeat."""
    parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="FILE", help=about)


def add_output(parser: argparse.ArgumentParser, about: str, *, required: bool = True) -> None:
    parser.add_argument(
        "-o", "--output", required=required, metavar="FILE", type=resolve_path, help=about
    )


def add_format(parser: argparse.ArgumentParser, default: str) -> None:
    about = f"of the output (default: {default})"
    parser.add_argument("--format", choices=get_args(Layout), help=about)


def add_encoding(parser: argparse.ArgumentParser, what: str, flag: str = "--encoding") -> None:
    about = f"of the {what} (default: utf-8)"
    parser.add_argument(flag, default="utf-8", metavar="NAME", help=about)


def add_sheet_options(parser: argparse.ArgumentParser, what: str, example: str) -> None:
    """For a command that reads sheets, which are ``what``, beside its vectors."""
    about = f"what a file's columns hold, as {example}; may repeat"
    parser.add_argument(
        "--columns", action="append", default=[], metavar="[FILE:]ROLES", help=about
    )
    add_encoding(parser, what)
    add_encoding(parser, "vectors' words", "--vectors-encoding")


def add_text_options(parser: argparse.ArgumentParser, dashes: tuple[str, ...] = ("--",)) -> None:
    """``--column``, ``--separator`` and ``--tokenize``, as ``read_corpus`` takes them."""
    parser.add_argument(
        *(f"{each}column" for each in dashes),
        metavar="NAME",
        help="the column that holds the text, in CSV, TSV, JSON lines or Parquet",
    )
    parser.add_argument(
        *(f"{each}separator" for each in dashes),
        metavar="TEXT",
        help="between cells, such as , or tab; without a column, each row is a list of tokens",
    )
    parser.add_argument(
        *(f"{each}tokenize" for each in dashes),
        choices=("spaces", "words"),
        help="split at spaces (default), or into lower-case words without punctuation",
    )


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """``--limit`` and ``--encoding``, as ``load_vectors`` takes them."""
    add_count(parser, "--limit", 1, None, "read the first N words")
    add_encoding(parser, "words")
