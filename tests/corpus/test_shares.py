"""A cluster's shares, in rank order, are the whole text."""

from itertools import chain
from unittest import mock

import pytest
from corpus_texts import (
    COMPRESSORS,
    block_sizes,
    blocks_of,
    counts_in,
    listed,
    read,
    saved,
    scan_corpus,
    seeded,
    sentences_in,
    texts,
)
from hypothesis import given
from hypothesis import strategies as st

from ct2vec import InputError
from ct2vec._corpus import merge_vocabularies, shares
from ct2vec._corpus.tokenizers import Tokenizer

files = st.lists(st.tuples(texts, st.sampled_from([".txt", ".gz"])), min_size=1, max_size=3)


def read_shares(corpus, count, **options):
    return [read(corpus, share=(rank, count), **options) for rank in range(count)]


def joined(lists):
    return list(chain.from_iterable(lists))


@seeded
@given(files, st.integers(2, 6), block_sizes, st.sampled_from(["utf-8-sig", "utf-16"]))
def test_shares_hold_every_sentence_once_in_order(tmp_path_factory, files, count, size, encoding):
    paths = [
        saved(tmp_path_factory.getbasetemp(), text.encode(encoding), f"{index}{suffix}")
        for index, (text, suffix) in enumerate(files)
    ]
    with blocks_of(size):
        parts = read_shares(paths, count, encoding=encoding)
    assert joined(parts) == joined(sentences_in(text) for text, _ in files)


@seeded
@given(texts, st.sampled_from([".txt", ".gz"]), st.integers(2, 20), st.integers(1, 30))
def test_giant_lines_are_cut_only_between_words(tmp_path_factory, text, suffix, count, giant):
    path = saved(tmp_path_factory.getbasetemp(), text, f"corpus{suffix}")
    with mock.patch.object(shares, "GIANT_LINE_BYTES", giant), blocks_of(16):
        assert joined(joined(read_shares(path, count))) == joined(sentences_in(text))


@pytest.mark.parametrize("count", [2, 3, 7])
def test_a_giant_line_without_spaces_is_cut_between_characters(tmp_path, count):
    text = "東京的天気" * 41
    with mock.patch.object(shares, "MAX_WORD_BYTES", 8):
        parts = read_shares(saved(tmp_path, text), count, chosen=Tokenizer.of("words"))
    assert joined(joined(parts)) == list(text)


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_one_file_is_divided_evenly(tmp_path, suffix):
    path = saved(tmp_path, "one short line\n" * 400, f"corpus{suffix}")
    assert [len(part) for part in read_shares(path, 4)] == pytest.approx([100] * 4, abs=1)


def test_one_giant_line_is_divided_evenly(tmp_path):
    path = saved(tmp_path, ("w" * 999 + " ") * 6000)
    sizes = [len(joined(part)) for part in read_shares(path, 4)]
    assert sizes == pytest.approx([1500] * 4, abs=1)


@seeded
@given(texts, st.integers(2, 4))
def test_merging_in_rank_order_gives_one_machines_vocabulary(tmp_path_factory, text, count):
    path = saved(tmp_path_factory.getbasetemp(), text)
    parts = []
    for rank in range(count):
        with scan_corpus(path, threads=1, share=(rank, count)) as scan:
            parts.append(scan.first_seen())
    assert listed(merge_vocabularies(parts).pruned(1)) == counts_in(sentences_in(text))


def test_a_list_is_divided_in_order():
    sentences = [[str(number)] for number in range(7)]
    assert read_shares(sentences, 3) == [sentences[:2], sentences[2:4], sentences[4:]]


@pytest.mark.parametrize("corpus", ["-", iter([["a"]])])
def test_what_can_be_read_only_once_is_not_divided(corpus):
    with pytest.raises(InputError, match="cannot be divided among workers"):
        read(corpus, share=(0, 2))


def test_a_fault_in_a_share_is_placed_from_its_first_byte(tmp_path):
    path = saved(tmp_path, b"aaa\nbbb\nccc\nddd\n\xff\n")
    with pytest.raises(InputError, match="line 2 after byte 12: not utf-8"):
        read(path, share=(1, 2))
