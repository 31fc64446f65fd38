"""A path means the same wherever training takes one, and no output destroys other work."""

import os
import resource
import subprocess

import pytest
from topic_runs import TRAIN, command, matrices, text_file, train

import ct2vec

FLAGS = ["-size", 12, "-threads", 1, "-sample", 0]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    text_file(tmp_path / "text", count=100)
    return tmp_path


@pytest.mark.parametrize("prefix", ["~/", "file://{home}/"])
def test_every_path_is_resolved(home, prefix):
    at = prefix.format(home=home)
    keywords = {"checkpoint": f"{at}c", "log": f"{at}log", "scratch_dir": at}
    first = train(f"{at}text", save_vocab=f"{at}words", **keywords)
    epochs = []
    again = train(f"{at}text", callbacks=[lambda *_: epochs.append(1)], **keywords)
    assert (matrices(again), epochs) == (matrices(first), [])
    first.save(f"{at}m")
    ct2vec.read_corpus(f"{at}text").save(f"{at}text.ctc")
    train(f"{at}text.ctc", init_model=f"{at}m", read_vocab=f"{at}words")
    train([f"{at}text"], init_vectors=f"{at}m")
    assert ct2vec.load_model(f"{at}m").settings == first.settings
    assert sorted(os.listdir()) == ["c", "log", "m", "text", "text.ctc", "words"]

    (home / "notes").write_text("my notes")
    with pytest.raises(ct2vec.InputError, match="cannot be resumed"):
        train("text", checkpoint=f"{at}notes")
    with pytest.raises(ct2vec.OutputError, match="both an input and an output"):
        train("text", log=f"{at}text")
    assert (home / "notes").read_text() == "my notes"


def test_outputs_stay_where_they_were_named_when_the_working_folder_changes(home):
    (other := home / "other").mkdir()
    (other / "c").write_text("my notes")
    model = train(
        "text", epochs=3, checkpoint="c", log="log", callbacks=[lambda *_: os.chdir(other)]
    )
    assert (os.listdir(other), (other / "c").read_text()) == (["c"], "my notes")
    assert len((home / "log").read_text().splitlines()) == 3
    assert matrices(ct2vec.load_model(home / "c")) == matrices(model)


def test_the_file_behind_standard_input_is_not_replaced(home):
    before = (home / "text").read_bytes()
    with open("text") as text:
        done = command("-train", "-", "-output", "text", stdin=text)
    assert "standard input" in done.stderr
    assert (done.returncode, (home / "text").read_bytes()) == (1, before)


def test_two_outputs_of_one_name_are_called_that():
    assert "two outputs share" in command("-train", "text", "-log", "o", "-output", "o").stderr


def test_a_model_that_does_not_fit_leaves_the_vectors():
    done = command(
        *("-train", "text", "-output", "v", "-binary", 1, "-save-model", "m", *FLAGS),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot write m" in done.stderr
    assert len(ct2vec.load_vectors("v")) == 31


def test_training_goes_on_without_standard_output():
    done = command("-train", "text", "-output", "v", *FLAGS, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, "")
    assert len(ct2vec.load_vectors("v")) == 31


def test_training_goes_on_when_its_reader_has_gone():
    reading, writing = os.pipe()
    os.close(reading)
    line = [*TRAIN, "-train", "text", "-output", "v", *map(str, FLAGS)]
    done = subprocess.run(line, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert not done.stderr
    assert len(ct2vec.load_vectors("v")) == 31
