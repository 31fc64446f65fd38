"""``ct2vec print-sentence-vectors``, which is ``fasttext print-sentence-vectors``."""

import argparse
import io

from ct2vec._core.classify import AS_LINE
from ct2vec.cli._fasttext_models import add_model as add_arguments
from ct2vec.cli._fasttext_models import mapped_model, print_bytes, vector_lines
from ct2vec.fasttext._lines import line_blocks

__all__ = ["EXAMPLE", "add_arguments", "run"]

EXAMPLE = """
ct2vec print-sentence-vectors model.bin < texts.txt
"""


def run(args: argparse.Namespace) -> None:
    engine = mapped_model(args.model)
    for block in line_blocks("-"):
        for line in io.BytesIO(block):
            print_bytes(vector_lines(engine.sentence_vector(line, AS_LINE)[None]))
