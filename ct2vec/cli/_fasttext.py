"""What ``skipgram`` and ``cbow`` share: fastText's flags in, fastText's files out."""

import argparse
from functools import partial

import numpy as np

from ct2vec._files import write_all
from ct2vec._vectors.formats import write_vectors
from ct2vec._vectors.formats.fasttext_writing import write_fasttext
from ct2vec.cli._fasttext_flags import chosen_settings
from ct2vec.fasttext._training import train_vectors


def train(args: argparse.Namespace, *, sg: bool) -> None:
    settings = chosen_settings(args, sg=sg)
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
