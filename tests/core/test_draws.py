"""The core's random draws follow word2vec's distributions, and its tables are right."""

import heapq

import numpy as np
import pytest
from small_models import CBOW, batches_of, make_step, make_workers, random_parameters, zipf_ids

from ct2vec._backends.chunks import cut
from ct2vec._backends.step import Links
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END
from ct2vec._model.tree import Tree


def draws(ids, **changes):
    step = make_step(**changes)
    parameters = random_parameters(step)
    return batches_of(make_workers(parameters, step)[0], ids), parameters.vocabulary.counts


def pairs(batches):
    return [
        (b.words[c], b.words[i]) for b in batches for c in range(len(b.words)) for i in b.context(c)
    ]


def test_windows_stop_at_line_ends():
    ids = np.array([1, 2, 3, LINE_END, 4, LINE_END, LINE_END, 5, 6], np.uint32)
    batches, _ = draws(ids, window=1)
    assert pairs(batches) == [(1, 2), (2, 1), (2, 3), (3, 2), (5, 6), (6, 5)]


def test_shuffling_gives_every_order_of_a_sentence_equally_often():
    ids = np.tile(np.array([1, 2, 3, LINE_END, 4, 5, 6, LINE_END], np.uint32), 3000)
    batches, _ = draws(ids, shuffle=True)
    sentences = np.concatenate([batch.words for batch in batches]).reshape(-1, 3)
    assert np.array_equal(np.sort(sentences).ravel(), ids[ids != LINE_END])
    _, times = np.unique(sentences, axis=0, return_counts=True)
    np.testing.assert_allclose(times, [500] * 12, atol=70)


def test_a_long_line_loses_no_word():
    ids = zipf_ids(60, 5500, line=np.inf)
    batches, _ = draws(ids)
    assert np.array_equal(np.concatenate([batch.words for batch in batches]), ids)


def test_reach_is_uniform_and_even():
    batches, _ = draws(zipf_ids(60, 50_000, line=np.inf))
    reaches = []
    for batch in batches:
        at = np.arange(len(batch.words))
        assert np.array_equal((at - batch.first)[5:-5], (batch.last - at)[5:-5])
        reaches += list((at - batch.first)[5:-5])
    np.testing.assert_allclose(np.bincount(reaches) / len(reaches), [0] + [0.2] * 5, atol=0.01)


def test_under_cbow_a_sentence_has_one_reach_and_those_are_uniform():
    ids = np.tile(np.append(np.arange(12, dtype=np.uint32), np.uint32(LINE_END)), 5000)
    batches, _ = draws(ids, architectures=CBOW)
    ahead = np.concatenate([each.last - np.arange(len(each.words)) for each in batches])
    reaches = ahead.reshape(-1, 12)[:, :7]
    assert (reaches == reaches[:, :1]).all()
    np.testing.assert_allclose(np.bincount(reaches[:, 0]) / 5000, [0] + [0.2] * 5, atol=0.02)


def test_the_negatives_of_groups_follow_the_noise_distribution():
    ids = np.tile(np.arange(60, dtype=np.uint32), 5000)
    batches, counts = draws(ids, architectures=CBOW, tree_gain=0, negative=5, negative_reuse=5)
    negatives = np.concatenate([batch.negatives for batch in batches])
    assert len(negatives) == pytest.approx(len(ids) / core.GROUP_WINDOWS, rel=0.05)
    expected = counts**0.75 / (counts**0.75).sum()
    np.testing.assert_allclose(
        np.bincount(negatives.ravel()) / negatives.size, expected, atol=0.002
    )


def test_subsampling_keeps_word2vecs_share():
    ids = np.tile(np.arange(60, dtype=np.uint32), 4000)
    batches, counts = draws(ids, sample=0.004)
    kept = np.bincount(np.concatenate([batch.words for batch in batches])) / 4000
    ratio = 0.004 * counts.sum() / counts
    np.testing.assert_allclose(kept, np.minimum(ratio**0.5 + ratio, 1), atol=0.03)
    assert kept.min() < 0.3 < kept.max() == 1


@pytest.mark.parametrize("reuse", [1, 5])
def test_negatives_follow_the_noise_distribution(reuse):
    batches, counts = draws(zipf_ids(60, 100_000), negative=5, negative_reuse=reuse)
    negatives = np.concatenate([batch.negatives for batch in batches])
    expected = counts**0.75 / (counts**0.75).sum()
    for column in negatives.T:
        np.testing.assert_allclose(np.bincount(column) / len(column), expected, atol=0.003)
    # Sharing must not make the negatives of one window alike.
    alike = np.mean(negatives[:, 0] == negatives[:, 1])
    assert alike == pytest.approx(expected @ expected, rel=0.1)


@pytest.mark.parametrize(("rule", "expected"), [("all", 200), ("sampled", 100)])
def test_links_add_pairs(rule, expected):
    links = Links(np.array([0, 0] + [2] * 59), np.array([8, 9], np.uint32), rule)
    batches, _ = draws(np.array([1, 2, LINE_END] * 100, np.uint32), links=links)
    linked = [pair for pair in pairs(batches) if max(pair) > 2]
    assert set(linked) == {(1, 8), (1, 9)}
    assert len(linked) == expected


@pytest.mark.parametrize("seed", range(30))
def test_the_huffman_tree_has_the_least_cost(seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 10 ** random.integers(1, 13), random.integers(2, 200))
    tree = Tree.huffman(counts)
    heap, least = sorted(counts.tolist()), 0
    while len(heap) > 1:
        least += (weight := heapq.heappop(heap) + heapq.heappop(heap))
        heapq.heappush(heap, weight)
    assert np.diff(tree.path_starts) @ counts == least
    for word in range(len(counts)):
        at = 0
        for step in tree.path_steps[tree.path_starts[word] : tree.path_starts[word + 1]]:
            assert step // 2 == at
            at = tree.children[at, step % 2]
        assert ~at == word


def test_the_most_lopsided_counts_fit_the_depth_limit():
    counts = [1, 1]
    while sum(counts) < 2**61:
        counts.append(counts[-1] + counts[-2])
    assert 80 < np.diff(Tree.huffman(np.array(counts)).path_starts).max() <= core.MAX_DEPTH


def test_a_line_as_long_as_text8s_is_shared_among_threads_like_short_ones():
    ids = np.zeros(17_000_001, np.uint32)
    ids[-1] = LINE_END
    bounds = cut(ids)
    assert (bounds[0], bounds[-1]) == (0, len(ids))
    assert 0 < np.diff(bounds).min() <= np.diff(bounds).max() < len(ids) / 400
