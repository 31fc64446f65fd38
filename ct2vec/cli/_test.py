"""``ct2vec test``, which is ``fasttext test``."""

import argparse

from ct2vec.cli._fasttext_models import FLAGS, print_scores
from ct2vec.cli._fasttext_models import add_classifier_arguments as add_arguments

__all__ = ["EXAMPLE", "FLAGS", "add_arguments", "run"]

EXAMPLE = """
ct2vec test model.bin labelled.txt
"""


def run(args: argparse.Namespace) -> None:
    print_scores(args, by_label=False)
