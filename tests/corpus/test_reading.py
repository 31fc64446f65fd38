"""Every way of giving the same text gives the same words and sentences."""

import io
import os
import sys
import threading
import tracemalloc

import pytest
from corpus_texts import (
    COMPRESSORS,
    block_sizes,
    blocks_of,
    counts_in,
    decoded,
    listed,
    read,
    saved,
    scan_corpus,
    seeded,
    sentences_in,
    texts,
    words,
)
from hypothesis import given
from hypothesis import strategies as st

from ct2vec._core.text import MAX_WORD_BYTES
from ct2vec._corpus import LINE_END

TEXT = "the café is open\nthe end\n"
SENTENCES = [["the", "café", "is", "open"], ["the", "end"]]


@seeded
@given(texts, block_sizes, st.integers(1, 4), st.sampled_from(["utf-8", "utf-16", "gb18030"]))
def test_any_text_reads_as_python_splits_it(tmp_path_factory, text, size, threads, encoding):
    path = saved(tmp_path_factory.getbasetemp(), text.encode(encoding))
    with blocks_of(size):
        assert read(path, threads, encoding=encoding) == sentences_in(text)


@seeded
@given(texts, block_sizes, st.integers(1, 3), st.none() | st.integers(1, 5))
def test_words_left_out_vanish_and_leave_no_empty_sentence(
    tmp_path_factory, text, size, min_count, max_words
):
    with blocks_of(size):
        scan = scan_corpus(saved(tmp_path_factory.getbasetemp(), text), threads=2)
    vocabulary = scan.vocabulary(min_count, max_words)
    sentences = sentences_in(text)
    expected = [entry for entry in counts_in(sentences) if entry[1] >= min_count][:max_words]
    assert listed(vocabulary) == expected
    kept = [[word for word in sentence if word in vocabulary.words] for sentence in sentences]
    assert decoded(scan.encode(vocabulary.words), vocabulary.words) == list(filter(None, kept))


@seeded
@given(st.lists(st.lists((words | st.just("sea cow\t")).filter("</s>".__ne__))), block_sizes)
def test_token_lists_keep_their_tokens(sentences, size):
    with blocks_of(size):
        assert read((iter(tokens) for tokens in sentences), 2) == list(filter(None, sentences))


def test_line_ends_in_tokens_end_sentences_and_empty_tokens_are_dropped():
    assert read([["a", "", "\n\n", "b", "</s>", "c\r\nd"]]) == [["a"], ["b"], ["c"], ["d"]]


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        ("\ufeff" + TEXT, "utf-8"),
        (TEXT.replace("\n", "\r\n"), "utf-8"),
        (TEXT.replace("\n", "\r"), "utf-8"),
        (TEXT.replace("\n", "\n\n \n").replace(" ", " \t"), "utf-8"),
        (TEXT.replace("\n", " </s> "), "utf-8"),
        (TEXT.rstrip(), "UTF8"),
        (TEXT.encode("cp1252"), "cp1252"),
        (("\ufeff" + TEXT).encode("utf-16-be"), "utf-16-be"),
    ],
)
@pytest.mark.parametrize("size", [1, 1 << 20])
def test_files_as_people_save_them(tmp_path, data, encoding, size):
    with blocks_of(size):
        assert read(saved(tmp_path, data), encoding=encoding) == SENTENCES


def test_each_file_may_be_compressed_have_a_mark_and_lack_a_last_line_end(tmp_path):
    paths = [saved(tmp_path, "\ufeff" + TEXT.rstrip(), f"a{suffix}") for suffix in COMPRESSORS]
    assert read([*paths, saved(tmp_path, "", "empty")], 3) == SENTENCES * len(paths)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert read("-") == SENTENCES


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[TEXT.encode()], daemon=True).start()
    assert read(pipe) == SENTENCES


def test_a_giant_line_of_many_distinct_words_stays_one_sentence(tmp_path):
    # Enough for the table to grow many times, and for an iterable's sentence to come in pieces.
    sentence = [f"{'long' * (n % 5)}{n % 100_000}" for n in range(2**17)]
    assert read(saved(tmp_path, " ".join(sentence)), 3) == [sentence]
    assert read([sentence], 2) == [sentence]


@pytest.mark.parametrize("text", ["word " * 899 + "last", "a b\nc d\n"], ids=["900 words", "short"])
@pytest.mark.parametrize("threads", [1, 12])
def test_every_token_is_kept_once_whatever_the_threads(tmp_path, text, threads):
    with blocks_of(64):
        assert read(saved(tmp_path, text), threads) == sentences_in(text)


def test_a_line_as_long_as_text8s_is_read_in_bounded_memory(tmp_path):
    path = saved(tmp_path, b"a b " * 8_500_000)
    tracemalloc.start()
    try:
        with blocks_of(1 << 16), scan_corpus(path, threads=2) as scan:
            stream = scan.encode(["a", "b"])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (scan.line_count, len(stream.ids)) == (1, 17_000_001)
    assert stream.ids[-3:].tolist() == [0, 1, LINE_END]
    assert peak < path.stat().st_size / 5


@pytest.mark.parametrize("text", ["", "\ufeff", " \r\n\n</s>\n"])
def test_a_text_without_words(tmp_path, text):
    assert read(saved(tmp_path, text), 2) == []


def test_every_word_under_the_minimum():
    scan = scan_corpus(SENTENCES, threads=1)
    assert (scan.token_count, scan.vocabulary(1).counts[0], scan.vocabulary(3).words) == (6, 2, [])
    assert scan.encode([]).ids.tolist() == []


def test_a_word_of_exactly_the_limit_is_kept_whole(tmp_path):
    word = "é" * (MAX_WORD_BYTES // 2)
    assert read(saved(tmp_path, f"\ufeff{word} a {word}\r")) == [[word, "a", word]]


def test_encoding_by_another_vocabulary():
    rows = ["</s>", "unseen", "end", "the", "end", "damaged\udce8"]
    stream = scan_corpus(SENTENCES, threads=1).encode(rows)
    assert decoded(stream, rows) == [["the"], ["the", "end"]]
    assert stream.counts.tolist() == [0, 0, 1, 2, 0, 0]


def test_the_digest_follows_the_text_and_leaves_it_readable():
    def stream_of(sentences):
        return scan_corpus(sentences, threads=1).encode(["a", "b"])

    stream = stream_of([["a", "b"]])
    assert stream.digest() == stream_of([["a", "rare", "b"], []]).digest()
    assert stream.digest() != stream_of([["a"], ["b"]]).digest()
    assert decoded(stream, "ab") == [["a", "b"]]


def test_progress_rises_to_the_token_count(tmp_path):
    seen = []
    with blocks_of(8):
        read(saved(tmp_path, TEXT), 2, on_progress=seen.append)
    assert seen == sorted(seen)
    assert seen[0] < seen[-1] == 6
