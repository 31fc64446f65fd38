"""Settings that go back in, and a run that tells of itself."""

import dataclasses
import gzip
import io
import logging
import sys

import pytest
from topic_runs import METHODS, matrices, sentences, text_file, train

import ct2vec
from ct2vec.cli._train import main

TEXT = sentences(count=200)


@pytest.mark.parametrize("method", METHODS)
def test_a_models_settings_repeat_its_run(method):
    model = train(TEXT, seed=5, **METHODS[method])
    again = ct2vec.train(TEXT, settings=model.settings, workers=1)
    assert (again.settings, matrices(again)) == (model.settings, matrices(model))


def test_keywords_override_the_settings():
    settings = train(TEXT).settings
    changed = ct2vec.train(TEXT, settings=settings, window=2).settings
    assert changed == dataclasses.replace(settings, window=2)
    alone = ct2vec.train(TEXT, settings=settings, method="word2vec").settings
    assert (alone.method, alone.window, alone.ct_epochs) == ("word2vec", settings.window, 0)


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        (ct2vec.Settings(window=0), "window is 0"),
        (ct2vec.Settings(ct_epochs=2), "ct_epochs has no effect"),
        ({"window": 2}, "takes a ct2vec.Settings"),
    ],
)
def test_settings_are_checked(settings, fault):
    with pytest.raises(ct2vec.SettingsError, match=fault):
        ct2vec.train(TEXT, settings=settings)


def test_the_flags_that_follow_from_the_declarations(tmp_path):
    flags = "-ns-exponent -0.5 -min-alpha 0.01 -shrink-windows 0 -cbow 0"
    paths = ["-train", str(text_file(tmp_path / "t")), "-save-model", str(tmp_path / "m")]
    assert main([*paths, *flags.split()]) == 0
    expected = ct2vec.Settings(ns_exponent=-0.5, min_alpha=0.01, shrink_windows=False, sg=True)
    assert ct2vec.load_model(tmp_path / "m").settings == expected


def test_a_run_is_logged_and_prints_nothing(caplog, capsys):
    with caplog.at_level(logging.INFO, "ct2vec"):
        model = train(TEXT, sg=1, epochs=2)
    assert caplog.messages[0].startswith("Method: word2vec (skip-gram")
    assert repr(model.settings) in caplog.messages
    assert [line[:7] for line in caplog.messages[-2:]] == ["Epoch 1", "Epoch 2"]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_is_shown_on_request(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "160")
    train(TEXT, sg=1, epochs=2, progress=True)
    assert "Epoch 2, word2vec" in screen.getvalue()
    assert ("━" in screen.getvalue()) == is_terminal


def test_the_log_is_added_to_and_not_written_again(tmp_path):
    files = set()
    path = tmp_path / "log.gz"
    train(TEXT, sg=1, epochs=3, log=path, callbacks=[lambda *_: files.add(path.stat().st_ino)])
    assert len(files) == 1
    assert len(gzip.decompress(path.read_bytes()).splitlines()) == 3


def test_a_log_that_fails_does_not_end_the_run(tmp_path):
    def spoil(*_):
        if (tmp_path / "log").is_file():
            (tmp_path / "log").unlink()
            (tmp_path / "log").mkdir()

    with pytest.warns(ct2vec.InputWarning, match="the log ends here") as warned:
        model = train(TEXT, sg=1, epochs=3, log=tmp_path / "log", callbacks=[spoil])
    assert (len(model.history), len(warned)) == (3, 1)
