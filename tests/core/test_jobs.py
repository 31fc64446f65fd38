"""Threads divide themselves among the models that train apart."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest
from small_models import BOTH, make_step, random_parameters, zipf_ids

from ct2vec._backends.chunks import Chunks, cut
from ct2vec._backends.jobs import Crew, Job, first_jobs, run_on_threads
from ct2vec._backends.processor import Processor
from ct2vec._backends.protocol import EpochPlan
from ct2vec._backends.step import Apart

IDS = zipf_ids(60, 5000)
EPOCH = EpochPlan(ids=IDS, seed=(1,), rates=lambda _: (1e-4, 1e-4))


@pytest.mark.parametrize(
    ("costs", "threads", "expected"),
    [
        ([9, 1], 1, [1]),
        ([9, 1], 2, [1, 1]),
        ([1, 1], 8, [4, 4]),
        ([5, 3], 8, [5, 3]),
        ([2], 3, [3]),
    ],
)
def test_threads_go_by_the_cost(costs, threads, expected):
    assert np.bincount(first_jobs(costs, threads)).tolist() == expected


def test_a_thread_that_has_finished_helps_the_other():
    has_begun, is_helped, used = threading.Event(), threading.Event(), []

    def worker(name, tells=None, awaits=None):
        def train(ids, *_):
            used.append(name)
            if tells:
                tells.set()
            assert awaits is None or awaits.wait(30)
            return (len(ids),)

        return SimpleNamespace(train=train, merge=lambda: None)

    slow = Crew(None, [worker("first"), worker("helper", is_helped)])
    slow.lone_worker = worker("alone", has_begun, is_helped)
    quick = Crew(None, [worker("quick", awaits=has_begun)] * 2)
    chunks = Chunks.shuffled(cut(IDS), (1,))
    jobs = [Job(crew, EPOCH, chunks) for crew in (slow, quick)]
    assert run_on_threads(jobs, 2, lambda _: None).tokens == len(IDS)
    assert (used.count("alone"), used.count("quick")) == (1, len(chunks))
    assert "helper" in used


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_models_that_train_apart_learn_what_each_would_alone(threads):
    """At a low rate the order of the chunks hardly matters."""

    def train(parameters, step, threads):
        trainer = Processor(threads).trainer(parameters, step, parameters.vocabulary.counts)
        trainer.begin_epoch(EPOCH)
        return trainer.train(0, 1, lambda _: None)

    step = make_step(BOTH, tree_gain=0, negative=2, apart=Apart(window=2, sample=0.01))
    start, alone, together = (random_parameters(step) for _ in range(3))
    skipgram, cbow = (train(alone, part, 1) for part in step.parts)
    found = train(together, step, threads)
    assert found.tokens == skipgram.tokens == cbow.tokens
    assert found.skipgram_predictions == skipgram.skipgram_predictions
    assert 0 < found.cbow_predictions == cbow.cbow_predictions < 0.9 * found.tokens
    for key, matrix in alone.matrices.items():
        off, change = together.matrices[key] - matrix, start.matrices[key] - matrix
        assert np.linalg.norm(off) < 0.25 * np.linalg.norm(change)
