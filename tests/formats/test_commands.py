import json
import subprocess
import sys
from pathlib import Path

import pytest

from ct2vec._vectors.formats import read_vectors
from ct2vec.cli._main import main

TEXT = b"2 2\nika 3.0 4.0\ntako 0.1 -1e-07\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_vectors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("v.txt").write_bytes(TEXT)


def test_convert_through_every_layout_and_back():
    steps = {"a.bin.gz": "binary", "b.ctv": "native", "c --format glove": "glove", "d.vec": "text"}
    source = "v.txt"
    for step, layout in steps.items():
        assert main(["convert", source, *step.split()]) == 0
        source = step.split()[0]
        assert read_vectors(source).layout == layout
    assert Path(source).read_bytes() == TEXT


def test_convert_keeps_counts():
    source = Path(__file__).with_name("version-1.ctv")
    assert main(["convert", str(source), "a.ctv", "--limit", "2"]) == 0
    assert read_vectors("a.ctv").counts.tolist() == [3_000_000_000, 3]


def test_convert_for_the_projector():
    assert main(["convert", "v.txt", "p.tsv"]) == 0
    assert Path("p.tsv").read_text() == "3.0\t4.0\n0.1\t-1e-07\n"
    assert Path("p.metadata.tsv").read_text() == "ika\ntako\n"


def test_convert_between_pipes(monkeypatch):
    monkeypatch.undo()
    content = TEXT
    for layout in "native", "text":
        command = [sys.executable, "-m", "ct2vec", "convert", "-", "-", "--format", layout]
        content = subprocess.run(command, input=content, capture_output=True, check=True).stdout
    assert content == TEXT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("v.txt out", "add --format"),
        ("v.txt v.txt", "both an input and an output"),
        ("missing.txt nodir/v.bin", "no folder"),
        ("missing.txt v.bin", "cannot read missing.txt"),
        ("v.txt p.tsv --metadata v.txt", "both an input and an output"),
        ("v.txt - --format projector", "--metadata"),
        ("v.txt v.bin --metadata m.tsv", "is for --format projector"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(capsys, arguments, message):
    assert main(["convert", *arguments.split()]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"v.txt": TEXT}


def test_info(capsys):
    assert main(["info", "v.txt"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "file         v.txt",
        "bytes        32",
        "format       text",
        "words        2",
        "dimensions   2",
        "lengths      min 0.1, median 2.55, max 5",
        "first words  ika tako",
        "odd          nothing",
    ]


def test_info_lists_each_warning_once(capsys):
    Path("odd").write_bytes(b"ika 3 4\nika 1 2\nsea cow 0 0\n\x1b[2Jab\xe8 nan 1\n")
    assert main(["info", "odd", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["format"], facts["words"], facts["lengths"]["max"]) == ("glove", 3, 5)
    kinds = ["nan or inf", "not utf-8", "repeats", "zeros", "a space"]
    assert all(kind in note for kind, note in zip(kinds, facts["oddities"], strict=True))
    assert main(["info", "odd"]) == 0
    assert "\x1b" not in capsys.readouterr().out


def test_info_on_a_file_of_no_words(capsys):
    Path("none").write_bytes(b"0 5\n")
    assert main(["info", "none"]) == 0
    assert "words        0\ndimensions   5" in capsys.readouterr().out
