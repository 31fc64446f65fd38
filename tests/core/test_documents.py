"""DBOW, DM and inference on every kernel, against the reference."""

from dataclasses import replace

import numpy as np
import pytest
from reference import DocumentReference
from small_models import (
    CBOW,
    FENCE,
    RATES,
    SKIPGRAM,
    batches_of,
    changes_per_rate,
    fence_in,
    make_reference,
    make_step,
    make_workers,
    random_parameters,
    slopes,
    zipf_ids,
)

from ct2vec._backends.inference import Documents, Inference
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END
from ct2vec._vectors.tag_vectors import TagVectors

WORDS, TAGS = 60, 14
NOISE = {"tree_gain": 0, "negative": 5}
GAINS = {
    "word_gains": np.arange(WORDS, dtype=np.float32) % 3 / 2,
    "tag_gains": np.arange(TAGS, dtype=np.float32) % 3 / 2,
}


def tagged(architectures, **changes):
    return make_step(architectures, has_tags=True, **changes)


STEPS = {
    "dbow": tagged(SKIPGRAM, window=0, sample=0.01, **NOISE),
    "dbow tree": tagged(SKIPGRAM, window=0),
    "dbow both with words": tagged(SKIPGRAM, window=2, negative=2, **GAINS),
    "dbow many negatives": tagged(SKIPGRAM, window=0, tree_gain=0, negative=40),
    "dm": tagged(CBOW, **NOISE, **GAINS),
    "dm tree": tagged(CBOW, sample=0.01),
    "dm sum": tagged(CBOW, window=2, cbow_mean=False, tree_gain=0, negative=3),
    "dm sum of both": tagged(CBOW, window=2, shrink=False, cbow_mean=False, negative=2),
    "dm without a window": tagged(CBOW, window=0, **NOISE),
}


def stream(*documents):
    lines = [
        [*np.add(tags, WORDS), *zipf_ids(WORDS, length, seed, np.inf), LINE_END]
        for seed, (tags, length) in enumerate(documents)
    ]
    return np.concatenate(lines).astype(np.uint32)


# One has no tag, one has a tag twice, and one has more tags than a block.
IDS = stream(([0], 1), ([], 4), ([], 1), ([2, 2], 7), (range(1, 13), 9), ([4], 0), ([1, 13], 41))


def with_tags(step, size):
    parameters = random_parameters(step, WORDS, size)
    rows = np.random.default_rng(1).normal(0, size**-0.5, (TAGS, size)).astype(np.float32)
    parameters.tags = TagVectors._wrap(list(range(TAGS)), rows)
    return parameters


def reference_for(parameters, step):
    fields = vars(make_reference(parameters, step))
    return DocumentReference(**fields, tags=parameters.tags.vectors.astype(float))


def assert_kernels_match(kernels, step, size):
    start, (architecture,) = with_tags(step, size), step.architectures
    reference = reference_for(start, step)
    reference.train(batches_of(make_workers(start, step)[0], IDS, rate=RATES[architecture]))
    for kernel in kernels():
        parameters = with_tags(step, size)
        parameters.matrices["tags"] = parameters.tags.vectors
        fences = fence_in(parameters)
        parameters.tags.vectors = parameters.matrices.pop("tags")
        tokens, *totals = make_workers(parameters, step)[0].train(IDS, 1, *RATES.values())
        assert tokens == np.count_nonzero(IDS < WORDS)
        expected = sum(reference.log_probabilities[architecture])
        assert totals[0] + totals[2] == pytest.approx(expected, rel=2e-4)
        for key, rows in parameters.matrices.items():
            np.testing.assert_allclose(rows, reference.matrices[key], atol=2e-4, err_msg=kernel)
        np.testing.assert_allclose(parameters.tags.vectors, reference.tags, atol=2e-4)
        assert np.abs(parameters.tags.vectors - start.tags.vectors).max() > 0.005
        assert all((fence.view(np.uint32) == FENCE).all() for fence in fences)


