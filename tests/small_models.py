"""Small random models and token streams, for the core and for the reference alike."""

import numpy as np
from reference import Batch, Reference

from ct2vec._backends.processor import Processor
from ct2vec._backends.step import Links, Step
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END, Vocabulary
from ct2vec._model.parameters import Parameters
from ct2vec._model.word_rows import WordRows
from ct2vec._training.start import add_missing
from ct2vec._vectors.ngrams import Ngrams

SKIPGRAM, CBOW, BOTH = ("skipgram",), ("cbow",), ("skipgram", "cbow")
RATES = {"skipgram": 0.025, "cbow": 0.05}


def make_step(architectures=SKIPGRAM, **changes):
    return Step(**{"architectures": architectures, "window": 5, "tree_gain": 1} | changes)


NOISE = {"tree_gain": 0, "negative": 5}
LINKS = Links(np.arange(61) * 2, np.arange(120, dtype=np.uint32) * 7 % 60, "all")
GAINS = np.arange(60, dtype=np.float32) % 3 / 2
STEPS = {
    "skipgram tree": make_step(SKIPGRAM),
    "skipgram noise": make_step(SKIPGRAM, **NOISE),
    "skipgram both": make_step(SKIPGRAM, tree_gain=0.25, negative=3, sample=0.005),
    "skipgram wide": make_step(SKIPGRAM, window=12, shrink=False, tree_gain=0, negative=20),
    "skipgram shared noise": make_step(SKIPGRAM, negative_reuse=5, **NOISE),
    "cbow tree": make_step(CBOW),
    "cbow noise": make_step(CBOW, **NOISE),
    "cbow both": make_step(CBOW, negative=3, window=2),
    "two plain models": make_step(BOTH),
    "full gradient": make_step(BOTH, rule="full-gradient"),
    "advantage": make_step(BOTH, rule="advantage", reward_mix=0.3),
    "advantage with noise": make_step(BOTH, rule="advantage", tree_gain=0.25, negative=2),
    "magnitude": make_step(BOTH, rule="magnitude"),
    "decay": make_step(BOTH, negative=2, sample=0.005, weight_decay=20),
    "links": make_step(SKIPGRAM, links=LINKS, window=2),
    "first word only": make_step(BOTH, first_word_only=True, window=30, shrink=False),
    "frozen inputs": make_step(BOTH, input_gain=0),
    "gains of words": make_step(
        BOTH, rule="advantage", negative=2, weight_decay=20, word_gains=GAINS
    ),
    "sum of the context": make_step(CBOW, cbow_mean=False, window=2),
    "positions": make_step(CBOW, position_gain=4),
    "positions with noise": make_step(CBOW, position_gain=4, weight_decay=9, **NOISE),
    "wide positions": make_step(CBOW, position_gain=4, negative=20, window=12, word_gains=GAINS),
    "positions and actions": make_step(BOTH, rule="advantage", position_gain=4, cbow_mean=False),
}


def zipf_ids(words, length, seed=0, line=17):
    random = np.random.default_rng(seed)
    weights = 1 / np.arange(3, words + 3)
    ids = random.choice(words, length, p=weights / weights.sum()).astype(np.uint32)
    ids[random.random(length) < 1 / line] = LINE_END
    return ids


def random_parameters(step, words=60, size=20, seed=0, subwords=False):
    """Every matrix is random, since zeros would hide half of each product."""
    vocabulary = Vocabulary([f"w{i}" for i in range(words)], 10**6 // np.arange(3, words + 3))
    parameters = Parameters(vocabulary, size, position_count=2 * step.window)
    if subwords:  # few buckets, so that some word has one twice
        word_rows = WordRows.of(vocabulary.words, Ngrams(2, 3, 40))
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


def batches_of(worker: core.Worker, ids, seed=1):
    return [Batch(*arrays) for arrays in worker.batches(ids, seed)]
