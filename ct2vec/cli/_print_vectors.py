"""``ct2vec print-word-vectors`` and ``print-sentence-vectors``, which are fastText's."""

import argparse
import io
from collections.abc import Iterator

from ct2vec._classifying.dictionary import Matrix
from ct2vec._core.classify import AS_LINE
from ct2vec.cli._fasttext_models import add_model as add_arguments
from ct2vec.cli._fasttext_models import mapped_model, print_bytes, shown
from ct2vec.fasttext._lines import line_blocks

__all__ = ["EXAMPLE", "add_arguments", "run"]

EXAMPLE = """
ct2vec print-word-vectors model.bin < words.txt
ct2vec print-sentence-vectors model.bin < texts.txt
"""

_WORDS_AT_ONCE = 1024


def run(args: argparse.Namespace) -> None:
    engine = mapped_model(args.model)
    for block in line_blocks("-"):
        if args.command == "print-sentence-vectors":
            for line in io.BytesIO(block):
                print_bytes(_vector_lines(engine.sentence_vector(line, AS_LINE)[None]))
            continue
        words = block.split()
        for first in range(0, len(words), _WORDS_AT_ONCE):
            some = words[first : first + _WORDS_AT_ONCE]
            lines = zip(map(shown, some), _vector_lines(engine.word_vectors(some)), strict=True)
            print_bytes(map(b" ".join, lines))


def _vector_lines(vectors: Matrix) -> Iterator[bytes]:
    layout = b"%.5g " * vectors.shape[1] + b"\n"
    return (layout % tuple(vector.tolist()) for vector in vectors)
