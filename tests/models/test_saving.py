import numpy as np
import pytest
import safetensors.numpy
from forged_models import FIXTURE, mutate, opens, rewritten
from topic_runs import METHODS, matrices, sentences, train

import ct2vec
from ct2vec._storage.tensors import json_tensor
from ct2vec.cli._main import main


@pytest.mark.parametrize("method", METHODS)
def test_a_model_comes_back_whole(tmp_path, method):
    model = train(sentences(count=100), **METHODS[method])
    model.save(tmp_path / "m")
    loaded = ct2vec.load_model(tmp_path / "m")
    assert loaded.settings == model.settings
    assert matrices(loaded) == matrices(model)
    assert [epoch.loss for epoch in loaded.history] == [epoch.loss for epoch in model.history]
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "m").read_bytes()

    queried = ct2vec.load_vectors(tmp_path / "m")
    assert queried.index_to_key == model.wv.index_to_key
    assert np.array_equal(queried.vectors, model.wv.vectors)
    assert np.array_equal(safetensors.numpy.load_file(tmp_path / "m")["vectors"], queried.vectors)


def test_version_1_still_opens_and_trains(capsys):
    model = ct2vec.load_model(FIXTURE)
    assert model.wv.index_to_key == ["ika", "tako", "海老"]
    assert [model.wv.get_vecattr(row, "count") for row in range(3)] == [3, 2, 1]
    assert (model.settings.method, model.settings.window) == ("ct", 2)
    assert model._parameters.rows("cbow", "nodes").tolist() == [[0.25, 0.5], [0.75, 1]]
    assert model._parameters.tree.children.tolist() == [[1, ~0], [~2, ~1]]
    assert len(ct2vec.train([["ika", "kani"]], init_model=FIXTURE, sample=0, workers=1).wv) == 4
    assert main(["neighbors", str(FIXTURE), "ika"]) == 0
    assert "tako" in capsys.readouterr().out


def test_version_2_still_opens_and_trains(tmp_path):
    """It is fused, and has subwords, position weights and a rule for splitting text."""
    model = ct2vec.load_model(FIXTURE.with_name("version-2.ct2vec"))
    assert model.wv.index_to_key == ["ika", "ikas", "tako", "海", "老"]
    assert (model.settings.recipe, model.settings.max_n) == ("fused", 3)
    assert model._parameters.rows("cbow", "positions").shape == (4, 2)
    assert model.wv["ika"] == pytest.approx([0.0987807, -0.0369699], abs=1e-6)
    assert model.wv["takos"] == pytest.approx([-0.0069786, 0.0560169], abs=1e-5)
    assert np.allclose(model.wv.embed(["IKA!"]), model.wv.embed(["ika"]))
    (tmp_path / "text").write_text("Ika, kani!")
    continued = ct2vec.train(tmp_path / "text", init_model=model, workers=1)
    assert continued.wv.index_to_key[5:] == ["kani"]
    assert np.array_equal(continued.wv["tako"], model.wv["tako"])


def test_settings_that_the_writer_lacked_or_added_do_no_harm(tmp_path):
    settings = json_tensor({"vector_size": 2, "sg": True, "from_the_future": 1})
    path = rewritten(tmp_path / "m", lambda _, tensors: tensors.update(settings=settings))
    assert ct2vec.load_model(path).settings == ct2vec.Settings(vector_size=2, sg=True)


def test_other_files_are_told_apart(tmp_path):
    vectors = ct2vec.load_model(FIXTURE).wv
    vectors.save(tmp_path / "native")
    vectors.save_word2vec_format(tmp_path / "text")
    for name in ("native", "text"):
        with pytest.raises(ct2vec.InputError, match=r"not a model .* init_vectors"):
            ct2vec.load_model(tmp_path / name)
    with pytest.raises(ct2vec.InputError, match=r"version '9'.*upgrade"):
        ct2vec.load_model(rewritten(tmp_path / "m", lambda found, _: found.update(version="9")))


def test_a_changed_or_missing_byte_is_noticed(tmp_path):
    whole = FIXTURE.read_bytes()
    random = np.random.default_rng(0)
    for at in range(0, len(whole), 3):
        changed = whole[:at] + bytes([whole[at] ^ 1 << random.integers(8)]) + whole[at + 1 :]
        for content in (changed, whole[:at]):
            (tmp_path / "m").write_bytes(content)
            with pytest.raises(ct2vec.InputError):
                ct2vec.load_model(tmp_path / "m")


def test_a_forged_model_is_refused_or_trains(tmp_path):
    """Under the sanitizers, this also shows that native code stays within its buffers."""
    opened = 0
    for seed in range(400):
        random = np.random.default_rng(seed)
        path = rewritten(tmp_path / "m", lambda *parts: mutate(random, *parts))  # noqa: B023
        opened += opens(path)
    assert 30 < opened < 300


@pytest.mark.parametrize("key", ["ids", "counts"])
def test_an_encoded_text_that_its_counts_do_not_fit_is_refused(tmp_path, key):
    ct2vec.read_corpus([["a", "b", "a"]]).save(path := tmp_path / "c")
    rewritten(path, lambda _, tensors: tensors[key].put(1, 7), path, "ct2vec-corpus")
    with pytest.raises(ct2vec.InputError, match="damaged"):
        ct2vec.read_corpus(path)


@pytest.mark.parametrize("name", ["delimiter", "threshold", "corpus_word_count"])
def test_phrases_that_could_not_be_joined_are_refused(tmp_path, name):
    setattr(phrases := ct2vec.Phrases([["a", "b"]]), name, [])
    phrases.save(tmp_path / "p")
    with pytest.raises(ct2vec.InputError, match="damaged"):
        ct2vec.Phrases.load(tmp_path / "p")
