"""Work is not lost with a standard stream, and a result is never dropped in silence."""

import os
import subprocess
import sys

import pytest

import ct2vec

TRAIN = f"'{sys.executable}' -m ct2vec.cli._train -train in.txt -cbow 0 -size 4 -iter 1 -sample 0"
COMMAND = f"'{sys.executable}' -m ct2vec"


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("ika tako ebi\n" * 50)
    (tmp_path / "odd.txt").write_text("ika 1 2\nika 3 4\n")

    def run(line, stdout=subprocess.PIPE):
        options = {"stderr": subprocess.PIPE, "text": True, "timeout": 60}
        return subprocess.run(line, shell=True, stdout=stdout, **options)

    return run


@pytest.mark.parametrize("closed", [">&-", "<&- >&- 2>&-", "2>&1"])
def test_training_goes_on_when_nobody_reads_its_messages(shell, closed):
    reader, writer = os.pipe()
    os.close(reader)
    done = shell(f"{TRAIN} -output v.txt {closed}", writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")
    assert ct2vec.load_vectors("v.txt").vectors.shape == (4, 4)


@pytest.mark.parametrize(
    "line",
    [f"{TRAIN} -output - >&-", f"{COMMAND} info - <&-", f"{COMMAND} neighbors in.txt <&-"],
    ids=range(3),
)
def test_a_closed_stream_that_is_needed_is_one_line(shell, line):
    done = shell(line)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "it is closed" in done.stderr


def test_without_standard_error_no_message_lands_among_the_vectors(shell):
    assert shell(f"{COMMAND} convert odd.txt - --format glove 2>&-").stdout == "ika 1.0 2.0\n"
