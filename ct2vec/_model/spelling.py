"""Moves each word's vector toward what words of a similar spelling have.

Each character n-gram that words share gets a vector, fitted so that a word's n-grams average to the
word's vector. Adding that average to the word joins it with its other forms, and gives suffixes a
common direction. Training subwords does the same at several times the cost.
"""

from typing import Any

import numpy as np

from ct2vec._corpus import Vocabulary
from ct2vec._files.packed_words import are_integers
from ct2vec._model.parameters import Matrix
from ct2vec._vectors.ngrams import Ngrams
from ct2vec._vectors.subwords import Subwords

_NGRAMS = Ngrams(4, 6, 2**31 - 1)
# A close fit would only give each word its own vector back, so the fit stops early.
_ROUNDS = 4
# A word's say grows with the square root of its count, up to this count.
_TRUSTED_COUNT = 1000
# The cosine between a word and the guess from other words is 0.3 or more in a language. In made-up
# names it is near 0, and spelling then has no weight.
_FULL_AGREEMENT = 0.2
# So many dimensions at a time, since there are several times as many n-grams as words.
_COLUMNS = 32
# One wrong letter spoils as many n-grams as each is long, so for typos they are short.
_TYPO_NGRAMS = Ngrams(3, 4, 2**31 - 1)
_TYPO_ROUNDS = 4
_MOST_SPELLED_WORDS = 50_000


def add_spelling(vectors: Matrix, vocabulary: Vocabulary, weight: float) -> None:
    """Add ``weight`` times each word's mean n-gram to its unit vector, in place."""
    if not weight or are_integers(vocabulary.words):
        return
    membership, lengths = _shared_ngrams(vocabulary.words)
    if not membership.nnz:
        return
    say = np.sqrt(np.clip(vocabulary.counts, 1, _TRUSTED_COUNT))
    say = (say / say.mean()).astype(np.float32)
    # The 1 is a prior of zero, which shrinks an n-gram that few words have.
    shares = 1 / (membership.T @ say + 1)
    to_ngrams = (membership.T * say).multiply(shares[:, None]).tocsr()
    to_words = membership.multiply(1 / lengths[:, None]).tocsr()
    own_share = to_words.multiply(to_ngrams.T).sum(axis=1)[:, None]

    fitted = np.zeros_like(vectors)
    products = squares = 0.0
    for first in range(0, vectors.shape[1], _COLUMNS):
        columns = slice(first, first + _COLUMNS)
        wanted = np.ascontiguousarray(vectors[:, columns])
        found = to_words @ (to_ngrams @ wanted)
        from_others = found - own_share * wanted
        products += float(np.vdot(from_others, wanted))
        squares += float(np.vdot(from_others, from_others))
        for _ in range(_ROUNDS - 1):
            found += to_words @ (to_ngrams @ (wanted - found))
        fitted[:, columns] = found
    sharing_words = np.count_nonzero(np.diff(membership.indptr))
    agreement = products / max(np.sqrt(squares * sharing_words), 1e-30)
    fitted *= weight * float(np.clip(agreement / _FULL_AGREEMENT, 0, 1))
    vectors += fitted


def subwords_from_spelling(vectors: Matrix, vocabulary: Vocabulary) -> Subwords | None:
    """N-grams whose mean for a listed word is about its vector, and so for a mistyped one too."""
    from scipy.sparse import csr_array

    if are_integers(vocabulary.words) or not len(vocabulary):
        return None
    rows = np.argsort(-vocabulary.counts, kind="stable")[:_MOST_SPELLED_WORDS]
    starts, found = _TYPO_NGRAMS.buckets_of([vocabulary.words[row] for row in rows.tolist()])
    buckets, columns = np.unique(found, return_inverse=True)
    uses = csr_array((np.ones(len(found), np.float32), columns, starts), (len(rows), len(buckets)))
    # A mistyped word is more likely a frequent one.
    say = np.sqrt(vocabulary.counts[rows].clip(1)).astype(np.float32)
    to_ngrams = (uses.T * say).multiply(1 / (uses.T @ say)[:, None]).tocsr()
    to_words = uses.multiply(1 / np.diff(starts).clip(1).astype(np.float32)[:, None]).tocsr()
    wanted = vectors[rows]
    ngrams = to_ngrams @ wanted
    for _ in range(_TYPO_ROUNDS - 1):
        ngrams += to_ngrams @ (wanted - to_words @ ngrams)
    return Subwords(_TYPO_NGRAMS, buckets, np.ascontiguousarray(ngrams, np.float32))


def _shared_ngrams(words: list[str]) -> tuple[Any, Matrix]:
    """A sparse matrix of words by the n-grams that several have, and each word's n-grams in all."""
    from scipy.sparse import csr_array

    # Numbers and codes that look alike need not be alike.
    spelled = ["" if any(map(str.isdigit, word)) else word for word in words]
    starts, buckets = _NGRAMS.buckets_of(spelled)
    distinct, columns, uses = np.unique(buckets, return_inverse=True, return_counts=True)
    ones = np.ones(len(buckets), np.float32)
    membership = csr_array((ones, columns, starts), (len(words), len(distinct)))
    membership = membership[:, np.flatnonzero(uses > 1)]
    membership.sum_duplicates()
    return membership, np.maximum(np.diff(starts), 1).astype(np.float32)
