"""Hashes the character n-grams of words and adds up their rows, with csrc/subwords."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint32_t

import numpy as np

cdef extern from "subwords/ngrams.h" nogil:
    ctypedef struct ct_ngrams:
        size_t shortest, longest
        uint32_t buckets

    size_t ct_ngram_buckets(const ct_ngrams *, const uint8_t *word, size_t size, uint32_t *out)

cdef extern from "subwords/sums.h" nogil:
    ctypedef struct ct_byte_rows:
        const uint8_t *bytes
        Py_ssize_t stride
        size_t size

    void ct_add_rows(
        const ct_byte_rows *, const int64_t *starts, const uint32_t *rows, size_t count, float *sums
    )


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


def add_rows(
    const uint8_t[:, :] matrix not None,
    const int64_t[::1] starts not None,
    const uint32_t[::1] rows not None,
    float[:, ::1] sums not None,
):
    cdef Py_ssize_t i, count = sums.shape[0]
    if len(starts) != count + 1 or starts[0] != 0 or starts[count] != len(rows):
        raise ValueError("the starts do not span the rows")
    if not len(rows) or not sums.shape[1]:
        return
    if matrix.strides[1] != 1 or matrix.shape[1] != sums.shape[1] * <Py_ssize_t>sizeof(float):
        raise ValueError("the matrix is not the bytes of rows as wide as the sums")
    for i in range(count):
        if starts[i] > starts[i + 1]:
            raise ValueError("the starts do not ascend")
    for i in range(rows.shape[0]):
        if rows[i] >= matrix.shape[0]:
            raise ValueError("a row is outside the matrix")
    cdef ct_byte_rows source = ct_byte_rows(&matrix[0, 0], matrix.strides[0], sums.shape[1])
    with nogil:
        ct_add_rows(&source, &starts[0], &rows[0], count, &sums[0, 0])
