"""What every back end must do. Each check takes a function like ``topic_runs.train``.

tests/training/test_backends.py runs them on ``BACKENDS``, tests/cluster under mpiexec, and
tests/cuda on a GPU.
"""

from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest
from topic_runs import METHODS, purity, sentences, train

import ct2vec
from ct2vec._backends.processor import Processor, ProcessorTrainer

TEXT = sentences("abcdef", 1500)


class FarTrainer:
    """Trains on copies of the matrices, as a device with memory of its own does."""

    def __init__(self, parameters, step, counts, noise_weights):
        self._home, self._far = parameters, parameters.copy()
        noise_weights = step.noise_weights(counts) if noise_weights is None else noise_weights
        self._inner = ProcessorTrainer(Processor(1), self._far, step, counts, noise_weights)

    def __getattr__(self, name):
        return getattr(self._inner, name)

    @contextmanager
    def on_host(self):
        for key, matrix in self._far.matrices.items():
            self._home.matrices[key][:] = matrix
        yield
        for key, matrix in self._far.matrices.items():
            matrix[:] = self._home.matrices[key]


def on_far_memory(corpus, **keywords):
    def trainer(_, parameters, step, counts, noise_weights=None):
        return FarTrainer(parameters, step, counts, noise_weights)

    with mock.patch.object(Processor, "trainer", trainer):
        return train(corpus, **keywords)


BACKENDS = {
    "one thread": train,
    "three threads": lambda corpus, **keywords: train(corpus, workers=3, **keywords),
    "far memory": on_far_memory,
}


def every_token_is_read_once_and_the_model_learns(train, methods=("skipgram", "cbow", "paper")):
    for name in methods:
        model = train(TEXT, **METHODS[name])
        assert {epoch.tokens for epoch in model.history} == {8 * len(TEXT)}
        assert model.history[1].loss < model.history[0].loss
        assert purity(model.wv, "abcdef") > 0.9, name


def a_callback_sees_all_that_was_learnt(train):
    seen = []
    model = train(
        TEXT, sg=1, epochs=2, callbacks=[lambda model, _: seen.append(model.wv["a0"] + 0)]
    )
    assert not np.array_equal(seen[0], seen[1])
    assert np.array_equal(seen[1], model.wv["a0"])


def a_callbacks_edit_is_trained_on(train):
    def edit(model, epoch):
        if epoch.epoch == 1:
            model.wv["a0"] = np.full(12, 3)

    model = train(TEXT, sg=1, epochs=2, alpha=1e-4, callbacks=[edit])
    assert np.allclose(model.wv["a0"], 3, atol=0.1)
    assert (model.wv["a0"] != 3).any()


def a_runaway_is_an_error(train):
    with pytest.raises(ct2vec.DivergenceError):
        train(TEXT, sg=1, alpha=50)


CHECKS = [
    every_token_is_read_once_and_the_model_learns,
    a_callback_sees_all_that_was_learnt,
    a_callbacks_edit_is_trained_on,
    a_runaway_is_an_error,
]
