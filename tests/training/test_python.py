"""``ct2vec.train``, as a gensim user meets it."""

import pytest
from gensim.models.callbacks import CallbackAny2Vec
from topic_runs import matrices, sentences, text_file, train

import ct2vec


def test_a_generator_is_read_once_and_gives_what_the_file_gives(tmp_path):
    expected = matrices(train(text_file(tmp_path / "text")))
    assert matrices(train(words for words in sentences())) == expected
    assert matrices(train(None, corpus_file=tmp_path / "text")) == expected
    assert matrices(train(None, sentences=sentences())) == expected


def test_several_files_are_one_text(tmp_path):
    paths = [text_file(tmp_path / topics, topics) for topics in ("ab", "c")]
    assert matrices(train(paths)) == matrices(train(sentences("ab") + sentences("c")))


def test_callbacks_of_both_kinds():
    seen = []

    class Gensim(CallbackAny2Vec):
        def on_epoch_end(self, model):
            seen.append(len(model.wv))

    train(
        sentences(), sg=1, epochs=2, callbacks=[Gensim(), lambda _, each: seen.append(each.epoch)]
    )
    assert seen == [30, 1, 30, 2]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"size": 50}, "use vector_size"),
        ({"null_word": 1}, "null_word"),
        ({"trim_rule": print}, "trim_rule"),
        ({"windw": 3}, "did you mean window"),
        ({"window": 2.5}, "whole number"),
        ({"workers": 0}, "workers is 0"),
        ({"callbacks": print}, "brackets"),
        ({"sentences": [["a"]]}, "give the text once"),
    ],
)
def test_a_keyword_is_refused_by_name(keywords, message):
    with pytest.raises(ct2vec.SettingsError, match=message):
        train(sentences(), **keywords)


def test_a_string_meant_as_a_sentence():
    with pytest.raises(ct2vec.Error, match="a plain string"):
        ct2vec.train(["a plain string"])


def test_one_model_has_no_second_vectors():
    with pytest.raises(ct2vec.SettingsError, match="no CBOW vectors"):
        _ = train(sentences(), sg=1).wv_cb


def test_gensims_attributes_say_what_to_use():
    model = train(sentences(count=50))
    for owner, name, advice in (
        (model, "build_vocab", "init_model=model"),
        (model, "vector_size", "model.settings.vector_size"),
        (model.wv, "vocab", "key_to_index"),
    ):
        with pytest.raises(AttributeError, match=advice):
            getattr(owner, name)
    with pytest.raises(ct2vec.SettingsError, match=r"model\.wv"):
        ct2vec.combine_vectors([model, model])


def test_a_text_that_subsampling_wipes_out_is_warned_of():
    with pytest.warns(ct2vec.InputWarning, match="nothing was learnt; set sample to 0"):
        train([["a", "b"], ["b", "c"]], sample=1e-9)
