"""Trains word vectors with fastText's settings, for its function and for its commands."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ct2vec._cluster.team import Team
from ct2vec._corpus import Reading
from ct2vec._corpus.sources import Corpus
from ct2vec._corpus.vocabulary import LINE_END_WORD, rows_in
from ct2vec._files.packed_words import as_words
from ct2vec._model.fasttext_files import ALPHA, NS_EXPONENT, training_of
from ct2vec._model.model import parameters_of
from ct2vec._model.parameters import randomize
from ct2vec._training.config import RunConfig
from ct2vec._training.corpus import read_text
from ct2vec._training.hardware import Hardware
from ct2vec._training.initializers import open_initializer
from ct2vec._training.progress import printer, reporter
from ct2vec._training.run import train_on
from ct2vec._vectors.formats import VectorFile
from ct2vec._vectors.formats.fasttext_writing import Training
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors

# For each setting: fastText's name, its default, and its help.
SETTINGS: dict[str, tuple[str, float, str]] = {
    "vector_size": ("dim", 100, "the number of dimensions"),
    "alpha": ("lr", ALPHA, "the first learning rate"),
    "window": ("ws", 5, "the greatest distance from a word to its context"),
    "epochs": ("epoch", 5, "the passes over the text"),
    "min_count": ("minCount", 5, "leave out words that are rarer than this"),
    "negative": ("neg", 5, "the negative samples for each word"),
    "sample": ("t", 1e-4, "thin out words that are more frequent than this"),
    "min_n": ("minn", 3, "the shortest character n-gram"),
    "max_n": ("maxn", 6, "the longest character n-gram; 0 is no subwords"),
    "bucket": ("bucket", 2_000_000, "the buckets that n-grams are hashed into"),
    "seed": ("seed", 0, "on one thread, the same seed gives the same files"),
}


def settings_for(
    given: Mapping[str, Any], *, sg: bool, hs: bool, is_pretrained: bool
) -> dict[str, Any]:
    """The keywords of ``ct2vec.train``. What ``given`` has as None takes fastText's default."""
    defaults = {keyword: default for keyword, (_, default, _) in SETTINGS.items()}
    if is_pretrained:
        del defaults["vector_size"]
    chosen = {name: value for name in SETTINGS if (value := given[name]) is not None}
    objective = {"hs": True, "negative": 0} if hs else {"hs": False}
    return defaults | chosen | objective | {"sg": sg, "ns_exponent": NS_EXPONENT}


def train_vectors(
    corpus: Corpus,
    settings: Mapping[str, Any],
    *,
    threads: int | None,
    pretrained_path: str | None,
    verbose: int,
    encoding: str = "utf-8",
    outputs: Sequence[str] = (),
) -> tuple[VectorFile, Training]:
    """What ``write_fasttext`` takes. ``outputs`` are checked before any work."""
    hardware = Hardware.of(threads, Team())
    reading = Reading.of(corpus, encoding, None).as_in_fasttext()
    pretrained = None if pretrained_path is None else load_vectors(pretrained_path)
    initializer = open_initializer(None, pretrained)
    initializer.name, initializer.path = pretrained_path or "", pretrained_path
    config = RunConfig(reading, hardware, initializer, settings, outputs=outputs, keeps_model=False)
    if verbose > 0:
        printer(sys.stderr)(config.headline)
    with reporter(min(verbose, 2), sys.stderr) as observer:
        text = read_text(config, [observer])
        model = train_on(text, config, [observer])
    file = _as_fasttext_lists_them(model.wv, text.sentences, pretrained)
    return file, training_of(file, parameters_of(model), model.settings)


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
