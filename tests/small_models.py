"""Small random models and token streams, for the core and for the reference alike."""

import numpy as np
from reference import Batch, Reference

from ct2vec._backends.processor import Processor
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END, Vocabulary
from ct2vec._model.parameters import Parameters
from ct2vec._model.word_rows import WordRows
from ct2vec._training.initializers import add_missing
from ct2vec._vectors.ngrams import Ngrams

SKIPGRAM, CBOW, BOTH = ("skipgram",), ("cbow",), ("skipgram", "cbow")
RATES = {"skipgram": 0.025, "cbow": 0.05}
TINY_RATE = 1e-7
FENCE = 0x7F800001  # a signalling NaN, which any arithmetic would change


def make_step(architectures=SKIPGRAM, **changes):
    return Step(**{"architectures": architectures, "window": 5, "tree_gain": 1} | changes)


def zipf_ids(words, length, seed=0, line=17):
    random = np.random.default_rng(seed)
    weights = 1 / np.arange(3, words + 3)
    ids = random.choice(words, length, p=weights / weights.sum()).astype(np.uint32)
    ids[random.random(length) < 1 / line] = LINE_END
    return ids


def random_parameters(step, words=60, size=20, seed=0, subwords=False, features=0):
    """Every matrix is random, since zeros would hide half of each product."""
    vocabulary = Vocabulary([f"w{i}" for i in range(words)], 10**6 // np.arange(3, words + 3))
    parameters = Parameters(
        vocabulary, size, position_count=2 * step.window, feature_count=features
    )
    if subwords:  # unless it is their number, few buckets, so that some word has one twice
        ngrams = Ngrams(2, 3, 40) if subwords is True else Ngrams(4, 5, subwords)
        word_rows = WordRows.of(vocabulary.words, ngrams)
        parameters.word_rows = dict.fromkeys(step.architectures, word_rows)
    add_missing(parameters, step, seed)
    random = np.random.default_rng(seed)
    for key in sorted(parameters.matrices):
        rows = parameters.rows(*key)
        rows[:] = random.normal(0, size**-0.25, rows.shape)
    return parameters


def make_workers(parameters, step, threads=1):
    return Processor(threads).trainer(parameters, step, parameters.vocabulary.counts).workers


def make_reference(parameters, step):
    matrices = {key: parameters.rows(*key).astype(float) for key in parameters.matrices}
    return Reference(
        matrices, parameters.tree, parameters.vocabulary.counts, step, RATES, parameters.word_rows
    )


def batches_of(worker: core.Worker, ids, seed=1, rate=RATES["cbow"]):
    return [Batch(**fields) for fields in worker.batches(ids, seed, rate)]


def fence_in(parameters):
    """Move each matrix off its cache line, between values that spoil any sum that they join."""
    fences = []
    for skip, (key, matrix) in enumerate(list(parameters.matrices.items()), 17):
        flat = np.full(matrix.size + 2 * skip, FENCE, np.uint32).view(np.float32)
        flat[skip:-skip] = matrix.ravel()
        parameters.matrices[key] = flat[skip:-skip].reshape(matrix.shape)
        fences += [flat[:skip], flat[-skip:]]
    return fences


def slopes(objective, matrix, nudge=1e-6):
    found = np.zeros_like(matrix)
    for cell in np.ndindex(matrix.shape):
        value = matrix[cell]
        matrix[cell] = value + nudge
        above = objective()
        matrix[cell] = value - nudge
        found[cell] = (above - objective()) / (2 * nudge)
        matrix[cell] = value
    return found


def changes_per_rate(reference, batch):
    before = {key: matrix.copy() for key, matrix in reference.matrices.items()}
    reference.rates = dict.fromkeys(RATES, TINY_RATE)
    reference.train([batch])
    return {key: (reference.matrices[key] - old) / TINY_RATE for key, old in before.items()}
