import numpy as np
import pytest
from word_vectors import vectors_of

import ct2vec

PARTS = [
    vectors_of({"a": [3, 4], "only1": [1, 1], "b": [0, 2]}),
    vectors_of({"b": [4, 0], "only2": [6, 6], "a": [0, 10]}),
]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"a": [3, 4, 0, 10], "b": [0, 2, 4, 0]}),
        ({"method": "average"}, {"a": [1.5, 7], "b": [2, 1]}),
        ({"normalize": True}, {"a": [0.6, 0.8, 0, 1], "b": [0, 1, 1, 0]}),
        (
            {"words": "all"},
            {"a": [3, 4, 0, 10], "only1": [1, 1, 0, 0], "b": [0, 2, 4, 0], "only2": [0, 0, 6, 6]},
        ),
        (
            {"words": "all", "method": "average"},
            {"a": [1.5, 7], "only1": [1, 1], "b": [2, 1], "only2": [6, 6]},
        ),
    ],
)
def test_rows_are_matched_by_word(options, expected):
    combined = ct2vec.combine_vectors(PARTS, **options)
    assert combined.index_to_key == list(expected)
    np.testing.assert_allclose(combined.vectors, list(expected.values()))


def test_parts_that_do_not_fit_are_refused():
    with pytest.raises(ct2vec.InputError, match="2 and 3 dimensions"):
        ct2vec.combine_vectors([PARTS[0], vectors_of({"a": [1, 2, 3]})], "average")
    with pytest.raises(ct2vec.InputError, match="no word in common"):
        ct2vec.combine_vectors([vectors_of({"</s>": [1], word: [2]}) for word in "ab"])
