"""Word2Vec.train: what it learns, its rates and results, and what programs do between calls."""

import logging
import tracemalloc

import gensim
import numpy as np
import pytest
from gensim_texts import MODES, SENTENCES, SMALL, topic_precision, train_more

import ct2vec
from ct2vec._core import train as core


class Hooks(gensim.models.callbacks.CallbackAny2Vec):
    def __init__(self, **hooks):
        vars(self).update(hooks)


def built(kind=ct2vec.Word2Vec, **keywords):
    model = kind(**SMALL | keywords)
    model.build_vocab(SENTENCES)
    return model


@pytest.mark.parametrize(
    "keywords",
    [*MODES, {"cbow_mean": 0}, *({"recipe": r} for r in ("fused", "tuned", "items"))],
    ids=str,
)
def test_every_mode_learns_the_topics(keywords):
    model = ct2vec.Word2Vec(SENTENCES * 2, **SMALL | {"workers": 2} | keywords)
    assert topic_precision(model.wv) > 0.95


@pytest.mark.parametrize("keywords", [*MODES, {"cbow_mean": 0}], ids=str)
def test_the_loss_is_about_gensims(keywords):
    ours, theirs = (
        kind(SENTENCES, **SMALL, **keywords, compute_loss=True).get_latest_training_loss()
        for kind in (ct2vec.Word2Vec, gensim.models.Word2Vec)
    )
    assert ours == pytest.approx(theirs, rel=0.05)


def test_every_way_to_give_the_text_trains_alike(tmp_path):
    (path := tmp_path / "text").write_text("\n".join(map(" ".join, SENTENCES)))
    expected = ct2vec.Word2Vec(SENTENCES, **SMALL).wv.vectors
    for text in (
        iter(SENTENCES),
        gensim.models.word2vec.LineSentence(path),
        ct2vec.read_corpus(path),
    ):
        assert np.array_equal(ct2vec.Word2Vec(text, **SMALL).wv.vectors, expected)
    assert np.array_equal(ct2vec.Word2Vec(corpus_file=path, **SMALL).wv.vectors, expected)
    train_more(model := built(), epochs=5)
    assert np.array_equal(model.wv.vectors, expected)


def test_a_short_text_is_read_as_a_long_one_is(tmp_path):
    text = [["a0", "unknown", "a1"], ["unknown"], ["b0", "b1", "b0"]]
    (path := tmp_path / "text").write_text("\n".join(map(" ".join, text)))
    models = [built() for _ in range(3)]
    assert train_more(models[0], text, epochs=2) == (10, 14)
    assert models[1].train(corpus_file=path, total_words=7, epochs=2) == (10, 14)
    assert models[2].train(map(iter, text), total_examples=3, epochs=2) == (10, 14)
    assert len({model.wv.vectors.tobytes() for model in [*models, built()]}) == 2


def test_the_counts_returned_and_the_attributes_set_are_gensims():
    ours, theirs = built(sample=1e-2), built(gensim.models.Word2Vec, sample=1e-2)
    results = [train_more(m, epochs=3, start_alpha=0.04, end_alpha=0.01) for m in (ours, theirs)]
    assert results[0] == (pytest.approx(results[1][0], rel=0.01), results[1][1])
    for name in ("alpha", "min_alpha", "epochs", "train_count"):
        assert getattr(ours, name) == getattr(theirs, name)


@pytest.mark.parametrize(
    ("text", "total"), [(SENTENCES[:5], 5), (SENTENCES * 9, 5400), (SENTENCES * 9, 20000)]
)
def test_the_rates_are_gensims(text, total):
    def last_rates(model):
        found = []
        note = Hooks(on_epoch_end=lambda model: found.append(model.min_alpha_yet_reached))
        model.train(text, total_examples=total, epochs=3, callbacks=[note])
        return found

    assert last_rates(built()) == pytest.approx(last_rates(built(gensim.models.Word2Vec)), abs=2e-5)


