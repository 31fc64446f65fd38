"""Hashes the character n-grams of words, with csrc/subwords."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint32_t

import numpy as np

cdef extern from "subwords/ngrams.h" nogil:
    ctypedef struct ct_ngrams:
        size_t shortest, longest
        uint32_t buckets

    size_t ct_ngram_buckets(const ct_ngrams *, const uint8_t *word, size_t size, uint32_t *out)


def ngram_buckets(list marked not None, size_t shortest, size_t longest, uint32_t bucket_count):
    if not bucket_count:
        raise ValueError("n-grams need at least one bucket")
    cdef ct_ngrams ngrams = ct_ngrams(shortest, longest, bucket_count)
    cdef tuple words = tuple(marked)  # so that the second pass meets what the first measured
    cdef Py_ssize_t i
    cdef bytes word
    starts = np.zeros(len(words) + 1, np.int64)
    cdef int64_t[::1] start = starts
    for i in range(len(words)):
        word = words[i]
        start[i + 1] = start[i] + ct_ngram_buckets(&ngrams, word, len(word), NULL)
        PyErr_CheckSignals()
    buckets = np.empty(start[len(words)] + 1, np.uint32)
    cdef uint32_t[::1] out = buckets
    for i in range(len(words)):
        word = words[i]
        ct_ngram_buckets(&ngrams, word, len(word), &out[start[i]])
        PyErr_CheckSignals()
    return starts, buckets[: start[len(words)]]
