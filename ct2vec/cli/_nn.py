"""``ct2vec nn``, which is ``fasttext nn``."""

import argparse

from ct2vec.cli._fasttext_models import add_model, mapped_model, print_bytes, shown
from ct2vec.cli._options import at_least
from ct2vec.fasttext._lines import line_blocks

EXAMPLE = """
ct2vec nn model.bin 5 < words.txt
"""

FLAGS = {"k": "K"}
_PROMPT = b"Query word? "


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    about = "the neighbours of each word (default: 10)"
    parser.add_argument("k", nargs="?", type=at_least(1), default=10, metavar="K", help=about)


def run(args: argparse.Namespace) -> None:
    engine = mapped_model(args.model)
    print_bytes([_PROMPT])
    for block in line_blocks("-"):
        for word in block.split():
            found = engine.nearest(engine.word_vectors([word])[0], args.k, [word])
            print_bytes(
                [*(b"%s %g\n" % (shown(other), cosine) for cosine, other in found), _PROMPT]
            )
