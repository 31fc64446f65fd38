"""``Classifier.predict`` gives one answer for a text, whatever holds it or came before it."""

import gzip
import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from classifier_files import made_up_classifier, odd_text
from numpy.testing import assert_array_equal

import ct2vec

TEXTS = ["the ika", "über naïve", "привет 漢字", "😀 a", "b"]
FRAME = {"id": range(5), "text": TEXTS}


def saved(name, write):
    write(name)
    return name


def lines(name="t.txt", end="\n", encoding="utf-8"):
    Path(name).write_bytes(end.join(TEXTS).encode(encoding))
    return name


def two_files():
    Path("d").mkdir()
    Path("d/1.txt").write_text("\n".join(TEXTS[:2]))
    Path("d/2.txt.gz").write_bytes(gzip.compress("\n".join(TEXTS[2:]).encode()))
    return ["d/1.txt", "d/2.txt.gz"]


SOURCES = {
    "tuple": lambda: tuple(TEXTS),
    "generator": lambda: iter(TEXTS),
    "bytes": lambda: [text.encode() for text in TEXTS],
    "line ends": lambda: [f"\n{text}\r\n".replace(" ", "\n") for text in TEXTS],
    "tokens": lambda: [text.split() for text in TEXTS],
    "numpy": lambda: np.array(TEXTS),
    "pandas": lambda: pd.Series(TEXTS, index=range(9, 4, -1)),
    "pandas objects": lambda: pd.Series(TEXTS, dtype=object),
    "pandas categories": lambda: pd.Series(TEXTS, dtype="category"),
    "polars": lambda: pl.Series(TEXTS),
    "polars categories": lambda: pl.Series(TEXTS, dtype=pl.Categorical),
    "arrow slice": lambda: pa.array(["x", *TEXTS, "y"])[1:-1],
    "arrow chunks": lambda: pa.chunked_array([TEXTS[:2], [], TEXTS[2:]], pa.large_string()),
    "arrow lists": lambda: pa.array([text.split() for text in TEXTS]),
    "encoded": lambda: ct2vec.read_corpus([text.split() for text in TEXTS]),
    "encoded file": lambda: saved("t.ctc", ct2vec.read_corpus(lines()).save),
    "file": lines,
    "path": lambda: Path(lines(end="\r\n", encoding="utf-8-sig")),
    "files": two_files,
    "paths": lambda: list(map(Path, two_files())),
    "folder": lambda: two_files() and "d",
}
TABLES = {
    "pandas": lambda: pd.DataFrame(FRAME),
    "polars": lambda: pl.DataFrame(FRAME),
    "arrow": lambda: pa.table(FRAME),
    "csv": lambda: saved("t.csv", pd.DataFrame(FRAME).to_csv),
    "jsonl": lambda: [saved("t.jsonl", pl.DataFrame(FRAME).write_ndjson)],
    "parquet": lambda: saved("t.parquet", pd.DataFrame(FRAME).to_parquet),
}


def assert_same(found, expected):
    assert_array_equal(found[0], expected[0])
    assert_array_equal(found[1], expected[1])


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_gives_what_a_list_does(classifier, name):
    assert_same(classifier.predict(SOURCES[name](), 3), classifier.predict(TEXTS, 3))


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_what_a_list_does(classifier, name):
    assert_same(classifier.predict(TABLES[name](), column="text"), classifier.predict(TEXTS))
    with pytest.raises(ct2vec.InputError, match="'id', 'text'"):
        classifier.predict(TABLES[name]())


def test_labels_lose_their_prefix_and_places_may_stay_empty():
    classifier = ct2vec.load_classifier("topics.bin")
    assert classifier.labels == ["music", "travel"]
    labels, probabilities = classifier.predict(["guitar", "paris", ""], k=9, threshold=0.4)
    assert labels[:2].tolist() == [["music", None], ["travel", None]]
    expected = [[1 / (1 + np.exp(-9)), 0]] * 2 + [[0.5, 0.5]]
    assert probabilities == pytest.approx(np.array(expected), abs=2e-5)
    assert [each.shape for each in classifier.predict([], -1)] == [(0, 2), (0, 2)]
    assert [each.shape for each in classifier.predict(pa.array([], "string"))] == [(0, 1), (0, 1)]