@pytest.mark.parametrize("name", STEPS)
def test_each_step(kernels, name):
    assert_kernels_match(kernels, STEPS[name], 20)


@pytest.mark.parametrize("size", [1, 100, 300])
@pytest.mark.parametrize("name", ["dbow", "dm"])
def test_any_size(kernels, name, size):
    assert_kernels_match(kernels, STEPS[name], size)


def seed_after(seed, values):
    """Inference mixes the words into its seed, and takes a further step for each dimension."""
    for value in values:
        seed = ((seed ^ seed >> 29 ^ value) * 6364136223846793005 + 1442695040888963407) % 2**64
    return seed


@pytest.mark.parametrize(("name", "size"), [*((name, 20) for name in STEPS), ("dm", 300)])
def test_inference_moves_only_the_new_tag(kernels, name, size):
    """Without subsampling, a pass at a rate of 0 shows the start, and the draws of the next."""
    step = replace(STEPS[name], is_inference=True, tag_gains=None)
    parameters, (architecture,) = with_tags(step, size), step.architectures
    for matrix in parameters.matrices.values():
        matrix.flags.writeable = False
    ids, rate = stream(([0], 50))[:-1], RATES[architecture]
    document = Documents(ids, np.array([0, len(ids)]))
    reference = reference_for(parameters, step)
    reference.tags = (
        Inference(parameters, step, 3).vectors(document, np.zeros(0, "f")).astype(float)
    )
    start, seed = reference.tags.copy(), seed_after(3, [*ids[1:].tolist(), *[0] * size])
    assert 0 < np.abs(start).max() <= 0.5 / size
    for number in range(2):
        worker = make_workers(parameters, step)[0]
        reference.train(batches_of(worker, ids, (seed + number) % 2**64, rate))
    for kernel in kernels():
        found = Inference(parameters, step, 3).vectors(document, np.full(2, rate, "f"))
        np.testing.assert_allclose(found, reference.tags, atol=2e-4, err_msg=kernel)
        assert np.abs(found - start).max() > 0.005


@pytest.mark.parametrize("architectures", [SKIPGRAM, CBOW])
def test_a_tags_change_is_the_slope_of_the_likelihood(architectures):
    """With no window and one tag, the mean's gradient is the tag's own."""
    step = tagged(architectures, window=0, **NOISE)
    parameters = with_tags(step, 3)
    (batch,) = batches_of(make_workers(parameters, step)[0], stream(([0], 9), ([1], 3)))
    reference = reference_for(parameters, step)
    reference.matrices["tags"] = reference.tags
    changes = changes_per_rate(reference, batch)
    reference.rates = dict.fromkeys(RATES, 0)

    def likelihood():
        reference.log_probabilities = {"skipgram": [], "cbow": []}
        reference.train([batch])
        return sum(reference.log_probabilities[architectures[0]])

    np.testing.assert_allclose(changes["tags"], slopes(likelihood, reference.tags), atol=1e-4)


def test_every_part_of_a_long_document_has_its_tags():
    step = STEPS["dm"]
    worker = make_workers(with_tags(step, 4), step)[0]
    batches = batches_of(worker, stream(([3, 5], 2 * core.MAX_SENTENCE + 1), ([], 2), ([1], 1)))
    found = [(end - start, ids) for batch in batches for start, end, ids in batch.documents]
    whole, both = core.MAX_SENTENCE, [WORDS + 3, WORDS + 5]
    assert found == [(whole, both), (whole, both), (1, both), (2, []), (1, [WORDS + 1])]


def test_at_a_high_rate_a_tag_makes_one_prediction_at_a_time():
    for step in (STEPS["dbow"], STEPS["dm"]):
        worker = make_workers(with_tags(step, 4), step)[0]
        usual, high = (batches_of(worker, stream(([0], 99)), rate=rate)[0] for rate in (0.025, 0.1))
        assert (usual.stride, usual.has_groups) == (5, step.architectures == CBOW)
        assert (high.stride, high.has_groups) == (1, False)
