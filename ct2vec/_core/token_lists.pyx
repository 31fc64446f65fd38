"""Copies Python's lists of tokens into flat blocks. See the .pyi for what each call does."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from itertools import islice

import numpy as np

cdef extern from "Python.h":
    bint PyUnicode_Check(PyObject *text)
    bint PyUnicode_IS_COMPACT_ASCII(PyObject *text)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject *text)
    void *PyUnicode_DATA(PyObject *text)
    bytes PyUnicode_AsUTF8String(object text)

cdef extern from "text/bits.h":
    void PREFETCH(const void *address)

cdef enum:
    # A sentence that is an iterator is taken this many tokens at a time.
    PIECE_TOKENS = 65536
    # Tokens lie anywhere in memory, so each is fetched this many turns before its own.
    TOKENS_AHEAD = 16

cdef object numpy_integer = np.integer


class BadToken(Exception):
    pass


@cython.final
cdef class Buffer:
    cdef char *start
    cdef size_t size, capacity

    def __dealloc__(self):
        PyMem_Free(self.start)

    cdef int grow(self, size_t wanted) except -1:
        cdef char *grown = <char *>PyMem_Realloc(self.start, 2 * wanted)
        if grown == NULL:
            raise MemoryError()
        self.start, self.capacity = grown, 2 * wanted
        return 0

    cdef inline int add(self, const void *data, size_t size) except -1:
        if self.size + size > self.capacity:
            self.grow(self.size + size)
        memcpy(self.start + self.size, data, size)
        self.size += size
        return 0

    cdef bytes taken(self):
        cdef size_t size = self.size
        self.size = 0
        return PyBytes_FromStringAndSize(self.start, size)


cdef inline Py_ssize_t count_nuls(const char *text, size_t size) noexcept:
    cdef size_t i, start = 0, count = 0
    cdef uint8_t some  # a count of one byte lets the compiler take sixteen bytes at once
    while start < size:
        some = 0
        for i in range(start, min(start + 240, size)):
            some += text[i] == 0
        count += some
        start += 240
    return count


@cython.final
cdef class Packer:
    cdef object sentences, tokens_of, mended
    cdef Buffer data, ends
    # The sentence being read: a list or tuple, the place in it, and an iterator over what follows.
    cdef object tokens, rest
    cdef Py_ssize_t place
    cdef bint has_negative
    cdef readonly bint has_unsigned
    cdef readonly object kind
    cdef readonly Py_ssize_t sentence_count

    def __init__(self, sentences, tokens_of, mended):
        self.sentences, self.tokens_of, self.mended = iter(sentences), tokens_of, mended
        self.data, self.ends = Buffer(), Buffer()

    def pack(self, size_t limit):
        while self.data.size + self.ends.size < limit:
            if self.tokens is None and not self.begin_sentence():
                break
            if self.kind is None and len(self.tokens):
                self.kind = str if isinstance(self.tokens[0], str) else int
                if self.kind is str:  # the empty sentences so far become line ends
                    for _ in range(len(self.ends.taken()) // sizeof(int64_t)):
                        self.data.add(b"\n", 1)
            if self.kind is str:
                self.add_words(limit)
            else:
                self.add_integers(limit)
            if self.place >= len(self.tokens):
                self.next_piece()
        return self.data.taken(), self.ends.taken()

    cdef bint begin_sentence(self) except -1:
        sentence = next(self.sentences, self)
        if sentence is self:
            return False
        if type(sentence) is not list and type(sentence) is not tuple:
            sentence = self.tokens_of(sentence, self.sentence_count)
        if type(sentence) is list or type(sentence) is tuple:
            self.tokens = sentence
        else:
            self.tokens, self.rest = (), sentence
        self.place = 0
        return True

    cdef int next_piece(self) except -1:
        cdef int64_t end = self.data.size // sizeof(int64_t)
        self.place = 0
        if self.rest is not None:
            self.tokens = list(islice(self.rest, PIECE_TOKENS))
            if len(self.tokens) < PIECE_TOKENS:
                self.rest = None
            return 0
        self.tokens = None
        self.sentence_count += 1
        if self.kind is str:
            return self.data.add(b"\n", 1)
        return self.ends.add(&end, sizeof(end))

    cdef int add_words(self, size_t limit) except -1:
        cdef Buffer data = self.data
        cdef Py_ssize_t first = self.place, place = first
        cdef Py_ssize_t count = PySequence_Fast_GET_SIZE(self.tokens)
        cdef PyObject **tokens = PySequence_Fast_ITEMS(self.tokens)
        cdef PyObject *token
        cdef size_t begin = data.size
        cdef bytes spelling
        odd = None
        # No Python code runs inside, so nothing can change the list. Python ends every string
        # with a NUL, which is copied as the separator.
        while place < count and data.size < limit:
            if place + TOKENS_AHEAD < count:
                PREFETCH(tokens[place + TOKENS_AHEAD])
                PREFETCH(<char *>tokens[place + TOKENS_AHEAD] + 63)
            token = tokens[place]
            if not PyUnicode_Check(token):
                raise BadToken(<object>token)
            if PyUnicode_IS_COMPACT_ASCII(token):
                data.add(PyUnicode_DATA(token), PyUnicode_GET_LENGTH(token) + 1)
            else:
                # Asking for the string's own UTF-8 would leave a copy in every one of them.
                try:
                    spelling = PyUnicode_AsUTF8String(<object>token)
                except UnicodeEncodeError:
                    odd = <object>token
                    break
                data.add(PyBytes_AS_STRING(spelling), len(spelling) + 1)
            place += 1
        self.place = place
        if place > first and count_nuls(data.start + begin, data.size - begin) > place - first:
            for word in self.tokens[first:place]:
                if "\0" in word:
                    raise BadToken(word)
        if odd is not None:
            spelling = PyUnicode_AsUTF8String(self.mended(odd))
            data.add(PyBytes_AS_STRING(spelling), len(spelling) + 1)
            self.place += 1
        return 0

    cdef int add_integers(self, size_t limit) except -1:
        cdef int64_t value
        cdef int overflow
        while self.place < PySequence_Fast_GET_SIZE(self.tokens) and self.data.size < limit:
            if self.place + TOKENS_AHEAD < PySequence_Fast_GET_SIZE(self.tokens):
                PREFETCH(PySequence_Fast_ITEMS(self.tokens)[self.place + TOKENS_AHEAD])
            token = <object>PySequence_Fast_ITEMS(self.tokens)[self.place]
            if type(token) is not int:
                if type(token) is bool or not isinstance(token, (int, numpy_integer)):
                    raise BadToken(token)
                token = int(token)
            value = PyLong_AsLongLongAndOverflow(token, &overflow)
            if overflow:
                if overflow < 0 or token >> 64 or self.has_negative:
                    raise BadToken(token)
                value = <int64_t><uint64_t>token
                self.has_unsigned = True
            elif value < 0:
                if self.has_unsigned:
                    raise BadToken(token)
                self.has_negative = True
            self.data.add(&value, sizeof(value))
            self.place += 1
        return 0
