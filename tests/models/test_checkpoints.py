from dataclasses import replace

import pytest
from topic_runs import METHODS, matrices, sentences, train

import ct2vec
from ct2vec._training.checkpoint import Checkpoint

TEXT = sentences(count=4000)


class Killed(BaseException):
    pass


def killed_after_each_save(monkeypatch, **keywords):
    """The finished model, and the positions at which its runs were ended."""
    save, positions = Checkpoint.save, []

    def save_and_die(self, model, position):
        save(self, model, position)
        positions.append(position.epochs + position.fraction)
        raise Killed

    monkeypatch.setattr(Checkpoint, "save", save_and_die)
    while True:
        try:
            return train(TEXT, checkpoint_seconds=0, **keywords), positions
        except Killed:
            assert len(positions) == len(set(positions))


@pytest.mark.parametrize("method", METHODS)
def test_a_resumed_run_ends_with_the_same_bytes(tmp_path, monkeypatch, method):
    unbroken = train(TEXT, **METHODS[method])
    resumed, positions = killed_after_each_save(
        monkeypatch, checkpoint=tmp_path / "c", log=tmp_path / "log", **METHODS[method]
    )
    assert any(position % 1 for position in positions)
    assert matrices(resumed) == matrices(unbroken)
    assert resumed.wv.vectors.tobytes() == unbroken.wv.vectors.tobytes()
    timeless = [[replace(e, seconds=0) for e in model.history] for model in (resumed, unbroken)]
    assert timeless[0] == timeless[1]
    assert len((tmp_path / "log").read_text().splitlines()) == len(unbroken.history)


def test_a_continued_model_resumes_too(tmp_path, monkeypatch):
    keywords = {"init_model": train(sentences("cd")), **METHODS["default"]}
    unbroken = train(TEXT, **keywords)
    resumed, _ = killed_after_each_save(monkeypatch, checkpoint=tmp_path / "c", **keywords)
    assert matrices(resumed) == matrices(unbroken)
    assert resumed.wv.vectors.tobytes() == unbroken.wv.vectors.tobytes()


def test_other_threads_may_finish_the_run_and_no_token_is_trained_twice(tmp_path, monkeypatch):
    def save_and_die(*arguments, save=Checkpoint.save):
        save(*arguments)
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", save_and_die)
        with pytest.raises(Killed):
            train(TEXT, checkpoint=tmp_path / "c", checkpoint_seconds=0)
    model = train(TEXT, checkpoint=tmp_path / "c", workers=3)
    assert {epoch.tokens for epoch in model.history} == {8 * len(TEXT)}


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"window": 3}, "made with window 5, not 3"),
        ({"seed": 2}, "made with seed 1, not 2"),
        ({"corpus": TEXT[:99]}, "another corpus"),
        ({"corpus": [TEXT[0], *TEXT[1:100]][:-2] + TEXT[99:97:-1]}, "another corpus"),
        ({"init_model": train(TEXT[:100], sg=1)}, "another starting model"),
    ],
)
def test_another_run_is_refused_by_name(tmp_path, change, fault):
    keywords = {"corpus": TEXT[:100], "sg": 1, "checkpoint": tmp_path / "c"}
    train(**keywords)
    before = (tmp_path / "c").read_bytes()
    with pytest.raises(ct2vec.InputError, match=fault):
        train(**keywords | change)
    assert (tmp_path / "c").read_bytes() == before


def test_a_file_that_is_no_checkpoint_is_never_overwritten(tmp_path):
    (tmp_path / "notes").write_text("my notes")
    train(TEXT[:9]).save(tmp_path / "model")
    for name, fault in (("notes", "not a model"), ("model", "a finished model")):
        with pytest.raises(ct2vec.InputError, match=fault):
            train(TEXT[:9], checkpoint=tmp_path / name)
    assert (tmp_path / "notes").read_text() == "my notes"
