"""``ct2vec predict-prob``, which is ``fasttext predict-prob``."""

import argparse

from ct2vec.cli._fasttext_models import FLAGS, print_predictions
from ct2vec.cli._fasttext_models import add_classifier_arguments as add_arguments

__all__ = ["EXAMPLE", "FLAGS", "add_arguments", "run"]

EXAMPLE = """
ct2vec predict-prob lid.176.ftz texts.txt 3
"""


def run(args: argparse.Namespace) -> None:
    print_predictions(args, with_probabilities=True)
