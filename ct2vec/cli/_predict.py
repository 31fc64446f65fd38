"""``ct2vec predict``, which is ``fasttext predict``."""

import argparse

from ct2vec.cli._fasttext_models import FLAGS, print_predictions
from ct2vec.cli._fasttext_models import add_classifier_arguments as add_arguments

__all__ = ["EXAMPLE", "FLAGS", "add_arguments", "run"]

EXAMPLE = """
ct2vec predict model.bin texts.txt
ct2vec predict model.bin - -1 0.5 < texts.txt    # every label with half a chance
"""


def run(args: argparse.Namespace) -> None:
    print_predictions(args, with_probabilities=False)
