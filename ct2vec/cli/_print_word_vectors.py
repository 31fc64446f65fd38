"""``ct2vec print-word-vectors``, which is ``fasttext print-word-vectors``."""

import argparse

from ct2vec.cli._fasttext_models import add_model as add_arguments
from ct2vec.cli._fasttext_models import mapped_model, print_bytes, shown, vector_lines
from ct2vec.fasttext._lines import line_blocks

__all__ = ["EXAMPLE", "add_arguments", "run"]

EXAMPLE = """
ct2vec print-word-vectors model.bin < words.txt
"""

_WORDS_AT_ONCE = 1024


def run(args: argparse.Namespace) -> None:
    engine = mapped_model(args.model)
    for words in map(bytes.split, line_blocks("-")):
        for first in range(0, len(words), _WORDS_AT_ONCE):
            some = words[first : first + _WORDS_AT_ONCE]
            lines = zip(map(shown, some), vector_lines(engine.word_vectors(some)), strict=True)
            print_bytes(map(b" ".join, lines))
