"""``ct2vec skipgram`` and ``cbow``: fastText's flags in, fastText's files out."""

import argparse
from functools import partial

import numpy as np

from ct2vec._files import write_all
from ct2vec._vectors.formats import write_vectors
from ct2vec._vectors.formats.fasttext_writing import write_fasttext
from ct2vec.cli._fasttext_flags import FLAGS, add_arguments, chosen_settings
from ct2vec.fasttext._training import train_vectors

__all__ = ["EXAMPLE", "FLAGS", "add_arguments", "run"]

EXAMPLE = """
ct2vec skipgram -input corpus.txt -output model    # writes model.bin and model.vec
ct2vec skipgram -input corpus.txt -output model -dim 300 -minn 2 -maxn 5 -epoch 10
ct2vec cbow -input corpus.txt -output model    # writes model.bin and model.vec
ct2vec cbow -input corpus.txt -output model -dim 300 -minn 2 -maxn 5 -epoch 10
"""


def run(args: argparse.Namespace) -> None:
    settings = chosen_settings(args, sg=args.command == "skipgram")
    outputs = [f"{args.output}.{kind}" for kind in ("vec", "bin", *["output"] * args.saveOutput)]
    file, training = train_vectors(
        args.input,
        settings,
        threads=args.thread,
        pretrained_path=args.pretrainedVectors,
        verbose=args.verbose,
        encoding=args.encoding,
        outputs=outputs,
    )
    output_vectors = np.zeros_like(file.vectors) if training.outputs is None else training.outputs
    texts = zip(outputs[::2], (file.vectors, output_vectors), strict=False)
    write_all(
        *(partial(write_vectors, path, file.words, rows, "text") for path, rows in texts),
        # The largest goes last, so that a disk that fills keeps the rest.
        partial(write_fasttext, outputs[1], file, training),
    )