def test_threads_that_read_a_file_lower_the_rate_by_their_own_words(tmp_path):
    (path := tmp_path / "text").write_text("\n".join(map(" ".join, SENTENCES * 30)))
    model = ct2vec.Word2Vec(corpus_file=path, **SMALL | {"workers": 2}, epochs=1, min_alpha=0)
    assert model.min_alpha_yet_reached == pytest.approx(0.025 / 2, rel=0.1)


def test_callbacks_get_the_model_in_gensims_order_and_a_loss_that_grows():
    def follow(model):
        events = []

        def note(name):
            return lambda seen: events.append(
                (name, seen is model, seen.get_latest_training_loss())
            )

        names = ("on_train_begin", "on_epoch_begin", "on_epoch_end", "on_train_end")
        hooks = Hooks(**{name: note(name) for name in names})
        train_more(model, epochs=2, compute_loss=True, callbacks=[hooks])
        return events

    ours, theirs = follow(built(sg=1)), follow(built(gensim.models.Word2Vec, sg=1))
    assert [event[:2] for event in ours] == [event[:2] for event in theirs]
    assert [event[2] for event in ours] == pytest.approx([event[2] for event in theirs], rel=0.05)


def test_the_loss_does_not_stick_where_a_float32_would():
    def inflate(model):
        model.running_training_loss += 2.0**40

    train_more(model := built(), callbacks=[Hooks(on_train_begin=inflate)])
    train_more(plain := built())
    assert model.get_latest_training_loss() - 2**40 == pytest.approx(plain.running_training_loss)


def test_a_callback_may_query_edit_and_change_the_rate():
    seen = []

    def meddle(model):
        seen.append(np.array(model.wv.vectors))
        assert model.wv.most_similar([model.wv["a0"]])[0][1] == pytest.approx(1, abs=1e-5)
        if len(seen) == 2:
            model.wv["a0"] = np.ones(12)
            model.alpha = model.min_alpha = 1e-20

    train_more(model := built(), epochs=3, callbacks=[Hooks(on_epoch_end=meddle)])
    row = model.wv.get_index("a0")
    assert not np.array_equal(seen[0], seen[1])
    assert model.wv["a0"].tolist() == [1] * 12
    assert np.array_equal(np.delete(seen[1], row, 0), np.delete(model.wv.vectors, row, 0))


def test_training_goes_on_after_a_callback_stops_it():
    def stop(model):
        model.build_vocab([["new"]], update=True)

    model = built()
    with pytest.raises(ct2vec.SettingsError, match="while the model trains"):
        train_more(model, callbacks=[Hooks(on_epoch_end=stop)])
    train_more(model, epochs=5)
    assert topic_precision(model.wv) > 0.95


def test_each_call_has_draws_of_its_own():
    first, second = built(), built()
    second.train_count = 1
    for model in (first, second):
        train_more(model)
    assert not np.array_equal(first.wv.vectors, second.wv.vectors)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("keywords", MODES[:3], ids=str)
def test_locked_vectors_stay(keywords, workers, tmp_path):
    given = ct2vec.KeyedVectors(12)
    given.add_vectors(["a0", "other"], np.full((2, 12), 0.1))
    given.save_word2vec_format(tmp_path / "v.txt")
    model = built(**keywords, workers=workers)
    model.wv.intersect_word2vec_format(tmp_path / "v.txt")
    model.build_vocab([["new", "a0"]], update=True)
    for frozen in (["a0"], ["a0", "b0"]):
        model.wv.vectors_lockf[model.wv.get_index(frozen[-1])] = 0
        before = np.array(model.wv.vectors)
        train_more(model, [*SENTENCES * 2, ["new", "a0"]])
        rows = np.flatnonzero((before == model.wv.vectors).all(axis=1))
        assert sorted(model.wv.index_to_key[row] for row in rows) == frozen
    assert np.array_equal(model.wv["a0"], given["a0"])


