"""The step with bags: its reference is a gradient, every kernel follows it, and fit runs it."""

from dataclasses import replace

import numpy as np
import pytest
from reference import BagReference, Batch
from small_models import (
    CBOW,
    FENCE,
    RATES,
    batches_of,
    changes_per_rate,
    fence_in,
    random_parameters,
    slopes,
)

import ct2vec
from ct2vec._backends.cuda.refusals import check_step
from ct2vec._backends.processor import Processor
from ct2vec._backends.protocol import EpochPlan
from ct2vec._backends.step import Bags, Step
from ct2vec._classifying.dictionary import Dictionary
from ct2vec._cluster.backend import Cluster
from ct2vec._cluster.team import Team
from ct2vec._core import train as core
from ct2vec._corpus.examples import ExampleWriter
from ct2vec._model.choices import Choices
from ct2vec._model.parameters import randomize
from ct2vec._training.bags import classifier_parameters, label_model, label_step
from ct2vec._training.checkpoint import Checkpoint
from ct2vec._training.fit import Sentences, fit
from ct2vec._training.observer import Observer
from ct2vec._training.phases import Phase

FEATURES = 30
GAINS = np.resize(np.array([1, 0, 0.5, 2], np.float32), FEATURES)


def bag_step(loss, targets="one", tree_gain=0, negative=0, step=None, **bags):
    options = {"architectures": CBOW, "tree_gain": tree_gain, "negative": negative} | (step or {})
    return Step(bags=Bags(loss=loss, targets=targets, **bags), **options)


LOSSES = {
    "softmax": bag_step("softmax"),
    "softmax of all": bag_step("softmax", "all"),
    "one-vs-all": bag_step("ova", "all"),
    "tree": bag_step("sampled", tree_gain=1),
    "noise": bag_step("sampled", negative=3),
    "rows are scores": bag_step("softmax", "all", rows_are_scores=True),
}
STEPS = LOSSES | {
    "frozen outputs": bag_step("sampled", "one", 0.25, 20, output_gain=0),
    "gains": bag_step("ova", step={"input_gain": 0.5}, output_gain=3, row_gains=GAINS),
    "a margin": bag_step("softmax", "all", margin=1.5),
    "one-vs-all with a margin": bag_step("ova", "all", margin=1.5),
    "one-vs-all of scores": bag_step("ova", "all", rows_are_scores=True),
}


def written(target_count, *lists):
    with ExampleWriter(target_count) as writer:
        writer.add(*lists)
        return writer.finish()


def random_examples(targets, count=40, most_targets=4):
    """Some have no row or no target, and some have one twice."""
    random, lists = np.random.default_rng(0), []
    for longest, limit in (9, FEATURES), (most_targets, targets):
        starts = np.append(0, random.integers(longest + 1, size=count).cumsum())
        lists += [starts, random.integers(limit, size=starts[-1], dtype=np.uint32)]
    return written(targets, *lists, random.uniform(-0.2, 0.6, len(lists[1])).astype(np.float32))


def bag_parameters(step, targets, size):
    size = targets if step.bags.rows_are_scores else size
    return random_parameters(step, words=targets, size=size, features=FEATURES)


def worker_for(parameters, step, ids):
    trainer = Processor(1).trainer(parameters, step, parameters.vocabulary.counts)
    trainer.begin_epoch(EpochPlan(ids=ids, seed=(1,), rates=lambda _: (0, 0)))
    return trainer.workers[0]


def reference_for(parameters, step, ids):
    matrices = {key: rows.astype(float) for key, rows in parameters.matrices.items()}
    return BagReference(matrices, parameters.tree, None, step, RATES, {}, ids=ids)


@pytest.mark.parametrize("name", LOSSES)
def test_the_reference_follows_finite_differences(name):
    step, weights = LOSSES[name], np.array([0.5, 0.2, -0.3], np.float32)
    lists = np.array([0, 3]), np.uint32([1, 2, 1]), np.array([0, 2]), np.uint32([4, 0])
    reference = reference_for(bag_parameters(step, 6, 3), step, written(6, *lists, weights).ids)
    negatives = np.array([[4, 2, 2]])[:, : step.negative]
    batch = Batch(np.array([4]), None, None, negatives, bags=[0])

    def likelihood():
        still = replace(reference, rates={"cbow": 0}, log_probabilities={"cbow": []})
        still.train([batch])
        return still.log_probabilities["cbow"][0] * (6 if step.bags.loss == "ova" else 1)

    expected = {key: slopes(likelihood, rows) for key, rows in reference.matrices.items()}
    assert np.abs(expected["cbow", "features"]).max() > 0.01
    for key, found in changes_per_rate(reference, batch).items():
        np.testing.assert_allclose(found, expected[key], atol=1e-5)


