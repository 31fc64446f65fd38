"""fastText's ``.bin`` and ``.ftz``: a header, a dictionary, the input and the output matrix.

The input matrix has each word's own row, and then a row for every bucket, or in a pruned file for
those that follow the dictionary. The output matrix has a row for each word, or in a classifier for
each label. Numbers are little-endian and nothing is padded.

Files from before 2017 lack the signature, the count of pruned n-grams, and the byte before each
matrix that says whether it is quantised.
"""

import struct
from typing import NamedTuple

HIERARCHICAL_SOFTMAX, NEGATIVE_SAMPLING, SOFTMAX, ONE_VS_ALL = 1, 2, 3, 4
CBOW, SKIPGRAM, SUPERVISED = 1, 2, 3

MAGIC = struct.pack("<i", 793712314)
VERSION = 12
SIGNATURE = struct.Struct("<4si")
HEADER = struct.Struct("<12id")
SIZES = struct.Struct("<3iq")  # entries, words, labels, tokens
PRUNED = struct.Struct("<q")
ENTRY_END = struct.Struct("<xqb")  # the NUL after a word, its count, and 1 if it is a label
QUANTISED = struct.Struct("<B")
SHAPE = struct.Struct("<2q")
CODED_SHAPE = struct.Struct("<B2qi")  # whether norms are coded apart, rows, columns, codes
QUANTISER = struct.Struct("<4i")  # columns, pieces, the width of a piece, and that of the last
CENTROIDS = 256

LABEL_PREFIX = "__label__"  # which no file records


class Header(NamedTuple):
    """The settings, under fastText's names and with its defaults."""

    dim: int = 100
    ws: int = 5
    epoch: int = 5
    min_count: int = 5
    neg: int = 5
    word_ngrams: int = 1
    loss: int = NEGATIVE_SAMPLING
    model: int = SKIPGRAM
    bucket: int = 0
    minn: int = 0
    maxn: int = 0
    lr_update_rate: int = 100
    t: float = 1e-4
