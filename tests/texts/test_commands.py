"""``ct2vec embed``, ``search``, and the folder for other libraries."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from text_topics import messages

import ct2vec
from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec.cli._main import main

TEXTS = [*messages(60, seed=2)[0], "", "A \x1b[2J card,\nin two lines", "語"]
RAW = ["My CARD—isn’t it?", "Card, card, card… and euros", "ＶＩＳＡ zzzz", "«Hello», 1,000 x_y"]


@pytest.fixture(scope="module")
def wv():
    return ct2vec.train([*messages()[0], *RAW * 5], recipe="texts", vector_size=16, workers=1).wv


@pytest.fixture(autouse=True)
def _files(wv, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ct2vec._vectors.text_batches._BATCH_TEXTS", 25)
    wv.save("v.ctv")
    with open("t.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(TEXTS)])


def test_embed_writes_a_row_for_each_text(wv, capsys):
    import pyarrow.parquet

    expected, coverage = wv.embed(TEXTS, return_coverage=True)
    for name in ("t.npy", "t.parquet"):
        assert main(["embed", "v.ctv", "t.csv", "--column", "text", "--output", name]) == 0
        assert "2 of 63 texts have no word" in capsys.readouterr().err
    assert np.array_equal(np.load("t.npy"), expected)
    table = pyarrow.parquet.read_table("t.parquet").to_pydict()
    assert table == {
        "row": list(range(63)),
        "vector": expected.tolist(),
        "coverage": coverage.tolist(),
    }


def test_embed_keeps_blank_lines_and_reads_digits_as_ids():
    ids = ct2vec.KeyedVectors(2)
    ids.add_vectors([7, 8], [[1, 0], [0, 1]])
    ids.save("ids.ctv")
    Path("baskets").write_text("7 8\n\n8\n")
    assert main(["embed", "ids.ctv", "baskets", "-o", "b.npy"]) == 0
    assert np.load("b.npy").tolist() == [[0.5, 0.5], [0, 0], [0, 1]]


def test_search_lists_the_nearest_rows_over_all_batches(wv, capsys):
    command = ["search", "v.ctv", "t.csv", "--column", "text", "card in two lines", "--top", "30"]
    assert main([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["texts"]
    cosines = wv.embed(TEXTS) @ wv.embed("card in two lines")
    best = [row for row in np.argsort(-cosines, kind="stable") if cosines[row]][:30]
    assert [(each["row"], each["text"]) for each in found] == [(n + 1, TEXTS[n]) for n in best]
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) == 31
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("embed v.ctv t.csv -o t.npy", "choose one with --column"),
        ("embed v.ctv t.csv --column text -o t.txt", ".npy or .parquet"),
        ("embed v.ctv absent.txt -o t.npy", "absent.txt"),
        ("search v.ctv t.csv --column text 語", "no word of"),
        ("convert v.ctv . --format sentence-transformers", "holds other files"),
        ("convert v.ctv t.csv --format sentence-transformers", "a file has that name"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(capsys, command, fault):
    assert main(command.split())
    (line,) = capsys.readouterr().err.splitlines()
    assert fault in line
    assert sorted(path.name for path in Path().iterdir()) == ["t.csv", "v.ctv"]


def model2vec(folder):
    from model2vec import StaticModel

    return StaticModel.from_pretrained(folder)


def sentence_transformer(folder):
    return pytest.importorskip("sentence_transformers").SentenceTransformer(folder, device="cpu")


@pytest.mark.parametrize(
    "load", [model2vec, pytest.param(sentence_transformer, marks=pytest.mark.slow)]
)
def test_other_libraries_give_our_vectors(wv, load):
    assert main(["convert", "v.ctv", "texts", "--format", "sentence-transformers"]) == 0
    np.testing.assert_allclose(
        load("texts").encode([*RAW, *TEXTS[:9]]), wv.embed([*RAW, *TEXTS[:9]]), atol=1e-5
    )
    words = ["</s>", "Paris", "paris", "e-mail", "mail", "sea cow"]
    cased = ct2vec.KeyedVectors(6)
    cased.add_vectors(words, np.eye(6))
    cased.save_word2vec_format("cased.txt")
    assert main(["convert", "cased.txt", "cased", "--format", "sentence-transformers"]) == 0
    texts = ["Paris", "In PARIS, by e-mail today", "Mail!"]
    found = load("cased").encode(texts)
    found = found / np.linalg.norm(found, axis=1, keepdims=True)
    np.testing.assert_allclose(found, cased.embed(texts, normalize=True), atol=1e-6)


def test_the_folders_tokenizer_splits_as_the_rule_does():
    from tokenizers import Tokenizer as Theirs

    assert main(["convert", "v.ctv", "texts", "--format", "sentence-transformers"]) == 0
    theirs, ours = Theirs.from_file("texts/tokenizer.json"), Tokenizer.of("words")
    pieces = [*"aZé9'’.,_- \n!語カーשה\"İß\u00ad", "ΟΔΟΣ ", "कि", "e\u0301", "😀"]

    @settings(max_examples=500, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.sampled_from(pieces), max_size=8).map("".join))
    def check(text):
        assume(not re.search("[שה]\u00ad*’", text))  # which they make plain, and so a geresh
        split = theirs.pre_tokenizer.pre_tokenize_str(theirs.normalizer.normalize_str(text))
        assert [word for word, _ in split] == ours.split(text)

    check()
