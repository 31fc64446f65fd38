"""``ct2vec classify`` keeps every row as it was, and adds the label and its probability."""

import csv
import datetime
import gzip
import io
import json
import shlex
import sys
import tracemalloc
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from classifier_files import made_up_classifier

import ct2vec
from ct2vec.cli import _main

# The probabilities of "guitar", "paris" and "film", as they are written.
SURE, LIKELY = "0.999887", "0.952584"
FRAME = pd.DataFrame({"id": ["007", "b", "c"], "text": ["guitar", 'to\n"paris",', "film é"]})
WRITERS = {
    "csv": lambda name: FRAME.to_csv(name, index=False),
    "tsv": lambda name: FRAME.to_csv(name, index=False, sep="\t"),
    "jsonl.gz": lambda name: FRAME.to_json(name, orient="records", lines=True),
    "parquet": FRAME.to_parquet,
}
READERS = {
    "csv.gz": lambda name: pd.read_csv(name, dtype={"id": str}),
    "tsv": lambda name: pd.read_csv(name, dtype={"id": str}, sep="\t"),
    "jsonl.xz": lambda name: pd.read_json(name, lines=True, dtype={"id": str}),
    "parquet": pd.read_parquet,
}


@pytest.fixture
def classify(capfd):
    """Runs the command, and gives its output, or for a failure its message."""

    def run(line, status=0, model="topics.bin"):
        assert _main.main(["classify", model, *shlex.split(line)]) == status
        printed, run.messages = capfd.readouterr()
        assert not status or run.messages.count("\n") == 1
        return run.messages if status else printed

    return run


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("ct2vec._classifying.tables.reading._BATCH_ROWS", 2)
    monkeypatch.setattr("ct2vec._classifying.tables.parquet_writing._ROW_GROUP_BATCHES", 1)


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("target", READERS)
@pytest.mark.parametrize("source", WRITERS)
def test_each_format_becomes_each_format(classify, classifier, source, target):
    WRITERS[source](f"in.{source}")
    classify(f"in.{source} --column text -o out.{target} --threads 3", model="m.bin")
    found, (labels, probabilities) = (
        READERS[target](f"out.{target}"),
        classifier.predict(FRAME.text),
    )
    assert list(found) == ["id", "text", "label", "probability"]
    assert found[["id", "text"]].to_numpy().tolist() == FRAME.to_numpy().tolist()
    assert found.label.astype(str).tolist() == labels[:, 0].tolist()
    assert found.probability.tolist() == pytest.approx(probabilities[:, 0], 1e-5)
    assert classify.messages == "Labelled 3 rows.\n"


@pytest.mark.parametrize(
    ("name", "options", "content", "expected"),
    [
        (
            "t.txt",
            "",
            "\ufeffguitar\r\n\n a\tparis ",
            f"guitar\tmusic\t{SURE}\r\n\ttravel\t0.50001\n a\tparis \ttravel\t{SURE}\n",
        ),
        (
            "t.jsonl",
            "--column text",
            '{"n":1.10, "big":1e999,"text":"film \\u00e9"} \n\n{ }\n{"text": ["paris"], "o": {}}',
            '{"n":1.10, "big":1e999,"text":"film \\u00e9", '
            f'"label": "music", "probability": {LIKELY}}}\n'
            '{"label": null, "probability": null}\n'
            f'{{"text": ["paris"], "o": {{}}, "label": "travel", "probability": {SURE}}}\n',
        ),
        (
            "t.csv",
            "--column text",
            "My title\r\n\r\nx;x;text\r\n;;\r\n"
            ' 1,5 ;"2";"a\r\n\r\nfilm\n"\r\n\r\n;;\r\n;;paris;;\r\n',
            "My title\r\n\r\nx;x;text;label;probability\r\n;;;;\r\n"
            f' 1,5 ;"2";"a\r\n\r\nfilm\n";music;{LIKELY}\r\n;;;;\r\n;;paris;travel;{SURE}\r\n',
        ),
        (
            "t.tsv",
            "--column 2",
            'a\t"so guitar\nb\tparis\n',
            f'a\t"so guitar\tmusic\t{SURE}\nb\tparis\ttravel\t{SURE}\n',
        ),
        (
            "t.csv",
            "--column text --label-column 'a,b'",
            'text\n""\nfilm\n',
            f'text,"a,b",probability\n"",,\nfilm,music,{LIKELY}\n',
        ),
        ("t.csv", "--column text", "id,text\n", "id,text,label,probability\n"),
        ("t.csv", "--column text", "", ""),
    ],
    ids=lambda value: value[:12],
)
def test_a_row_stays_as_it_was_written(classify, name, options, content, expected):
    Path(name).write_bytes(content.encode())
    classify(f"{name} {options} --output out-{name}")
    assert Path(f"out-{name}").read_bytes().decode() == expected


