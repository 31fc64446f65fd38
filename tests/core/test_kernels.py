"""Every kernel that this processor runs, against the reference."""

import numpy as np
import pytest
import reference as definition
from small_models import (
    BOTH,
    CBOW,
    FENCE,
    RATES,
    SKIPGRAM,
    batches_of,
    fence_in,
    make_reference,
    make_step,
    make_workers,
    random_parameters,
    zipf_ids,
)

import ct2vec
from ct2vec._backends.hot_rows import share_models
from ct2vec._backends.processor import Processor
from ct2vec._backends.step import Links
from ct2vec._core import train as core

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


def assert_kernels_match(kernels, step, ids, **shape):
    start = random_parameters(step, **shape)
    reference = make_reference(start, step)
    for seed in (1, 2):
        reference.log_probabilities = {"skipgram": [], "cbow": []}
        reference.train(batches_of(make_workers(start, step)[0], ids, seed))
    logs = reference.log_probabilities
    expected = [sum(logs["skipgram"]), len(logs["skipgram"]), sum(logs["cbow"]), len(logs["cbow"])]

    for kernel in kernels():
        parameters = random_parameters(step, **shape)
        fences = fence_in(parameters)
        (worker,) = make_workers(parameters, step)
        for seed in (1, 2):
            tokens, *totals = worker.train(ids, seed, *RATES.values())
        assert tokens == np.count_nonzero(ids < len(parameters.vocabulary))
        np.testing.assert_allclose(totals, expected, rtol=2e-4, err_msg=kernel)
        assert worker.reward_baseline[0] == pytest.approx(reference.baseline, abs=1e-3)
        for key, rows in parameters.matrices.items():
            np.testing.assert_allclose(rows, reference.matrices[key], atol=2e-4, err_msg=kernel)
            frozen = key[1] == "inputs" and not step.input_gain
            assert (np.abs(rows - start.rows(*key)).max() > 0.005) != frozen
        assert all((fence.view(np.uint32) == FENCE).all() for fence in fences)
    return reference


@pytest.mark.parametrize("name", STEPS)
def test_each_step(kernels, name):
    reference = assert_kernels_match(kernels, STEPS[name], zipf_ids(60, 400))
    assert bool(reference.skipped) == (STEPS[name].rule in ("advantage", "magnitude"))


@pytest.mark.parametrize("name", STEPS)
def test_each_step_with_subwords(kernels, name):
    assert_kernels_match(kernels, STEPS[name], zipf_ids(60, 150), subwords=True)


@pytest.mark.parametrize("size", [1, 2, 3, 7, 16, 17, 21, 50, 100, 150, 200, 225, 257, 300, 520])
def test_any_size(kernels, size):
    step = make_step(BOTH, rule="advantage", negative=2)
    assert_kernels_match(kernels, step, zipf_ids(60, 70), size=size)
    step = make_step(CBOW, position_gain=20, **NOISE)
    assert_kernels_match(kernels, step, zipf_ids(60, 70), size=size, subwords=True)


@pytest.mark.parametrize("subwords", [False, True])
@pytest.mark.parametrize(
    ("size", "changes"),
    [
        (7, {"negative": 1, "cbow_mean": False, "window": 2}),
        (16, {"negative": 2, "first_word_only": True}),
        (21, {"negative": 3, "position_gain": 1, "weight_decay": 20}),
        (50, {"negative": 4, "shrink": False, "window": 3}),
        (100, {"position_gain": 1}),
        (200, {"links": Links(np.arange(2001), np.arange(2000, dtype=np.uint32) // 2, "all")}),
        (300, {"negative": 19}),
    ],
)
def test_long_tiles_whose_windows_share_negatives(kernels, size, changes, subwords):
    """A small vocabulary has only short tiles. Some lines here are longer than a tile."""
    step, words = make_step(CBOW, **NOISE | changes), 2000
    ids = np.concatenate([zipf_ids(words, 150, line=6), zipf_ids(words, 170, seed=1, line=200)])
    ids[::2] = np.arange(100, 1700, 10)
    shape = {"words": words, "size": size, "subwords": subwords and 5000}
    batches = batches_of(make_workers(random_parameters(step, **shape), step)[0], ids)
    assert any(batch.has_groups and batch.held_span > batch.tile for batch in batches)
    assert_kernels_match(kernels, step, ids, **shape)


def test_long_paths_and_words_too_rare_to_keep_an_action(kernels):
    words = 5 * core.KEPT_ACTIONS
    ids = np.random.default_rng(0).integers(words, size=150).astype(np.uint32)
    step = make_step(BOTH, rule="advantage", window=2)
    reference = assert_kernels_match(kernels, step, np.tile(ids, 2), words=words, size=4)
    assert np.diff(reference.tree.path_starts)[ids].max() > core.PATH_PADDING


def test_merging_hot_rows(kernels):
    step = make_step(CBOW)
    ids = zipf_ids(60, 12, line=1000)
    for _ in kernels():
        parameters = random_parameters(step)
        base = make_reference(parameters, step).matrices
        workers = make_workers(parameters, step, threads=2)
        copies = []
        for worker in workers:
            worker.merge()
            copies.append(reference := make_reference(parameters, step))
            reference.train(batches_of(worker, ids, len(copies)))
        for seed, worker in enumerate(workers, 1):
            worker.train(ids, seed, *RATES.values())
            worker.merge()
        for key, start in base.items():
            rows = zip(copies[0].matrices[key], start, copies[1].matrices[key], strict=True)
            expected = [definition.merge(*three) for three in rows]
            np.testing.assert_allclose(parameters.rows(*key), expected, atol=1e-4)
            summed = copies[0].matrices[key] + copies[1].matrices[key] - start
            assert np.abs(summed - expected).max() > 0.01


def test_hot_rows_are_the_busiest_wherever_they_lie(kernels):
    """As in a model that is continued on new words, whose rows come last."""
    step, ids = make_step(CBOW, negative=2), zipf_ids(20, 300) + np.uint32(3980)
    ids[ids < 3980] = 2**32 - 1
    counts = np.pad(np.full(20, 10**5), (3980, 0))
    for _ in kernels():
        alone, shared = (random_parameters(step, words=4000) for _ in range(2))
        models = share_models(shared, step, counts, 2)
        assert sorted(models["cbow"].inputs.hot_rows) == list(range(3980, 4000))
        for parameters, threads in (alone, 1), (shared, 2):
            worker = Processor(threads).trainer(parameters, step, counts).workers[0]
            worker.merge()
            worker.train(ids, 1, *RATES.values())
            worker.merge()
        for key, matrix in alone.matrices.items():
            np.testing.assert_allclose(shared.matrices[key], matrix, atol=1e-6)


@pytest.mark.parametrize("size", [1, 7, 100])
def test_a_new_matrix_has_no_gaps_and_starts_on_a_cache_line(size):
    matrix = core.aligned_zeros(3, size)
    assert (matrix.shape, matrix.flags.c_contiguous, matrix.any()) == ((3, size), True, False)
    assert matrix.ctypes.data % 64 == 0


def test_an_unknown_kernel_is_refused(monkeypatch):
    monkeypatch.setenv("CT2VEC_KERNEL", "mmx")
    with pytest.raises(ct2vec.SettingsError, match=r"CT2VEC_KERNEL.*plain"):
        ct2vec.train([["a", "b"]], min_count=1)