def test_arrays_that_a_program_assigns_are_trained_on():
    donor, model = ct2vec.Word2Vec(SENTENCES, **SMALL, hs=1), built(hs=1)
    start = model.wv.vectors
    kept = np.array(start)
    model.wv.vectors, model.syn1neg = np.array(donor.wv.vectors, float), donor.syn1neg.copy()
    model.syn1[:] = donor.syn1
    model.train_count = donor.train_count
    for each in (donor, model):
        train_more(each)
    assert np.array_equal(model.wv.vectors, donor.wv.vectors)
    assert np.array_equal(start, kept)
    model.syn1neg = np.full((len(model.wv), 12), np.nan)
    with pytest.raises(ct2vec.SettingsError, match="syn1neg has nan"):
        train_more(model)


def test_outputs_follow_their_words_when_wv_is_changed():
    model = ct2vec.Word2Vec(SENTENCES, **SMALL)
    outputs = dict(zip(model.wv.index_to_key, np.array(model.syn1neg), strict=True))
    model.wv = model.wv.vectors_for_all(["c3", "a1", "b7"], copy_vecattrs=True)
    model.wv["new"] = np.ones(12)
    model.predict_output_word(["new"])
    assert np.array_equal(model.syn1neg, [outputs["c3"], outputs["a1"], outputs["b7"], [0] * 12])


def test_sorting_the_words_keeps_the_tree_and_what_it_has_learnt():
    model = ct2vec.Word2Vec(SENTENCES, **SMALL, hs=1)
    before = model.score(SENTENCES[:3])
    model.wv.set_vecattr("c9", "count", 10**6)
    model.wv.sort_by_descending_frequency()
    assert np.array_equal(model.score(SENTENCES[:3]), before)


def test_settings_that_a_program_assigns_are_used():
    changed, direct = built(), built(sg=1, window=2, negative=2)
    changed.sg, changed.window, changed.negative = 1, 2, 2
    for model in (changed, direct):
        train_more(model)
    assert np.array_equal(changed.wv.vectors, direct.wv.vectors)


@pytest.mark.parametrize("sg", [0, 1])
def test_a_window_longer_than_any_sentence_is_the_whole_sentence(sg):
    whole = ct2vec.Word2Vec(SENTENCES, **SMALL, sg=sg, window=12, shrink_windows=False)
    for window in (13, 10**9):
        model = ct2vec.Word2Vec(SENTENCES, **SMALL, sg=sg, window=window)
        assert np.array_equal(model.wv.vectors, whole.wv.vectors)
        assert model.window == window


def test_each_epoch_trains_on_what_the_iterable_gives_then():
    class Changing:
        passes = 0

        def __iter__(self):
            self.passes += 1
            return iter(SENTENCES[: 100 if self.passes < 3 else 7])

    assert built().train(Changing(), total_examples=100, epochs=4)[1] == 12 * (200 + 14)


def test_a_column_of_lists_trains_as_the_lists_do():
    import polars
    import pyarrow

    expected = ct2vec.Word2Vec(SENTENCES, **SMALL).wv.vectors
    frame = polars.DataFrame({"tokens": SENTENCES})
    for column in (pyarrow.array(SENTENCES), pyarrow.chunked_array([SENTENCES]), frame["tokens"]):
        assert np.array_equal(ct2vec.Word2Vec(column, **SMALL).wv.vectors, expected)


def test_a_subclass_may_make_its_sentences_in_gensims_hook():
    class Walker(ct2vec.Word2Vec):
        def _do_train_job(self, sentences, alpha, inits):
            return super()._do_train_job([SENTENCES[n] for (n,) in sentences], alpha, inits)

    walker, plain = built(Walker, batch_words=50), built()
    assert train_more(walker, [[n] for n in range(600)], epochs=2) == train_more(plain, epochs=2)
    assert np.array_equal(walker.wv.vectors, plain.wv.vectors)


def test_a_recipes_centering_leaves_the_trained_rows_where_they_are():
    model = ct2vec.Word2Vec(SENTENCES, vector_size=12, recipe="tuned", workers=1)
    trained = model._model._parameters.rows("skipgram").copy()
    assert np.abs(model.wv.vectors.mean(axis=0)).max() < 1e-6 < np.abs(trained.mean(axis=0)).max()
    assert np.array_equal(model._synced()._parameters.rows("skipgram"), trained)


