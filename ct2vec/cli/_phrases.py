"""``ct2vec phrases``: word2phrase, whose flags work with one dash or two."""

import argparse
import sys
from typing import Any

from ct2vec._corpus import Reading
from ct2vec._corpus.file_names import FileNames
from ct2vec._corpus.phrases import write_phrases
from ct2vec._errors import InputError
from ct2vec._files import check_outputs, open_output
from ct2vec.cli._options import add_text_options, at_least, number_from

EXAMPLE = """
ct2vec phrases --train corpus.txt --output joined.txt
ct2vec phrases -train corpus.txt -output once.txt -threshold 200 -debug 2
"""

# Reading is the short part, so more would gain nothing.
_THREADS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add(name: str, metavar: str, about: str, **options: Any) -> None:
        parser.add_argument(f"--{name}", f"-{name}", metavar=metavar, help=about, **options)

    add(
        "train",
        "FILE",
        "files or folders; - is standard input",
        required=True,
        nargs="+",
        action="extend",
    )
    add("output", "FILE", "the text to write; - is standard output", required=True)
    add("min-count", "N", "a pair must occur more often (default: 5)", type=at_least(0), default=5)
    score = number_from(0, sys.float_info.max, "a number of 0 or more")
    add("threshold", "X", "higher gives fewer phrases (default: 100)", type=score, default=100.0)
    add("debug", "N", "0 prints nothing (default: 2)", type=at_least(0), default=2)
    add("encoding", "NAME", "of the input (default: utf-8); the output is UTF-8", default="utf-8")
    add_text_options(parser, ("--", "-"))


def run(args: argparse.Namespace) -> None:
    reading = Reading.of(
        FileNames(args.train), args.encoding, None, args.tokenize, args.column, args.separator
    )
    check_outputs([args.output], reading.paths)
    with reading.scan(_THREADS) as scan:
        if not scan.token_count:
            raise InputError(f"there are no words in {reading.name}")
        with open_output(args.output) as output:
            joins = write_phrases(scan, output, args.min_count, args.threshold)
    if args.debug:
        hint = "" if joins else " A lower --threshold or --min-count finds more."
        print(f"Words: {scan.token_count:,}. Pairs joined: {joins:,}.{hint}", file=sys.stderr)
