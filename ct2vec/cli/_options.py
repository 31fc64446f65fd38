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


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """``--limit`` and ``--encoding``, as ``load_vectors`` takes them."""
    parser.add_argument("--limit", type=at_least(1), metavar="N", help="read the first N words")
    parser.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="of the words (default: utf-8)"
    )
