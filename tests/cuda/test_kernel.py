"""The card's kernel against the reference, on the batches that the processor draws."""

from dataclasses import fields
from functools import partial
from unittest import mock

import numpy as np
import pytest
import reference as definition
from small_models import (
    BOTH,
    CBOW,
    GAINS,
    NOISE,
    RATES,
    SKIPGRAM,
    STEPS,
    batches_of,
    make_reference,
    make_step,
    make_workers,
    random_parameters,
    zipf_ids,
)

from ct2vec._backends.cuda.model import ModelOnCard, tables
from ct2vec._backends.cuda.program import Program
from ct2vec._backends.cuda.runs import Runs
from ct2vec._backends.step import Links, Step
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END
from ct2vec._model.word_rows import WordRows

SAMPLED = Links(np.arange(61) // 2 * 3, np.arange(90, dtype=np.uint32) * 7 % 60, "sampled")
CARD_STEPS = STEPS | {
    "noise shared unevenly": make_step(negative_reuse=2, noise_exponent=0.3, **NOISE),
    "shuffled, with sampled links": make_step(shuffle=True, links=SAMPLED, **NOISE),
    "continued": make_step(
        weight_decay=20, sample=0.005, word_gains=GAINS, earlier_counts=np.full(60, 10**5), **NOISE
    ),
    "heavy actions": make_step(BOTH, rule="advantage", action_weight=1, window=2),
}


@pytest.fixture(autouse=True)
def as_on_a_card(monkeypatch):
    """A card makes each action anew, and holds each input while the window passes over it."""
    monkeypatch.setattr(definition, "KEPT_ACTIONS", 0)


def reference_for(parameters, step):
    reference, count = make_reference(parameters, step), len(parameters.vocabulary)
    own_rows = WordRows(None, None, np.arange(count + 1), np.arange(count))
    reference.word_rows = dict.fromkeys(step.architectures, own_rows) | parameters.word_rows
    return reference


def train(card, parameters, step, texts, warps=1, speed=1, damping=1):
    """Each text is a run, whose seed is its place."""
    counts, bounds = parameters.vocabulary.counts, np.cumsum([0, *map(len, texts)])
    program = program_for(card, parameters, step)
    lookups = tables(parameters, program, counts, step.noise_weights(counts))
    model = ModelOnCard(card, program, parameters, lookups)
    rows = {key: len(parameters.matrices[key]) for key in step.matrices}
    model.prepare(warps, {key: np.full(each, damping, np.float32) for key, each in rows.items()})
    ids, rates = card.upload(np.concatenate(texts)), speed * np.array([*RATES.values()])
    totals = model.start(Runs.of(card, ids, bounds[:-1], bounds[1:], range(len(texts)), rates))()
    model.bring_home()
    return totals, model.baseline


def ascend_by_tiles(tile, vectors, targets, rates, ascend=definition.ascend):
    """A tile is a copy of its rows, so a word that is drawn twice has not moved in between."""
    changes = 0
    for first in range(0, len(targets), tile):
        own = targets[first : first + tile]
        copies = [target._replace(row=target.row.copy()) for target in own]
        changes += ascend(vectors, copies, rates)
        moves = [copy.row - target.row for copy, target in zip(copies, own, strict=True)]
        for target, move in zip(own, moves, strict=True):
            target.row[:] += move
    return changes


def program_for(card, parameters, step):
    return Program(step, parameters.size, bool(parameters.word_rows), card.capability)


def assert_matches(card, step, texts, **shape):
    start, parameters = (random_parameters(step, **shape) for _ in range(2))
    reference, tile = reference_for(start, step), program_for(card, start, step).tile
    with mock.patch.object(definition, "ascend", partial(ascend_by_tiles, tile)):
        for seed, ids in enumerate(texts):
            reference.train(batches_of(make_workers(start, step)[0], ids, seed))
    (totals, baseline), logs = train(card, parameters, step, texts), reference.log_probabilities
    assert totals.tokens == np.count_nonzero(np.concatenate(texts) != LINE_END)
    # The card scores a word that is drawn in two tiles after the first has moved it.
    slack = 2e-4 if step.tree_gain or step.negative < tile else 0.02
    for name, own in logs.items():
        assert getattr(totals, f"{name}_predictions") == len(own)
        assert getattr(totals, f"{name}_log_likelihood") == pytest.approx(sum(own), rel=slack)
    assert baseline[0] == pytest.approx(reference.baseline, abs=1e-3)
    for key, matrix in parameters.matrices.items():
        np.testing.assert_allclose(parameters.rows(*key), reference.matrices[key], atol=2e-4)
        frozen = key[1] == "inputs" and not step.input_gain
        assert (np.abs(parameters.rows(*key) - start.rows(*key)).max() > 0.005) != frozen
        assert not matrix[:, parameters.size :].any()


def test_the_steps_try_every_field():
    """So a new one cannot be ignored on a card."""
    for field in fields(Step):
        assert len({repr(getattr(step, field.name)) for step in CARD_STEPS.values()}) > 1, field


@pytest.mark.parametrize("name", CARD_STEPS)
def test_each_step(card, name):
    assert_matches(card, CARD_STEPS[name], [zipf_ids(60, 300), zipf_ids(60, 50, seed=1)])


@pytest.mark.parametrize("name", ["gains of words", "positions with noise"])
def test_subwords(card, name):
    assert_matches(card, STEPS[name], [zipf_ids(60, 150)], subwords=True)


@pytest.mark.parametrize(("size", "is_hopper"), [(1, 1), (33, 0), (129, 1), (200, 0), (520, 1)])
def test_any_size_on_old_and_new_cards(card, size, is_hopper):
    card.capability = card.capability if is_hopper else 75
    step = make_step(BOTH, position_gain=4, **NOISE)
    assert_matches(card, step, [zipf_ids(60, 70)], size=size)


def test_sentences_of_awkward_lengths(card):
    """They end around a warp's width and around the cut, and some runs hold no pair."""
    lengths = [0, 1, 2, 31, 32, 33, 64, 1, core.BATCH_WORDS - 1, core.MAX_SENTENCE, 3]
    lines = [np.append(zipf_ids(60, n, seed=n, line=1e9), np.uint32(LINE_END)) for n in lengths]
    uncut = zipf_ids(60, core.MAX_SENTENCE + 40, line=1e9)
    texts = [np.concatenate(lines[:8]), lines[0], lines[1], np.concatenate(lines[8:]), uncut]
    assert_matches(card, make_step(SKIPGRAM, window=1, **NOISE), texts, size=4)


@pytest.mark.parametrize(("warps", "damping"), [(7, 1), (64, 1), (1, 0.5), (1, 0.05)])
def test_no_update_is_lost_and_a_damped_row_takes_its_part(card, warps, damping):
    """At a low rate the order of the steps hardly matters."""
    step, texts = make_step(CBOW, **NOISE), [zipf_ids(6, 100 + seed, seed) for seed in range(70)]
    start, alone, together = (random_parameters(step, words=6) for _ in range(3))
    expected, _ = train(card, alone, step, texts, speed=1e-4)
    found, _ = train(card, together, step, texts, warps, speed=1e-4 / damping, damping=damping)
    assert (found.tokens, found.cbow_predictions) == (expected.tokens, expected.cbow_predictions)
    for key, matrix in alone.matrices.items():
        off, change = together.matrices[key] - matrix, start.matrices[key] - matrix
        # A much damped row takes a sample of the changes.
        assert np.linalg.norm(off) < (0.15 if damping < 0.1 else 0.02) * np.linalg.norm(change)
