"""``ct2vec phrases``, against word2phrase's rule in plain Python."""

import io
import os
import shlex
import tracemalloc
from collections import Counter
from itertools import pairwise
from unittest import mock

import pytest
from corpus_texts import block_sizes, blocks_of, saved, scan_corpus, seeded
from hypothesis import given
from hypothesis import strategies as st

from ct2vec._corpus import phrases
from ct2vec.cli._main import main


def by_the_rule(lines, min_count, threshold):
    tokens = [word for line in lines for word in line]
    count = Counter(tokens) + Counter(pairwise(tokens))

    def is_phrase(a, b):
        return (count[a, b] - min_count) * len(tokens) > threshold * count[a] * count[b]

    text = ""
    for line in lines:
        parts, free = [], None
        for word in line:
            if free and is_phrase(free, word):
                parts[-1], free = f"{free}_{word}", None
            else:
                parts.append(free := word)
        text += " ".join(parts) + "\n"
    return text


@seeded
@given(
    st.lists(st.lists(st.sampled_from("aaabbc語d"), max_size=15), min_size=3, max_size=8),
    st.integers(0, 2),
    st.sampled_from([0, 0.25, 0.5, 1, 2]),
    block_sizes,
)
def test_any_text_is_joined_by_the_rule(lines, min_count, threshold, size):
    output = io.BytesIO()
    with (
        blocks_of(size),
        mock.patch.object(phrases, "_BATCH_PAIRS", size),
        scan_corpus(lines, threads=2) as scan,
    ):
        joins = phrases.write_phrases(scan, output, min_count, threshold)
    assert output.getvalue().decode() == by_the_rule(lines, min_count, threshold)
    assert joins == output.getvalue().count(b"_")


def test_memory_follows_the_distinct_pairs_and_not_the_text(tmp_path):
    def peak(repeats):
        path = saved(tmp_path, (" ".join(map(str, range(1000))) + "\n") * repeats)
        with (
            blocks_of(1 << 14),
            scan_corpus(path, threads=1) as scan,
            open(os.devnull, "wb") as out,
        ):
            tracemalloc.start()
            try:
                assert phrases.write_phrases(scan, out, 5, 100) == 500 * repeats
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    with mock.patch.object(phrases, "_BATCH_PAIRS", 10_000):
        assert peak(500) < 1.5 * peak(50)


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    # Of 8,000 tokens, each pair in the name scores (10 - 5) * 8000 / (10 * 10) = 400.
    saved(tmp_path, "new york city\r\n\r\n" * 10 + "the " * 7970, "in.txt")
    return lambda line: (main(["phrases", *shlex.split(line)]), *capfd.readouterr())


def test_word2phrases_two_passes_make_longer_phrases(command, tmp_path):
    status, _, said = command("-train in.txt -output one.gz -threshold 200 -debug 2")
    assert (status, said) == (0, "Words: 8,000. Pairs joined: 10.\n")
    status, out, said = command("-train one.gz -output - -threshold 100 -min-count 5 -debug 0")
    assert (status, said) == (0, "")
    assert out == "new_york_city\n\n" * 10 + " ".join(["the"] * 7970) + "\n"


def test_the_score_must_exceed_the_threshold(command):
    assert command("--train in.txt --output - --threshold 399.9")[1].startswith("new_york city\n")
    _, out, said = command("--train in.txt --output - --threshold 400")
    assert out.startswith("new york city\n")
    assert "A lower --threshold" in said


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-train in.txt -output in.txt", "both an input and an output"),
        ("-train in.txt -output no/out.txt", "there is no folder"),
        ("-train empty.txt -output old.txt", "no words in empty.txt"),
        ("-train in.txt -output old.txt -encoding utf-16", "not utf-16 text"),
        ("-train in.txt -output old.txt -threshold nan", "'nan' is not a number of 0 or more"),
        ("-train in.txt -output old.txt -min-count 1.5", "not a whole number"),
        ("-output old.txt", "-train"),
    ],
)
def test_a_mistake_is_one_line_and_keeps_the_old_output(command, tmp_path, line, message):
    saved(tmp_path, "\n", "empty.txt")
    old = saved(tmp_path, "old", "old.txt")
    status, _, said = command(line)
    assert status != 0
    assert message in said
    assert said.count("\n") == 1
    assert old.read_text() == "old"
