"""Options that several commands share."""

import argparse
from collections.abc import Callable


def at_least(lowest: int) -> Callable[[str], int]:
    """An argparse type: a whole number of ``lowest`` or more."""

    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < lowest:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {lowest} or more")
        return int(text)

    return parse


def thread_count(text: str) -> int:
    """An argparse type: a number of threads, where -1 is all the usable cores."""
    return -1 if text == "-1" else at_least(1)(text)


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
    parser.add_argument("--limit", type=at_least(1), metavar="N", help="read the first N words")
    parser.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="of the words (default: utf-8)"
    )