@pytest.mark.parametrize("recipe", ["tuned", "fused"])
def test_a_recipe_sets_only_what_was_left_to_it(recipe):
    model = ct2vec.Word2Vec(SENTENCES, vector_size=12, window=5, recipe=recipe, workers=1)
    own = ct2vec.train(SENTENCES, vector_size=12, window=5, recipe=recipe, workers=1).settings
    for name in ("sg", "hs", "negative", "window", "sample", "alpha", "epochs"):
        assert getattr(model, name) == getattr(own, name)
    assert own.fusion or np.abs(model.wv.vectors.mean(axis=0)).max() < 1e-6


@pytest.mark.parametrize("keywords", [{"workers": 2}, {"hs": 1}], ids=str)
def test_a_small_call_allocates_nothing_the_size_of_the_vocabulary(keywords):
    words = 100_000
    model = ct2vec.Word2Vec(**SMALL | keywords)
    model.build_vocab_from_freq({f"w{n}": 1 + words // (1 + n) for n in range(words)})
    model.wv.vectors_lockf = np.ones(words)
    train_more(model, [[f"w{n}" for n in range(9)]])
    tracemalloc.start()
    train_more(model, [["w5", "w77", "w99999"]], start_alpha=0.02, epochs=2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < words


def test_mistaken_calls_change_nothing():
    model = built()
    for keywords, message in [
        ({"epochs": 1}, "total_examples"),
        ({"total_examples": 1}, "epochs"),
        ({"total_examples": 1, "epochs": 2, "start_alpha": -1}, "alpha"),
    ]:
        with pytest.raises(ct2vec.SettingsError, match=message):
            model.train(SENTENCES, **keywords)
    assert (model.alpha, model.epochs, model.train_count) == (0.025, 5, 0)
    with pytest.raises(RuntimeError, match="build_vocab first"):
        train_more(ct2vec.Word2Vec())
    with pytest.warns(ct2vec.InputWarning, match="text is empty"):
        assert train_more(model, [], epochs=2) == (0, 0)
    with pytest.raises(ct2vec.DivergenceError):
        train_more(model, SENTENCES[:50], start_alpha=1e6)


def test_the_run_is_logged(caplog):
    with caplog.at_level(logging.INFO, "ct2vec"):
        ct2vec.Word2Vec(SENTENCES, **SMALL, epochs=2)
    assert "Epoch 2" in caplog.text


def test_the_text_is_trained_in_its_order():
    """Half the true total makes the rate reach its end halfway, so later words do not move."""
    by_topic = sorted(SENTENCES * 9, key=lambda words: words[0][0])
    model = built(min_alpha=0)
    before = {word: np.array(model.wv[word]) for word in ("a0", "d0")}
    model.train(by_topic, total_examples=len(by_topic) // 2, epochs=1)
    assert [np.array_equal(model.wv[word], row) for word, row in before.items()] == [False, True]


def test_a_very_short_run_copies_only_the_top_of_the_tree(monkeypatch):
    copied, make_worker = [], core.Worker

    def worker(plan, skipgram, cbow):
        copied.append(len(cbow.nodes.hot_rows))
        return make_worker(plan, skipgram, cbow)

    monkeypatch.setattr(core, "Worker", worker)
    keywords = SMALL | {"hs": 1, "negative": 0, "sample": 0, "epochs": 1, "workers": 2}
    sentences = [[f"w{word}" for word in range(64)]] * 8000
    ct2vec.Word2Vec(sentences, **keywords)
    in_a_short_run = copied[-1]
    monkeypatch.setattr("ct2vec._gensim.training._FEWEST_FOR_NODE_COPIES", 0)
    ct2vec.Word2Vec(sentences, **keywords)
    assert (in_a_short_run, copied[-1]) == (1, 63)
