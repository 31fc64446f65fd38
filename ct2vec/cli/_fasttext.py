"""What ``skipgram`` and ``cbow`` share: fastText's flags in, fastText's files out."""

import argparse
import sys
from contextlib import ExitStack
from functools import partial

import numpy as np

from ct2vec._cluster.team import Team
from ct2vec._corpus import Reading
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._files import check_outputs, write_all
from ct2vec._files.packed_words import as_words
from ct2vec._model.fasttext_files import header_of
from ct2vec._model.model import Model, parameters_of
from ct2vec._model.parameters import Architecture, Matrix, randomize
from ct2vec._row_blocks import row_blocks
from ct2vec._training.config import RunConfig
from ct2vec._training.corpus import read_text
from ct2vec._training.hardware import Hardware
from ct2vec._training.initializers import open_initializer
from ct2vec._training.observer import Observer
from ct2vec._training.progress import Summary, headline, printer, progress_display
from ct2vec._training.run import train_on
from ct2vec._vectors.formats import write_vectors
from ct2vec._vectors.formats.fasttext_writing import own_rows_for, write_fasttext
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec.cli._fasttext_flags import chosen_settings


def train(args: argparse.Namespace, *, sg: bool) -> None:
    settings = chosen_settings(args, sg=sg)
    hardware = Hardware.of(args.thread, Team())
    reading = Reading.of(args.input, args.encoding, None).as_in_fasttext()
    outputs = [f"{args.output}.{kind}" for kind in ("vec", "bin", *["output"] * args.saveOutput)]
    check_outputs(outputs, [*reading.paths, *filter(None, [args.pretrainedVectors])])
    pretrained = None if args.pretrainedVectors is None else load_vectors(args.pretrainedVectors)
    initializer = open_initializer(None, pretrained)
    initializer.name = args.pretrainedVectors or ""
    config = RunConfig(initializer, initializer.choices(settings))
    with ExitStack() as stack:
        observers: list[Observer] = []
        if args.verbose > 0:
            printer(sys.stderr)(headline(config.choices.provisional, hardware.description))
            shows_progress = args.verbose > 1
            observers.append(
                stack.enter_context(progress_display(sys.stderr))
                if shows_progress
                else Summary(printer(sys.stderr))
            )
        text = read_text(reading, config, hardware, observers)
        model = train_on(text, config, hardware, observers, None)
    _write(model, text.sentences, pretrained, *outputs)


def _write(
    model: Model,
    lines: int,
    pretrained: KeyedVectors | None,
    vec_path: str,
    bin_path: str,
    output_path: str | None = None,
) -> None:
    """The first row is that of ``</s>``, which is not trained. Pretrained words come last."""
    parameters, wv, size = parameters_of(model), model.wv, model.settings.vector_size
    own: Architecture = "skipgram" if model.settings.sg else "cbow"
    trained = as_words(wv.index_to_key)
    others: dict[str, int] = {}
    if pretrained is not None:
        known = {LINE_END_WORD, *trained}
        theirs = as_words(pretrained.index_to_key)
        others = {word: row for row, word in enumerate(theirs) if word not in known}
    words = [LINE_END_WORD, *trained, *others]
    counts = np.concatenate([[lines], parameters.vocabulary.counts, np.ones(len(others), np.int64)])
    vectors = np.empty((len(words), size), np.float32)
    randomize(vectors[:1], (0,))
    vectors[1 : 1 + len(wv)] = wv.vectors
    if pretrained is not None:
        vectors[1 + len(wv) :] = pretrained.vectors[list(others.values())]
    outputs: Matrix = np.zeros((len(words), size), np.float32)
    if model.settings.negative:
        outputs[1 : 1 + len(wv)] = parameters.rows(own, "outputs")

    def write_bin() -> None:
        header, subwords = header_of(model.settings), wv._subwords
        own_rows = own_rows_for(words, vectors, subwords)
        blocks = (outputs[part] for part in row_blocks(outputs))
        write_fasttext(bin_path, header, words, counts, own_rows, subwords, blocks)

    texts = [(vec_path, vectors), (output_path, outputs)]
    writers = [partial(write_vectors, path, words, rows, "text") for path, rows in texts if path]
    write_all(*writers, write_bin)  # the largest last, so that a disk that fills keeps the rest
