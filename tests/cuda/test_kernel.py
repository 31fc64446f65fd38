"""The GPU's kernel against the reference, on the batches that the processor draws."""

import numpy as np
import pytest
from small_models import (
    RATES,
    batches_of,
    make_reference,
    make_step,
    make_workers,
    random_parameters,
    zipf_ids,
)

from ct2vec._backends.cuda import kernel
from ct2vec._backends.cuda.runs import Runs
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END

GAINS = np.arange(60, dtype=np.float32) % 3 / 2
STEPS = {
    "plain": {},
    "subsampled": {"sample": 0.005},
    "shared noise": {"negative_reuse": 5},
    "noise shared unevenly": {"negative_reuse": 2},
    "wide, with a part of a tile": {"window": 12, "shrink": False, "negative": 33},
    "shuffled": {"shuffle": True, "sample": 0.005},
    "decay and gains": {"weight_decay": 20, "sample": 0.005, "word_gains": GAINS},
}


def noise_step(**changes):
    return make_step(**{"tree_gain": 0, "negative": 5} | changes)


def train(device, parameters, step, texts, warps=1, rate=RATES["skipgram"]):
    """Each text is a run, whose seed is its place."""
    counts, bounds = parameters.vocabulary.counts, np.cumsum([0, *map(len, texts)])
    tables = kernel.Tables.of(step, counts, step.noise_weights(counts))
    compiled = device.compile(kernel.source(step.negative), kernel.NAME)
    model = kernel.DeviceModel(device, compiled, parameters, step, tables)
    seeds, rates = np.arange(len(texts), dtype=np.uint64), np.full(len(texts), rate, np.float32)
    totals = model.start(
        Runs(np.concatenate(texts), bounds[:-1], bounds[1:], seeds, rates), warps
    )()
    model.bring_home()
    return totals


def assert_matches(device, step, texts, **shape):
    start, parameters = (random_parameters(step, **shape) for _ in range(2))
    reference = make_reference(start, step)
    for seed, ids in enumerate(texts):
        reference.train(batches_of(make_workers(start, step)[0], ids, seed))
    totals, logs = train(device, parameters, step, texts), reference.log_probabilities["skipgram"]
    assert totals.tokens == np.count_nonzero(np.concatenate(texts) != LINE_END)
    assert totals.skipgram_predictions == len(logs)
    assert totals.skipgram_log_likelihood == pytest.approx(sum(logs), rel=1e-5)
    for key in parameters.matrices:
        np.testing.assert_allclose(parameters.rows(*key), reference.matrices[key], atol=2e-5)
        assert np.abs(parameters.rows(*key) - start.rows(*key)).max() > 0.005


@pytest.mark.parametrize("name", STEPS)
def test_each_step(device, name):
    assert_matches(device, noise_step(**STEPS[name]), [zipf_ids(60, 400), zipf_ids(60, 50, seed=1)])


@pytest.mark.parametrize("size", [1, 31, 32, 33, 200, 520])
def test_any_size(device, size):
    assert_matches(device, noise_step(), [zipf_ids(60, 70)], size=size)


def test_sentences_of_awkward_lengths(device):
    """They end around a warp's width and around the cut, and some runs hold no pair."""
    lengths = [0, 1, 2, 31, 32, 33, 64, 1, core.BATCH_WORDS - 1, core.MAX_SENTENCE, 3]
    lines = [np.append(zipf_ids(60, n, seed=n, line=1e9), np.uint32(LINE_END)) for n in lengths]
    uncut = zipf_ids(60, core.MAX_SENTENCE + 40, line=1e9)
    texts = [np.concatenate(lines[:8]), lines[0], lines[1], np.concatenate(lines[8:]), uncut]
    assert_matches(device, noise_step(window=1), texts, size=4)


@pytest.mark.parametrize("warps", [7, 64])
def test_many_warps_take_each_run_once_and_lose_no_update(device, warps):
    """At a low rate the order of the steps hardly matters."""
    step, texts = noise_step(), [zipf_ids(60, 40 + seed, seed) for seed in range(40)]
    start, alone, together = (random_parameters(step) for _ in range(3))
    expected = train(device, alone, step, texts, rate=1e-4)
    found = train(device, together, step, texts, warps, rate=1e-4)
    assert found.tokens == expected.tokens
    assert found.skipgram_predictions == expected.skipgram_predictions
    for key, matrix in alone.matrices.items():
        off, change = together.matrices[key] - matrix, start.matrices[key] - matrix
        assert 0 < np.linalg.norm(off) < 0.02 * np.linalg.norm(change)
