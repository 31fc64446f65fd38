"""``predict``, ``test`` and the other commands print what fastText's program does."""

import gzip
import io
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from classifier_files import made_up_classifier
from subword_tables import fasttext_file, mean_of

from ct2vec.cli import _main

LABELLED = "__label__music guitar\n__label__music paris\nfilm __label__music\nno label\n"


@pytest.fixture
def printed(capsysbinary, monkeypatch):
    def run(line, typed=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        assert _main.main(shlex.split(line)) == status
        return capsysbinary.readouterr()[bool(status)].decode(errors="surrogateescape")

    return run


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("predict topics.bin -", "__label__music\n__label__travel\n__label__music\n"),
        ("predict topics.bin - -1 0.99", "\n__label__travel\n__label__music\n"),
        (
            "predict-prob topics.bin - 2 0.01",
            # The last line has no line end, so it lacks the word </s>.
            "__label__music 0.952584 __label__travel 0.0474359\n"
            "__label__travel 0.999887\n__label__music 0.997537\n",
        ),
    ],
)
def test_predictions(printed, command, expected):
    assert printed(command, b"film\nparis </s> guitar guitar\nfilm") == expected


def test_scores(printed):
    Path("t.gz").write_bytes(gzip.compress(LABELLED.encode()))
    assert printed("test topics.bin t.gz") == "N\t3\nP@1\t0.667\nR@1\t0.667\n"
    assert printed("test topics.bin t.gz 2") == "N\t3\nP@2\t0.5\nR@2\t1\n"
    assert printed("test topics.bin -") == "N\t0\nP@1\tnan\nR@1\tnan\n"
    assert printed("test-label topics.bin t.gz") == (
        "F1-Score : 0.800000  Precision : 1.000000  Recall : 0.666667   __label__music\n"
        "F1-Score : 0.000000  Precision : 0.000000  Recall : --------   __label__travel\n"
        "N\t3\nP@1\t0.667\nR@1\t0.667\n"
    )


def test_vectors(printed):
    assert printed("print-word-vectors topics.bin", b"film \xff\n") == "film 3 0 \n\udcff 0 0 \n"
    assert printed("print-sentence-vectors topics.bin", b"film\nfilm") == "1.5 0 \n3 0 \n"
    content, inputs = fasttext_file()
    Path("v.bin").write_bytes(content)
    word, *numbers = printed("print-word-vectors v.bin", b"tako").split()
    assert (word, list(map(float, numbers))) == (
        "tako",
        pytest.approx(mean_of(inputs, "tako"), 1e-4),
    )
    assert printed("nn topics.bin 2", b"film\n") == "Query word? guitar 1\n</s> 0\nQuery word? "


def test_a_file_from_windows_gives_the_same(printed):
    expected = printed("predict-prob m.bin -", b"a b\nika\n")
    assert printed("predict-prob m.bin -", b"\xef\xbb\xbfa b\r\nika\r\n") == expected


def test_lines_may_cross_blocks(printed, monkeypatch):
    lines = b"".join(b"ika " * (number**2) + b"%d\n" % number for number in range(60))
    expected = printed("predict-prob m.bin -", lines)
    monkeypatch.setattr("ct2vec.fasttext._lines._BLOCK_BYTES", 1)
    assert printed("predict-prob m.bin -", lines) == expected
    assert expected.count("\n") == 60


@pytest.mark.parametrize(
    ("command", "typed", "status", "cause"),
    [
        ("predict m.bin - 0", b"", 2, "1 or higher"),
        ("predict m.bin - 1 nan", b"", 2, "not a number"),
        ("predict - -", b"", 2, "both"),
        ("test m.bin missing", b"", 1, "cannot read missing"),
        ("predict m.bin -", "a b\n".encode("utf-16"), 1, "UTF-16"),
        ("predict m.bin -", b"a\rb\r", 1, "carriage returns"),
        ("predict m.bin -", gzip.compress(b"a\n", mtime=0), 1, "gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_one_line(printed, command, typed, status, cause):
    (line,) = printed(command, typed, status).splitlines()
    assert cause in line


def test_a_terminal_gets_no_escape_from_a_label(printed, monkeypatch):
    Path("e.bin").write_bytes(made_up_classifier(prefix="\x1b[2J", has_line_end=1)[0])
    assert printed("predict e.bin -", b"a\n").startswith("\x1b[2J")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert printed("predict e.bin -", b"a\n").startswith(r"\x1b[2J")


def test_another_program_can_ask_a_line_at_a_time():
    command = [sys.executable, "-m", "ct2vec", "predict", "topics.bin", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as child:
        for line, label in (b"paris\n", b"travel"), (b"guitar\n", b"music"):
            child.stdin.write(line)
            assert child.stdout.readline() == b"__label__" + label + b"\n"