def test_a_tree_gives_every_label_however_unlikely():
    Path("hs.bin").write_bytes(made_up_classifier(loss="hs", labels=130, dim=16, dsub=0)[0])
    labels, probabilities = ct2vec.load_classifier("hs.bin").predict(["a"], -1)
    assert len(set(labels[0]) - {None}) == 130
    assert probabilities.min() < 1e-5
    assert probabilities.sum() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "make", [list, pa.array, pl.Series, pd.Series, lambda cells: [cells[0], np.nan, cells[2]]]
)
def test_a_missing_text_keeps_its_row_and_gets_no_label(make):
    labels, probabilities = ct2vec.load_classifier("topics.bin").predict(
        make(["film", None, "paris"])
    )
    assert labels[:, 0].tolist() == ["music", None, "travel"]
    assert probabilities[1, 0] == 0


def test_a_blank_line_keeps_its_row():
    Path("t.txt").write_text("paris\n\nfilm\n")
    assert len(ct2vec.load_classifier("topics.bin").predict("t.txt")[0]) == 3


def test_a_text_that_looks_like_a_name_is_a_text(classifier):
    Path("README").write_text("one\ntwo\n")
    for texts in ["README"], ["example.com"], ["-"], ["."], ["*"], [lines(), "more text"]:
        assert_same(classifier.predict(texts), classifier.predict(iter(texts)))


def test_half_a_surrogate_pair_is_the_byte_that_it_stands_for(classifier):
    found = classifier.predict(["caf\udce9 😀", "a\ud800"])
    assert_same(found, classifier.predict([b"caf\xe9 " + "😀".encode(), b"a\xed\xa0\x80"]))


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        ("Das ist ein Test", {}, r"for one text, give a list"),
        ("这是测试", {}, r"for one text, give a list"),
        ("missing.txt", {}, "cannot read missing.txt"),
        (["a", 7], {}, "text 2 is .*7"),
        (["a", {"text": "b"}], {}, "text 2 is"),
        (pa.array([1.5]), {}, "text 1 is"),
        (7, {}, "give a list"),
        (b"a b", {}, "give a list"),
        (["a"], {"k": 0}, "k is 0"),
        (["a"], {"k": -2}, "k is -2"),
        (["a"], {"k": 1.5}, "whole number"),
        (["a"], {"threshold": 65}, "from 0 to 1"),
        (["a"], {"threshold": np.nan}, "from 0 to 1"),
        (["a"], {"workers": 0}, "workers is 0"),
        (["a"], {"separator": ","}, "only for files"),
    ],
    ids=lambda value: json.dumps(value, default=repr)[:20],
)
def test_a_mistake_is_named(classifier, texts, options, cause):
    with pytest.raises(ct2vec.Error, match=cause):
        classifier.predict(texts, **options)


def test_a_file_in_another_encoding_is_named_or_read(classifier):
    with pytest.raises(ct2vec.InputError, match="encoding"):
        classifier.predict(lines(encoding="utf-16"))
    assert_same(classifier.predict("t.txt", encoding="utf-16"), classifier.predict(TEXTS))


@pytest.mark.parametrize(
    "make", [pa.array, pl.Series, lambda x: pd.Series(x, dtype="string[pyarrow]")]
)
def test_an_arrow_column_never_becomes_python_strings(make):
    classifier, column = ct2vec.load_classifier("topics.bin"), make(["guitar " * 1000] * 300)
    classifier.predict(column[:1])
    tracemalloc.start()
    classifier.predict(column)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 7000 * 300 / 20


@pytest.mark.parametrize("dim", [8, 50])
def test_neither_threads_nor_batches_nor_the_cache_change_a_bit(dim):
    chosen = {"loss": "softmax", "labels": 130, "lengths": (2, 4), "bucket": 5000, "dsub": 0}
    content, words, labels = made_up_classifier(dim=dim, **chosen)
    Path("c.bin").write_bytes(content)
    random = np.random.default_rng(0)
    # The numbers are more words than the cache holds.
    texts = [
        " ".join(map(str, random.integers(10**6, size=1500))) + odd_text(random, words, labels)
        for _ in range(60)
    ]
    expected = ct2vec.load_classifier("c.bin").predict(texts, 2, workers=1)
    classifier = ct2vec.load_classifier("c.bin")
    assert_same([each[::-1] for each in classifier.predict(texts[::-1], 2, workers=3)], expected)
    with ThreadPoolExecutor(3) as pool:
        singly = list(pool.map(lambda text: classifier.predict([text], 2), texts))
    assert_same(list(map(np.concatenate, zip(*singly, strict=True))), expected)


def test_a_text_of_millions_of_words_or_one_huge_word():
    labels, probabilities = ct2vec.load_classifier("topics.bin").predict(
        ["film film film paris " * 10**6, "x" * 20_000_000 + " paris"]
    )
    assert probabilities[0, 0] == pytest.approx(0.5, abs=2e-5)
    assert labels[1, 0] == "travel"
