"""``ct2vec accuracy``, which takes the command line of word2vec's ``compute-accuracy``."""

import argparse
import sys

from ct2vec._errors import SettingsError
from ct2vec.cli import _evaluate
from ct2vec.cli._options import at_least
from ct2vec.cli._running import Parser

EXAMPLE = """
ct2vec accuracy v.bin 30000 < questions-words.txt
ct2vec accuracy v.bin --json < questions-phrases.txt
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vectors", metavar="VECTORS", help="a vectors file of any format")
    parser.add_argument(
        "cap",
        nargs="?",
        type=at_least(0),
        default=0,
        metavar="N",
        help="use the first N words (default: all); ct2vec evaluate has more options",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")


def run(args: argparse.Namespace) -> None:
    if sys.stdin.isatty():
        raise SettingsError("the questions come on standard input; add < questions-words.txt")
    parser = Parser(prog="ct2vec accuracy")
    _evaluate.add_arguments(parser)
    line = ["--analogy=-", f"--restrict-vocab={args.cap}", *["--json"] * args.json]
    _evaluate.run(parser.parse_args([*line, "--", args.vectors]))
