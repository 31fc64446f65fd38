"""The whole back end, through the front doors."""

import pickle
import sys
from functools import partial

import backend_checks
import numpy as np
import pytest
from backend_checks import CHECKS, TEXT
from topic_runs import matrices, purity, sentences, text_file, train

import ct2vec
from ct2vec._training.checkpoint import Checkpoint
from ct2vec.cli import _train

on_device = partial(train, device="cuda")
SHORT = sentences(count=400)


class Stop(Exception):
    pass


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_the_suite_of_every_back_end(device, check):
    if check is backend_checks.every_token_is_read_once_and_the_model_learns:
        check = partial(check, methods=["skipgram"])
    check(on_device)


def test_the_command_trains_on_the_gpu_that_it_names(stand_in, tmp_path, capsys):
    text, output = text_file(tmp_path / "text", count=400), tmp_path / "v"
    line = f"-train {text} -output {output} -cbow 0 -size 12 -sample 0 -device cuda:1"
    assert _train.main(line.split()) == 0
    assert "negative sampling); cuda:1, Stand-in\n" in capsys.readouterr().out
    assert purity(ct2vec.load_vectors(output), "abc") == 1
    assert [launch.device for launch in stand_in.launches] == [1] * (1 + 5)  # the check comes first


def test_the_default_is_the_processor(stand_in):
    train(SHORT, sg=1, epochs=1)
    assert not stand_in.launches


def test_gensims_class_trains_again_on_edits_and_keeps_locked_words(device, tmp_path, monkeypatch):
    model = ct2vec.Word2Vec(SHORT, sg=1, vector_size=12, sample=0, device="cuda")
    assert purity(model.wv, "abc") == 1
    model.wv.vectors_lockf = np.ones(len(model.wv), np.float32)
    for word in ("a0", "b0"):  # the second call has the trainer of the first
        model.wv.vectors_lockf[model.wv.get_index(word)] = 0
        model.wv[word] = np.full(12, 0.25)
        before = model.wv["c0"].copy()
        model.train(SHORT, total_examples=len(SHORT), epochs=1)
        assert (model.wv[word] == 0.25).all()
        assert (model.wv["c0"] != before).all()

    model.save(tmp_path / "m")
    monkeypatch.setitem(sys.modules, "cupy", None)
    for elsewhere in (ct2vec.Word2Vec.load(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(elsewhere.wv.vectors, model.wv.vectors)
        elsewhere.device = "cpu"
        assert elsewhere.train(SHORT, total_examples=len(SHORT), epochs=1)[1] == 8 * len(SHORT)


def interrupt(monkeypatch, path, **keywords):
    """Stop a run within its first epoch, and return the keywords that resume it."""

    def save_once(self, model, position):
        save(self, model, position)
        assert 0 < position.fraction < 1
        raise Stop

    save, saving = Checkpoint.save, {"checkpoint": path, "checkpoint_seconds": 0}
    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", save_once)
        with pytest.raises(Stop):
            train(TEXT * 2, **keywords, **saving)
    return saving


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr("ct2vec._backends.cuda.runs._MOST_RUNS_PER_WARP_AND_LAUNCH", 1)


def test_a_resumed_run_is_the_run(stand_in, small_pieces, tmp_path, monkeypatch):
    """On a real GPU the warps race, so no two runs are the same."""
    expected = on_device(TEXT * 2, sg=1, epochs=1)
    saving = interrupt(monkeypatch, tmp_path / "c", sg=1, epochs=1, device="cuda")
    assert matrices(on_device(TEXT * 2, sg=1, epochs=1, **saving)) == matrices(expected)


@pytest.mark.parametrize(("first", "second"), [("cpu", "cuda"), ("cuda", "cpu")])
def test_a_checkpoint_passes_between_devices(
    device, small_pieces, tmp_path, monkeypatch, first, second
):
    saving = interrupt(monkeypatch, tmp_path / "c", sg=1, epochs=1, device=first)
    model = train(TEXT * 2, sg=1, epochs=1, device=second, **saving)
    assert model.history[0].tokens == 2 * 8 * len(TEXT)
    assert purity(model.wv, "abcdef") > 0.9


def test_a_text_is_never_on_the_gpu_whole(stand_in):
    text = np.random.default_rng(0).integers(100, size=(3000, 50))
    stand_in.facts["multiProcessorCount"], stand_in.largest_array = 1, 4 * text.size * 0.6
    model = on_device(text, sg=1, epochs=1, sample=1e-6)
    assert model.history[0].tokens == text.size


def test_a_small_vocabulary_trains_on_a_real_gpu_as_on_the_processor(real_device):
    """The text is long enough to fill a GPU, which so few rows could not bear."""
    random = np.random.default_rng(0)
    text = 20 * random.integers(10, size=(200_000, 1)) + random.zipf(1.5, (200_000, 20)) % 20
    ours, theirs = (train(text, sg=1, epochs=2, device=device) for device in ("cuda", "cpu"))
    assert ours.history[-1].loss == pytest.approx(theirs.history[-1].loss, rel=0.03)
