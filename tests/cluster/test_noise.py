import numpy as np
import pytest

from ct2vec._cluster.noise import own_noise

WEIGHTS = np.array([0.5, 0.25, 0.25])


def test_a_rank_mostly_draws_its_own_words_and_all_ranks_draw_as_one_machine():
    shares = np.array([[10, 6, 0], [10, 0, 6]])
    first, second = (own_noise(WEIGHTS, share, shares.sum(axis=0)) for share in shares)
    assert first == pytest.approx([0.5, 0.45, 0.05])
    assert (first + second) / 2 == pytest.approx(WEIGHTS)


@pytest.mark.parametrize(
    ("own", "everyones"),
    [([4, 2, 1], [8, 4, 2]), ([0, 0, 0], [8, 4, 2]), ([4, 2, 0], [8, 4, 0])],
    ids=["a typical share", "an empty share", "a listed word that the text lacks"],
)
def test_the_noise_stays_as_on_one_machine(own, everyones):
    assert own_noise(WEIGHTS, np.array(own), np.array(everyones)) == pytest.approx(WEIGHTS)
