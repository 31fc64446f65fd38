"""Every mode learns, on one thread and on many."""

import numpy as np
import pytest
from gensim.models import Word2Vec
from small_models import CBOW, RATES, SKIPGRAM, make_step, make_workers, random_parameters, zipf_ids
from topic_runs import purity, sentences, train

import ct2vec

TOPICS = "abcdefgh"
PAPER = {"recipe": "paper", "epochs": 2, "ct_epochs": 2}
WORD2VEC = {
    f"sg={sg} hs={hs} negative={negative}": {"sg": sg, "hs": hs, "negative": negative}
    for sg in (0, 1)
    for hs, negative in ((1, 0), (0, 5), (1, 5))
}
WORD2VEC_MORE = {
    "skip-gram with subwords": {"sg": 1, "min_n": 2},
    "cbow with subwords": {"sg": 0, "min_n": 2},
    "cbow with positions": {"sg": 0, "positions": True},
    "cbow of sums": {"sg": 0, "cbow_mean": False},
}
TWO_MODELS = {
    "default": {},
    "default with the exchange": {"ct_epochs": 1},
    "default with subwords": {"min_n": 2},
    "tuned": {"recipe": "tuned"},
    "advantage": PAPER,
    "magnitude": PAPER | {"update": "magnitude"},
    "control": PAPER | {"update": "none"},
    "advantage from random": PAPER | {"epochs": 0, "ct_epochs": 4},
    "magnitude from random": PAPER | {"epochs": 0, "ct_epochs": 4, "update": "magnitude"},
    "default from random": {"epochs": 0, "ct_epochs": 4},
    "full-gradient": PAPER | {"method": "full-gradient"},
}


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("mode", WORD2VEC | WORD2VEC_MORE | TWO_MODELS)
def test_words_of_a_topic_come_together(mode, workers):
    model = train(
        sentences(TOPICS, 3000), workers=workers, **(WORD2VEC | WORD2VEC_MORE | TWO_MODELS)[mode]
    )
    assert purity(model.wv, TOPICS) == 1
    first, *_, last = [epoch for epoch in model.history if epoch.phase == model.history[0].phase]
    assert last.loss < first.loss
    if mode in TWO_MODELS:
        assert purity(model.wv_cb, TOPICS) > 0.95


def test_positions_let_cbow_use_word_order():
    """The words go round a ring, so a context says much only if its order is known."""
    steps = np.random.default_rng(0).integers(1, 3, (4000, 10))
    text = [[f"w{place}" for place in line] for line in (steps.cumsum() % 7).reshape(-1, 10)]
    blind, ordered = (train(text, sg=0, window=3, positions=each) for each in (False, True))
    assert ordered.history[-1].loss < blind.history[-1].loss - 0.1


@pytest.mark.parametrize("sg", [0, 1])
def test_words_that_share_most_of_their_ngrams_still_train(sg):
    text = [[f"product_number_{word}" for word in words] for words in sentences(TOPICS, 3000)]
    vectors = train(text, sg=sg, max_n=6, alpha=0.05, epochs=15, workers=2).wv
    nearest = {word: vectors.most_similar(word, topn=1)[0][0] for word in vectors.index_to_key}
    assert np.mean([word[-2] == near[-2] for word, near in nearest.items()]) > 0.95


def test_untrained_vectors_fail_that_test():
    model = train(sentences(TOPICS, 3000), sg=1, epochs=1, alpha=1e-9)
    assert purity(model.wv, TOPICS) < 0.4


def test_the_loss_is_the_texts_entropy_once_it_is_learnt():
    model = train(sentences(TOPICS, 6000), sg=1, hs=1, negative=0, epochs=8)
    assert model.history[-1].loss == pytest.approx(np.log(10), abs=0.05)


def ring_text(words=300, lines=2500):
    """A line's words are near one another on a ring, so their true similarities are known."""
    random = np.random.default_rng(0)
    places = random.integers(words, size=(lines, 1)) + random.normal(0, 12, (lines, 12))
    return [[f"w{place}" for place in line] for line in places.round().astype(int) % words]


def ring_error(vectors, words=300):
    """The mean distance on the ring from a word to its ten nearest neighbours."""
    gaps = np.array(
        [
            abs(int(near[1:]) - int(word[1:]))
            for word in vectors.index_to_key
            for near, _ in vectors.most_similar(word)
        ]
    )
    return np.minimum(gaps, words - gaps).mean()


@pytest.mark.parametrize("mode", WORD2VEC)
def test_a_small_vocabulary_trains_as_well_as_in_gensim(mode):
    """Shared negatives and simultaneous steps would do the most harm here."""
    settings = WORD2VEC[mode] | {"vector_size": 32, "alpha": 0.025, "workers": 1}
    theirs = ring_error(Word2Vec(ring_text(), **settings).wv)
    assert ring_error(ct2vec.train(ring_text(), **settings).wv) < 1.1 * theirs < 15


@pytest.mark.parametrize("architectures", [SKIPGRAM, CBOW])
def test_merging_is_stable_when_64_threads_really_run_at_once(architectures):
    """Workers that take one batch each in turn are as stale as they would be on 64 cores."""
    step = make_step(architectures)
    pieces = zipf_ids(60, 600_000).reshape(-1, 300)

    def final_loss(threads):
        workers = make_workers(random_parameters(step), step, threads)
        for worker in workers:
            worker.merge()
        totals = [
            workers[turn % threads].train(piece, turn, *RATES.values())
            for turn, piece in enumerate(pieces)
        ]
        _, skipgram, pairs, cbow, centres = np.sum(totals[-200:], axis=0)
        return -(skipgram + cbow) / (pairs + centres)

    assert final_loss(64) == pytest.approx(final_loss(1), rel=0.03)
