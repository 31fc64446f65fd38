"""``ct2vec cbow``, which is ``fasttext cbow``."""

import argparse

from ct2vec.cli._fasttext import train
from ct2vec.cli._fasttext_flags import FLAGS, add_arguments

__all__ = ["EXAMPLE", "FLAGS", "add_arguments", "run"]

EXAMPLE = """
ct2vec cbow -input corpus.txt -output model    # writes model.bin and model.vec
ct2vec cbow -input corpus.txt -output model -dim 300 -minn 2 -maxn 5 -epoch 10
"""


def run(args: argparse.Namespace) -> None:
    train(args, sg=False)
