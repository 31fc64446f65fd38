"""word2vec's vocabulary file."""

import numpy as np
import pytest
from corpus_texts import listed, saved, seeded, words
from hypothesis import given
from hypothesis import strategies as st

from ct2vec import InputError, InputWarning
from ct2vec._corpus import Vocabulary, read_vocabulary, write_vocabulary


@seeded
@given(st.dictionaries(words.filter("</s>".__ne__), st.integers(0, 2**50), min_size=1))
def test_writing_then_reading_sorts_by_count_and_keeps_ties(tmp_path_factory, counts):
    path = tmp_path_factory.getbasetemp() / "vocabulary.txt"
    write_vocabulary(path, Vocabulary(list(counts), np.array(list(counts.values()))), 7)
    assert path.read_bytes().startswith(b"</s> 7\n")
    assert listed(read_vocabulary(path)) == sorted(counts.items(), key=lambda entry: -entry[1])


def test_a_file_as_people_save_it_with_a_count_over_32_bits(tmp_path):
    path = saved(tmp_path, "\ufeff</s> 1\r\nsea cow\t5 \r\n\r\nthe  3000000000")
    assert listed(read_vocabulary(path)) == [("the", 3_000_000_000), ("sea cow", 5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1\nb\n", "line 2: expected a word"),
        ("a -1\n", "line 1: expected a word"),
        ("a 1.5\n", "line 1: expected a word"),
        ("a 1\nb 1\na 2\n", "line 3: 'a' is listed twice"),
        (f"a {2**62}\nb {2**62}\n", "line 2: the counts add up"),
        ("</s> 3\n", "lists no words"),
    ],
)
def test_a_bad_file_names_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_vocabulary(saved(tmp_path, text))


@pytest.mark.parametrize(
    "text", ["0 the 9\n1 of 5\n", "7\tthe\t9\n2\tof\t5\n", "the 0 9\nof 1 5\n"]
)
def test_an_index_column_is_told(tmp_path, text):
    with pytest.warns(InputWarning, match="index column"):
        read_vocabulary(saved(tmp_path, text))
