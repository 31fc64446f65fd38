"""The walks' steps, against node2vec's definition."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chi2

import ct2vec
from ct2vec._core import walks as core
from ct2vec._core.text import ABSENT, LINE_END


def weights_of(directed, weighted):
    """Nine nodes, with a hub, a loop, a leaf and, if it is directed, a dead end."""
    random = np.random.default_rng(3)
    matrix = (random.random((9, 9)) < 0.35) * 1.0
    matrix[0], matrix[2, 2] = 1, 1
    matrix[8], matrix[1:, 8] = 0, 0
    if weighted:
        matrix *= random.choice([0.2, 1, 3, 10], matrix.shape)
    return matrix if directed else np.maximum(matrix, matrix.T)


def expected_chances(matrix, p, q):
    """Of each next node, by the last node and this one. The last of them, 9, starts a walk."""
    factors = np.where(matrix > 0, 1, 1 / q)
    np.fill_diagonal(factors, 1 / p)
    weights = np.vstack([factors, np.ones(len(matrix))])[:, None, :] * matrix
    return weights / np.maximum(weights.sum(axis=2, keepdims=True), 1e-300)


def misfit(walks, chances):
    """The chance of counts as far from the expected ones as these are."""
    seen = np.zeros(chances.shape)
    steps = Counter(step for w in walks for step in zip([9, *w], w, w[1:], strict=False))
    seen[tuple(np.array(list(steps)).T)] = list(steps.values())
    assert not seen[chances == 0].any()
    expected = chances * seen.sum(axis=2, keepdims=True)
    judged = expected > 5
    return chi2.sf(((seen - expected)[judged] ** 2 / expected[judged]).sum(), judged.sum())


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("p", "q"), [(1, 1), (0.25, 0.25), (0.1, 1), (0.2, 3), (4, 0.5), (3, 1), (50, 0.02), (30, 40)]
)
def test_steps_are_as_likely_as_node2vec_defines(directed, weighted, p, q):
    matrix = weights_of(directed, weighted)
    edges = csr_array(matrix if directed else np.triu(matrix))
    walks = list(ct2vec.Walks(edges, p=p, q=q, directed=directed, num_walks=300, walk_length=20))
    assert misfit(walks, expected_chances(matrix, p, q)) > 1e-4
    assert misfit(walks, expected_chances(matrix, 1.4 * p, q)) < 1e-4 or p > 1
    assert Counter(walk[0] for walk in walks) == dict.fromkeys(range(9), 300)
    assert all(len(walk) == 20 or (directed and not matrix[walk[-1]].any()) for walk in walks)


def test_factors_that_refuse_nearly_every_try_still_end():
    clique = [(a, b) for a in range(30) for b in range(a)]
    for walk in ct2vec.Walks([*clique, (100, 101)], p=1e9, q=1e-9, num_walks=1):
        returns = sum(a == b for a, b in zip(walk, walk[2:], strict=False))
        assert (len(walk), returns) == (80, 78 * (walk[0] >= 100))


def test_repeated_edges_add_up_and_one_that_weighs_nothing_is_never_taken():
    edges = [("a", "b", 1), ("b", "a", 2), ("a", "c", 1), ("a", "a", 4), ("a", "d", 0)]
    walks = ct2vec.Walks(edges, num_walks=200)
    steps = Counter(b for walk in walks for a, b in pairwise(walk) if a == "a")
    shares = {node: count / steps.total() for node, count in steps.items()}
    assert shares == pytest.approx({"a": 4 / 8, "b": 3 / 8, "c": 1 / 8}, abs=0.015)
    assert walks.nodes == ["a", "b", "c", "d"]


def ring(size=5):
    return np.arange(size + 1, dtype=np.int64), np.roll(np.arange(size, dtype=np.uint32), -1)


def test_a_walk_is_the_same_in_whatever_part_it_is_drawn():
    matrix, nodes = csr_array(weights_of(False, True)), np.arange(9, dtype=np.uint32)
    starts, targets = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32)
    walker = core.Walker(core.Graph(starts, targets, matrix.data, True, 0.5, 2), nodes, nodes, 7, 1)
    parts = [walker.draw(0, 3), walker.draw(3, 0), walker.draw(3, 97)]
    assert np.array_equal(np.vstack(parts), walker.draw(0, 100))


def test_a_node_without_a_row_is_passed_through():
    rows, first = np.array([7, ABSENT, 5, 4, 3], np.uint32), np.zeros(1, np.uint32)
    walker = core.Walker(core.Graph(*ring(), None, False, 1, 1), first, rows, 4, 0)
    assert walker.draw(0, 1).tolist() == [[7, 5, 4, LINE_END, LINE_END]]


def test_the_core_refuses_indices_out_of_range():
    starts, targets = ring()
    graphs = [(starts, targets + 1, None), (starts[::-1].copy(), targets, None)]
    graphs += [(starts, targets[1:], None), (starts, targets, np.ones(4))]
    for graph in *graphs, (starts, targets, np.zeros(5)):
        with pytest.raises(ValueError, match="the walker was given"):
            core.Graph(*graph, False, 1, 1)
    for firsts, rows in (targets + 1, targets), (targets, targets[1:]):
        with pytest.raises(ValueError, match="the walker was given"):
            core.Walker(core.Graph(starts, targets, None, False, 1, 1), firsts, rows, 4, 0)
