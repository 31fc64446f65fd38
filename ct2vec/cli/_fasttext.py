"""What ``skipgram`` and ``cbow`` share: fastText's flags in, fastText's files out."""

import argparse
import sys
from dataclasses import replace
from functools import partial

import numpy as np

from ct2vec._cluster.team import Team
from ct2vec._corpus import Reading
from ct2vec._corpus.vocabulary import LINE_END_WORD, rows_in
from ct2vec._files import write_all
from ct2vec._files.packed_words import as_words
from ct2vec._model.fasttext_files import training_of
from ct2vec._model.model import parameters_of
from ct2vec._model.parameters import randomize
from ct2vec._training.config import RunConfig
from ct2vec._training.corpus import read_text
from ct2vec._training.hardware import Hardware
from ct2vec._training.initializers import open_initializer
from ct2vec._training.progress import printer, reporter
from ct2vec._training.run import train_on
from ct2vec._vectors.formats import VectorFile, write_vectors
from ct2vec._vectors.formats.fasttext_writing import write_fasttext
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec.cli._fasttext_flags import chosen_settings


def train(args: argparse.Namespace, *, sg: bool) -> None:
    settings = chosen_settings(args, sg=sg)
    outputs = [f"{args.output}.{kind}" for kind in ("vec", "bin", *["output"] * args.saveOutput)]
    hardware = Hardware.of(args.thread, Team())
    reading = Reading.of(args.input, args.encoding, None).as_in_fasttext()
    pretrained = None if args.pretrainedVectors is None else load_vectors(args.pretrainedVectors)
    initializer = open_initializer(None, pretrained)
    initializer.name, initializer.path = args.pretrainedVectors or "", args.pretrainedVectors
    config = RunConfig(reading, hardware, initializer, settings, outputs=outputs, keeps_model=False)
    if args.verbose > 0:
        printer(sys.stderr)(config.headline)
    with reporter(min(args.verbose, 2), sys.stderr) as observer:
        text = read_text(config, [observer])
        model = train_on(text, config, [observer])
    file = _as_fasttext_lists_them(model.wv, text.sentences, pretrained)
    training = training_of(file, parameters_of(model), model.settings)
    output_vectors = np.zeros_like(file.vectors) if training.outputs is None else training.outputs
    texts = zip(outputs[::2], (file.vectors, output_vectors), strict=False)
    write_all(
        *(partial(write_vectors, path, file.words, rows, "text") for path, rows in texts),
        # The largest goes last, so that a disk that fills keeps the rest.
        partial(write_fasttext, outputs[1], file, training),
    )


def _as_fasttext_lists_them(
    wv: KeyedVectors, lines: int, pretrained: KeyedVectors | None
) -> VectorFile:
    """The first row is that of ``</s>``, which is not trained. Pretrained words come last."""
    file, line_end = wv._as_file("fasttext"), np.empty((1, wv.vector_size), np.float32)
    randomize(line_end, (0,))
    words, parts = [LINE_END_WORD, *as_words(file.words)], [line_end, file.vectors]
    if pretrained is not None:
        theirs = list(as_words(pretrained.index_to_key))
        others = np.flatnonzero(rows_in(words, theirs) < 0)
        words += [theirs[row] for row in others.tolist()]
        parts.append(pretrained.vectors[others])
    counts = np.ones(len(words), np.int64)
    counts[0], counts[1 : 1 + len(wv)] = lines, wv._attribute("count")
    return replace(file, words=words, rows=np.concatenate(parts), counts=counts)
