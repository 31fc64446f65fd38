"""The reference is right: its steps are gradients, and its probabilities add up."""

from dataclasses import replace

import numpy as np
import pytest
from reference import Batch, ascend, log_probability, log_sigmoid
from small_models import (
    BOTH,
    CBOW,
    RATES,
    SKIPGRAM,
    batches_of,
    changes_per_rate,
    make_reference,
    make_step,
    make_workers,
    random_parameters,
    slopes,
    zipf_ids,
)

OBJECTIVES = [{}, {"tree_gain": 0, "negative": 2}, {"tree_gain": 0.25, "negative": 2}]


def weighted_likelihood(vector, targets):
    return sum(t.gain * log_sigmoid(t.sign * (vector @ t.row)) for t in targets)


def one_window(step):
    """The centre 4, in the context 1, 2, 1: a word twice, and a negative that is a target."""
    negatives = np.array([[0, 3], [5, 5], [4, 0], [1, 2]])[:, : step.negative]
    return Batch(np.array([1, 2, 4, 1]), np.array([0, 1, 0, 3]), np.array([0, 1, 3, 3]), negatives)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("architectures", [SKIPGRAM, CBOW])
def test_a_plain_step_follows_finite_differences(architectures, objective):
    step = make_step(architectures, **objective)
    reference = make_reference(random_parameters(step, words=6, size=3), step)
    (name,), batch = architectures, one_window(step)
    inputs = reference.matrices[name, "inputs"]

    def likelihood():
        def of(vector, at):
            targets = reference.targets(name, batch.words[at], batch.negatives[at])
            return weighted_likelihood(vector, targets)

        if name == "cbow":
            return of(inputs[[1, 2, 1]].mean(axis=0), 2)
        return sum(of(inputs[4], at) for at in batch.context(2))

    expected = {key: slopes(likelihood, matrix) for key, matrix in reference.matrices.items()}
    if name == "cbow":
        expected[name, "inputs"] *= 3  # word2vec does not divide the gradient among the context
    for key, change in changes_per_rate(reference, batch).items():
        assert np.abs(expected[key]).max() > 0.01
        np.testing.assert_allclose(change, expected[key], atol=1e-5)


def test_a_tile_with_groups_and_positions_follows_finite_differences():
    step = make_step(CBOW, tree_gain=0, negative=2, window=1, position_gain=1, cbow_mean=False)
    reference = make_reference(random_parameters(step, words=6, size=3), step)
    words, at = np.array([1, 2, 4, 1, 0, 3, 4, 5]), np.arange(8)
    negatives = np.array([[4, 3], [2, 2]])
    batch = Batch(words, np.maximum(at - 1, 0), at, negatives, tile=8, has_groups=True)
    inputs, weights = (reference.matrices["cbow", role] for role in ("inputs", "positions"))

    def likelihood():
        return sum(
            weighted_likelihood(
                weights[0] * inputs[words[centre - 1]],
                reference.targets("cbow", words[centre], negatives[centre % 2]),
            )
            for centre in range(1, 8)
        )

    changes = changes_per_rate(reference, batch)
    for key in ("cbow", "inputs"), ("cbow", "outputs"):
        expected = slopes(likelihood, reference.matrices[key])
        np.testing.assert_allclose(changes[key], expected, atol=1e-5)


@pytest.mark.parametrize("rule", ["advantage", "magnitude"])
def test_a_complementary_step_follows_finite_differences(rule):
    step = make_step(BOTH, rule=rule, reward_mix=0.3)
    reference = make_reference(random_parameters(step, words=12, size=3, seed=1), step)
    action = reference.generate(4)
    assert action not in (1, 2)

    def skipgram(word):
        vector = reference.matrices["skipgram", "inputs"][4]
        return log_probability(vector, reference.targets("skipgram", word))

    def cbow():
        mean = reference.matrices["cbow", "inputs"][[1, 2, 1, action]].mean(axis=0)
        return log_probability(mean, reference.targets("cbow", 4))

    reward = 0.3 * (sum(map(skipgram, [1, 2, 1])) / 3 - skipgram(action)) + 0.7 * cbow()
    reference.baseline, reference.rewards = reward - 0.5, [0] * 1000
    of_context, of_action = (1, 0.3 * 0.4995) if rule == "advantage" else (abs(reward) / 4,) * 2

    def objective():
        return of_context * sum(map(skipgram, [1, 2, 1])) + of_action * skipgram(action) + cbow()

    expected = {key: slopes(objective, matrix) for key, matrix in reference.matrices.items()}
    expected["cbow", "inputs"] *= 4
    for key, change in changes_per_rate(reference, one_window(step)).items():
        np.testing.assert_allclose(change, expected[key], atol=1e-5)


def test_the_tree_gives_a_distribution():
    step = make_step()
    reference = make_reference(random_parameters(step), step)
    vector = reference.matrices["skipgram", "inputs"][7]
    logs = [log_probability(vector, reference.targets("skipgram", word)) for word in range(60)]
    assert np.exp(logs).sum() == pytest.approx(1)


def test_a_step_raises_the_likelihood():
    step = make_step()
    reference = make_reference(random_parameters(step), step)
    vectors, targets = (
        reference.matrices["skipgram", "inputs"][:3],
        reference.targets("skipgram", 9),
    )
    before = log_probability(vectors, targets)
    vectors += ascend(vectors.copy(), targets, [0.01] * 3)
    assert (log_probability(vectors, targets) > before).all()


@pytest.mark.parametrize(
    ("rule", "direction"), [("printed", -1), ("magnitude", 1), ("advantage", 1)]
)
def test_the_likelihood_falls_under_equation_5_as_printed(rule, direction):
    step = make_step(BOTH, rule="advantage", window=2)
    parameters = random_parameters(step, size=8)
    (batch,) = batches_of(make_workers(parameters, step)[0], zipf_ids(60, 250))
    reference = make_reference(parameters, replace(step, rule=rule))
    reference.rates = dict.fromkeys(RATES, 0.001)  # at the usual rates, it overflows at once
    likelihoods = []
    for _ in range(3):
        likelihoods.append(reference.skipgram(batch, None, learn=False).sum())
        reference.train([batch])
    assert (np.sign(np.diff(likelihoods)) == direction).all()
    assert np.mean(np.array(reference.rewards) < 0) > 0.9
