import numpy as np
import pytest

from ct2vec._cluster.damping import MAX_OVERSHOOT, Curvature
from ct2vec._core import cluster as core

SIZE = 50


def settle(copies, bases, rate_sums, curvature, **changes):
    """The merged rows, and the squared length that they lost."""
    merged = np.empty_like(bases)
    keywords = {
        "bases": bases.copy(),
        "kept": np.arange(len(bases)),
        "rate_sums": np.float32(rate_sums),
        "max_overshoot": MAX_OVERSHOOT,
        "axis": None,
    }
    keywords |= vars(curvature) | changes
    lost = core.settle(np.float32(copies), merged, 0, **keywords)
    assert np.array_equal(keywords["bases"], merged)
    return merged, lost


@pytest.mark.parametrize("ranks", [1, 2, 32])
@pytest.mark.parametrize("rate_sum", [1e-9, 0.1, 10, 1000])
def test_in_a_quadratic_bowl_the_merge_lands_where_one_machine_would(ranks, rate_sum):
    random = np.random.default_rng(0)
    turn = np.linalg.qr(random.normal(size=(SIZE, SIZE)))[0]
    # A round bowl but for three directions, seen through partners with exactly that moment.
    lengths = np.array([60, 30, 20] + [1] * (SIZE - 3))
    curvature = Curvature.of([(1, (turn * lengths).T.astype(np.float32))], SIZE, 1)
    strengths = curvature.strengths[-1] * lengths**2
    way = random.normal(size=SIZE)

    def descent(time):
        return turn @ (-np.expm1(-strengths * time) * (turn.T @ way))

    copies = np.tile(descent(rate_sum / ranks), (ranks, 1, 1))
    arguments = (copies, np.zeros((1, SIZE), np.float32), [rate_sum], curvature)
    assert np.linalg.norm(settle(*arguments)[0]) < 2 * np.linalg.norm(descent(rate_sum))
    (row,), _ = settle(*arguments, max_overshoot=np.inf)
    assert np.allclose(
        row, descent(rate_sum), rtol=0.01, atol=0.01 * np.abs(descent(rate_sum)).max()
    )


@pytest.mark.parametrize("ranks", [2, 7])
def test_the_native_merge_follows_the_formula(ranks):
    random = np.random.default_rng(ranks)
    curvature = Curvature.of([(1, random.standard_normal((60, SIZE), np.float32))], SIZE, 1)
    bases = random.standard_normal((200, SIZE), np.float32)
    movers, rate_sums = random.integers(1, ranks + 1, 200), 10 ** random.uniform(-2, 3, 200)
    agreed = random.normal(size=(200, SIZE)) * random.uniform(0, 9, (200, 1))
    changes = random.normal(agreed, size=(ranks, 200, SIZE))
    changes[np.arange(ranks)[:, None] >= movers] = 0
    axis = curvature.directions[0]

    moved = np.square(changes).sum(axis=2, keepdims=True)
    n = moved.sum(axis=0) ** 2 / np.square(moved).sum(axis=0)
    exponents = -rate_sums[:, None] * curvature.strengths
    weights = np.expm1(exponents) / (n * np.expm1(exponents / n))
    sums = changes.sum(axis=0)
    strong = sums @ curvature.directions.T * (weights[:, :-1] - weights[:, -1:])
    step = sums * weights[:, -1:] + strong @ curvature.directions
    overshoot = (step * sums).sum(axis=1) / np.square(changes).sum(axis=(0, 2))
    assert 0 < (overshoot > MAX_OVERSHOOT).mean() < 1
    step *= np.minimum(MAX_OVERSHOOT / overshoot, 1)[:, None]

    def gain(change):
        return (np.square((bases + change) @ axis) - np.square(bases @ axis)).sum()

    merged, lost = settle(bases + changes, bases, rate_sums, curvature, axis=axis)
    assert np.allclose(merged, bases + step, atol=1e-3)
    assert lost == pytest.approx(gain(changes) - gain(step), rel=1e-3)


def test_ranks_that_barely_touch_a_row_take_nothing_from_the_one_that_trained_it():
    random = np.random.default_rng(0)
    curvature = Curvature.of([(1, random.standard_normal((60, SIZE), np.float32))], SIZE, 1)
    copies = random.normal(size=(32, 1, SIZE))
    copies[1:] *= 1e-3
    merged, _ = settle(copies, np.zeros((1, SIZE), np.float32), [1000], curvature)
    assert np.allclose(merged, copies[0], atol=0.02)


def test_rows_travel_to_their_place_in_a_block_and_back():
    rows = np.random.default_rng(0).standard_normal((5, SIZE), np.float32)
    grid, block = np.array([[0, 4], [3, -1]]), np.zeros((2, 3, SIZE), np.float32)
    core.pack(rows, grid, block, 1)
    assert np.array_equal(block[[0, 0, 1], [1, 2, 1]], rows[[0, 4, 3]])
    assert np.count_nonzero(block.any(axis=2)) == 3

    back, prefixes = np.zeros_like(rows), np.zeros((5, 16), np.float32)
    core.unpack(back, prefixes, grid, block, 1)
    assert np.array_equal(back, rows * [[1], [0], [0], [1], [1]])
    marks = np.empty(3, np.int32)
    core.mark_changed(rows, prefixes, np.array([4, 2, 0]), marks)
    assert marks.tolist() == [0, 1, 0]


@pytest.mark.parametrize(("grid", "at"), [([[5]], 0), ([[0]], 1), ([[0]], -1), ([[0], [1]], 0)])
def test_nothing_is_copied_from_or_to_outside_an_array(grid, at):
    rows, block = np.zeros((5, SIZE), np.float32), np.zeros((1, 1, SIZE), np.float32)
    with pytest.raises(ValueError, match="do not fit"):
        core.pack(rows, np.array(grid), block, at)
    with pytest.raises(ValueError, match="do not fit"):
        core.unpack(rows, rows.copy(), np.array(grid), block, at)