def assert_kernels_match(kernels, step, examples, size):
    (name,), targets = step.architectures, len(examples.counts)
    order = np.random.default_rng(1).permutation(examples.count).astype(np.uint32)
    start = bag_parameters(step, targets, size)
    reference = reference_for(start, step, examples.ids)
    reference.train(batches_of(worker_for(start, step, examples.ids), order))
    logs = reference.log_probabilities
    expected = [sum(logs["skipgram"]), len(logs["skipgram"]), sum(logs["cbow"]), len(logs["cbow"])]
    for kernel in kernels():
        parameters = bag_parameters(step, targets, size)
        fences = fence_in(parameters)
        worker = worker_for(parameters, step, examples.ids)
        tokens, *totals = worker.train(order, 1, *RATES.values())
        assert tokens == examples.tokens
        np.testing.assert_allclose(totals, expected, rtol=5e-4, err_msg=kernel)
        for (_, role), rows in parameters.matrices.items():
            np.testing.assert_allclose(rows, reference.matrices[name, role], 0, 2e-4, True, kernel)
            trains = role == "features" or (role != "inputs" and step.bags.output_gain > 0)
            assert (np.abs(rows - start.rows(name, role)).max() > 0.002) == trains
        assert all((fence.view(np.uint32) == FENCE).all() for fence in fences)


@pytest.mark.parametrize("name", STEPS)
def test_each_step(kernels, name):
    assert_kernels_match(kernels, STEPS[name], random_examples(19), 20)


@pytest.mark.parametrize(
    ("targets", "size"), [(2, 1), (3, 7), (16, 16), (33, 100), (450, 41), (5, 257), (4, 520)]
)
@pytest.mark.parametrize("name", ["softmax", "one-vs-all", "noise", "rows are scores"])
def test_any_shape(kernels, name, targets, size):
    assert_kernels_match(kernels, STEPS[name], random_examples(targets, 12), size)


def test_one_target_is_drawn_evenly_and_is_never_its_own_negative():
    step = STEPS["noise"]
    examples = written(3, np.array([0, 1]), np.uint32([3]), np.array([0, 2]), np.uint32([0, 2]))
    worker = worker_for(bag_parameters(step, 3, 4), step, examples.ids)
    batches = batches_of(worker, np.zeros(1000, np.uint32))
    drawn = np.bincount(np.concatenate([batch.words for batch in batches]))
    np.testing.assert_allclose(drawn, [500, 0, 500], rtol=0.1)
    assert not any((batch.negatives == batch.words[:, None]).any() for batch in batches)


@pytest.mark.parametrize(
    "ids", [[1], [1, 1, 0, 0], [1, 1, 5, 0, 0], [1, 1, 0, FEATURES, 0], [2**32 - 1, 2**32 - 1]]
)
def test_a_stream_that_is_not_of_these_examples_is_refused(ids):
    with pytest.raises(ValueError, match="examples"):
        core.Examples(np.array(ids, np.uint32), FEATURES, 5)


def test_a_gpu_and_a_cluster_refuse_it():
    with pytest.raises(ct2vec.SettingsError, match=r"GPU .* not labels or documents"):
        check_step(STEPS["noise"])
    with pytest.raises(ct2vec.SettingsError, match="cluster cannot train on labels or documents"):
        Cluster(Processor(1), Team(), None, 1).trainer(None, STEPS["noise"], None)


def sorted_examples(count=9000):
    """Word n of the first five stands for label n. Each example has one of those and two others."""
    labels = np.repeat(np.arange(5, dtype=np.uint32), np.array([5, 4, 3, 2, 1]) * count // 15)
    rows = np.random.default_rng(0).integers(5, FEATURES, (count, 3), np.uint32)
    rows[:, 0] = labels
    return written(5, np.arange(count + 1) * 3, rows.ravel(), np.arange(count + 1), labels)


def new_model(examples):
    model = label_model(examples.counts, FEATURES, 8, seed=1)
    randomize(model._parameters.rows("cbow", "features"), (1,))
    return model


def fitted(model, examples, loss, threads, *rest):
    phase = Phase(name="labels", step=label_step(loss), epochs=2, skipgram_rate=0, cbow_rate=0.2)
    fit(model, Sentences.of_examples(examples), [phase], Processor(threads), *rest)
    return model


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("loss", ["softmax", "ova", "hs", "ns"])
def test_fit_makes_a_classifier_of_sorted_examples(loss, threads):
    examples = sorted_examples()
    model = fitted(new_model(examples), examples, loss, threads)
    assert [epoch.tokens for epoch in model.history] == [examples.tokens] * 2
    dictionary = Dictionary(b"".join(b"w%d\0" % row for row in range(FEATURES)), FEATURES)
    parameters = classifier_parameters(model, dictionary, tuple("abcde"), loss)
    texts = [f"w{label} w9 w20" for label in range(5)]
    labels, probabilities = ct2vec.Classifier(parameters, "test").predict(texts)
    assert "".join(labels[:, 0]) == "abcde"
    assert probabilities.min() > 0.9


def test_a_run_resumes_from_within_an_epoch_to_the_same_numbers(tmp_path):
    class Interrupt(Observer):
        def progressed(self, progress):
            if progress.fraction > 0.9:
                raise KeyboardInterrupt

    def run(*observers):
        checkpoint = Checkpoint(str(tmp_path / "checkpoint"), 0, Choices({"sg": False}), Team())
        start = new_model(examples)
        model, position = checkpoint.resume(start, {}) or start, replace(checkpoint.position)
        return fitted(model, examples, "hs", 1, observers, checkpoint), position

    examples = sorted_examples()
    with pytest.raises(KeyboardInterrupt):
        run(Interrupt())
    resumed, position = run()
    assert position.epochs == 1
    assert position.fraction > 0
    for key, rows in fitted(new_model(examples), examples, "hs", 1)._parameters.matrices.items():
        np.testing.assert_array_equal(resumed._parameters.rows(*key), rows)