def test_parquet_keeps_its_types_and_a_row_without_a_text(classify):
    columns = {
        "text": pa.array(["film", None]).dictionary_encode(),
        "when": pa.array([datetime.date(2020, 1, 2), None]),
        "small": pa.array([1, 2], "int8"),
    }
    pq.write_table(table := pa.table(columns), "t.parquet")
    classify("t.parquet --column text -o out.parquet")
    assert "1 of 2 rows got no label" in classify.messages
    found = pq.read_table("out.parquet")
    assert found.select(range(3)).equals(table)
    assert [found[n].to_pylist()[1] for n in (3, 4)] == [None, None]
    assert json.loads(classify("t.parquet --column text").split("\n")[0])["when"] == "2020-01-02"
    pq.write_table(table[:0], "t.parquet")
    classify("t.parquet --column text -o out.parquet")
    assert pq.read_table("out.parquet").schema == found.schema


@pytest.mark.parametrize(
    ("rules", "kept"),
    [
        ("--keep music", "guitar film"),
        ("--keep music:0.99", "guitar"),
        ("--keep __label__travel:0.04", "paris film"),
        ("--keep music:0.99 --keep travel", "guitar paris"),
        ("--keep music:1", ""),
    ],
)
def test_keep(classify, rules, kept):
    Path("t.txt").write_text("guitar\nparis\nfilm\n")
    assert classify(f"t.txt {rules}").split()[::3] == kept.split()
    assert classify.messages == f"Labelled 3 rows, and kept {len(kept.split())}.\n"
    classify(f"t.txt {rules} -o out.parquet --quiet")
    assert (pq.read_table("out.parquet")["text"].to_pylist(), classify.messages) == (
        kept.split(),
        "",
    )


@pytest.mark.parametrize("loss", ["ova", "hs", "softmax"])
def test_keep_finds_a_label_however_far_down_it_is(classify, loss):
    content, words, _ = made_up_classifier(loss=loss, labels=20, dim=8, prefix="__label__")
    Path("c.bin").write_bytes(content)
    Path("t.txt").write_text("\n".join(texts := [word for word in words if word.isalnum()]))
    labels, probabilities = ct2vec.load_classifier("c.bin").predict(texts, -1)
    least = 0.6 if loss == "ova" else 0.01
    expected = [
        text for text, p in zip(texts, probabilities[labels == "2"], strict=True) if p >= least
    ]
    assert 0 < len(expected) < len(texts)
    assert classify(f"t.txt --keep 2:{least}", model="c.bin").split()[::3] == expected


def test_several_files_and_standard_input(classify, monkeypatch):
    Path("d").mkdir()
    for name, text in ("1", "id,text\n1,film"), ("2", ""), ("3", "id,text\n2,paris\n"):
        Path(f"d/{name}.csv").write_text(text)
    rows = list(csv.reader(io.StringIO(classify("d --column text"))))
    assert [row[2] for row in rows] == ["label", "music", "travel"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "paris"}\n')))
    assert json.loads(classify("- --column text"))["label"] == "travel"


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize(
    ("last", "line", "status", "cause"),
    [
        ('{"text": "cut', "t.jsonl --column text", 1, "line 6: not a whole JSON object"),
        ('{"text": 7}', "t.jsonl --column text", 1, "line 6: the cell is"),
        ('{"text": "a", "label": 1}', "t.jsonl --column text", 1, "--label-column"),
        ('{"text": "a", "new": 1}', "t.jsonl --column text -o old.csv", 1, "key 'new'"),
        ('{"text": "a", "n": "x"}', "t.jsonl --column text -o old.parquet", 1, "not fit Parquet"),
        ("", "t.jsonl --column body", 1, "no column 'body'"),
        ("", "t.jsonl", 1, "choose one with --column"),
        ("", "t.jsonl t.csv --column text", 1, "another format"),
        ("", "t.jsonl missing --column text", 1, "cannot read missing"),
        ("", "t.jsonl --column text -o t.jsonl", 1, "both an input and an output"),
        ("", "t.jsonl --column text --keep musik", 2, "are music, travel"),
        ("", "t.jsonl --column text --keep music:65", 2, "from 0 to 1"),
        ("", "t.jsonl --column text --probability-column label", 2, "the same"),
    ],
)
def test_a_failed_run_says_why_and_leaves_the_old_output(classify, last, line, status, cause):
    Path("t.jsonl").write_text('{"text": "film", "n": 1}\n' * 5 + last)
    Path("t.csv").write_text("text\nfilm\n")
    for name in "old.jsonl", "old.csv", "old.parquet":
        Path(name).write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in classify(f"-o old.jsonl {line}", status)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_memory_does_not_follow_the_file(classify, monkeypatch):
    monkeypatch.setattr("ct2vec._classifying.tables.reading._BATCH_SIZE", 50_000)
    lines = [json.dumps({"id": n, "text": "film " * 2000}) + "\n" for n in range(600)]
    Path("t.jsonl").write_text("".join(lines))
    tracemalloc.start()
    classify("t.jsonl --column text -o out.jsonl.gz --threads 2")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < Path("t.jsonl").stat().st_size / 3
    with gzip.open("out.jsonl.gz") as file:
        assert [json.loads(line)["id"] for line in file] == list(range(600))


def test_progress_is_shown(classify, monkeypatch):
    monkeypatch.setattr("ct2vec._training.progress._SECONDS_BETWEEN_LINES", 0)
    Path("t.txt.gz").write_bytes(gzip.compress(b"film\nparis\n"))
    classify("t.txt.gz --keep music")
    assert classify.messages.startswith("0 rows, 0 kept\n100%  2 rows, 1 kept\n")
