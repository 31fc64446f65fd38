"""No output destroys an input or another output, and none is lost because another failed."""

import os
import subprocess
import sys

import pytest

from ct2vec import OutputError
from ct2vec._errors import option, spelled
from ct2vec._files import check_outputs, write_all


@pytest.fixture(autouse=True)
def vectors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "v.txt").write_text("1 2\nika 1 2\n")
    return tmp_path / "v.txt"


def command(line):
    line = f"'{sys.executable}' -m ct2vec {line}"
    return subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("names", [("o", "o"), ("o", "~/o"), ("o", "./o"), ("v.txt", "hard")])
def test_two_outputs_that_share_a_name(names):
    os.link("v.txt", "hard")
    with pytest.raises(OutputError, match="two outputs share the name"):
        check_outputs([names[0], None, names[1]], [None])


def test_streams_may_be_shared_and_the_rest_is_still_checked():
    with pytest.raises(OutputError, match=r"^v\.txt is both an input and an output"):
        check_outputs([os.devnull, os.devnull, "-", "-", "a", "v.txt"], [os.devnull, "-", "v.txt"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("convert - v.txt < v.txt", "both an input, through standard input, and an output"),
        ("convert v.txt - --format text >> v.txt", "standard output is both an input and"),
        ("convert v.txt - --format projector --metadata o > o", "two outputs share"),
    ],
)
def test_the_file_behind_a_standard_stream_is_protected(vectors, line, cause):
    result = command(line)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
    assert vectors.read_text() == "1 2\nika 1 2\n"


def failing(error):
    def write():
        raise error

    return write


def test_every_output_is_tried_and_the_failures_are_one_line():
    done = []
    with pytest.raises(OutputError) as caught:
        write_all(
            failing(BrokenPipeError()),
            failing(OutputError(f"no room for {option('save_model')}")),
            lambda: done.append("vectors"),
            failing(MemoryError()),
        )
    assert done == ["vectors"]
    assert spelled(caught.value, str.upper) == "no room for SAVE_MODEL; and out of memory"


@pytest.mark.parametrize("error", [BrokenPipeError(), OutputError("full"), ZeroDivisionError()])
def test_a_lone_failure_is_raised_as_it_is(error):
    done = []
    with pytest.raises(type(error)) as caught:
        write_all(failing(error), lambda: done.append("vectors"))
    assert (caught.value, done) == (error, ["vectors"])
