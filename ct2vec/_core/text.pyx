"""The native word table and tokeniser of csrc/text. See the .pyi for what each call does."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

import numpy as np

cdef extern from "text/word_table.h" nogil:
    const uint32_t CT_MAX_WORD_BYTES, CT_ABSENT

    ctypedef struct ct_word_table:
        size_t size
        int64_t *counts
        uint64_t *starts
        uint8_t *spellings

    bint ct_table_init(ct_word_table *table)
    void ct_table_free(ct_word_table *table)
    uint32_t ct_table_find(const ct_word_table *table, const uint8_t *word, size_t length)

cdef extern from "text/tokenize.h" nogil:
    ctypedef enum ct_text_status:
        CT_TEXT_OK, CT_TEXT_NUL, CT_TEXT_LONG_WORD, CT_TEXT_NO_MEMORY

    ctypedef struct ct_tokenized:
        ct_text_status status
        size_t fault_offset, id_count, line_breaks

    ct_tokenized ct_tokenize(
        ct_word_table *table, const uint8_t *text, size_t size, bint nul_separates, uint32_t *ids
    )

    ctypedef struct ct_shortcut:
        pass

    bint ct_number_integers(
        ct_word_table *table,
        ct_shortcut *shortcuts,
        size_t shortcut_count,
        const uint64_t *values,
        size_t count,
        uint32_t *ids,
    )

cdef extern from "text/split_words.h" nogil:
    const uint32_t CT_CODE_POINTS
    enum:
        CT_LETTER, CT_DIGIT, CT_KATAKANA, CT_ALONE, CT_EXTENDS
        CT_JOINS_LETTERS, CT_JOINS_DIGITS, CT_JOINS_ANY
        CT_HEBREW, CT_JOINS_HEBREW, CT_ENDS_HEBREW

    ct_tokenized ct_split_words(
        const uint16_t *kinds, const uint8_t *text, size_t size, uint8_t *words
    )

cdef extern from "text/token_ids.h" nogil:
    const uint32_t CT_LINE_END

    ctypedef struct ct_shape:
        uint64_t tokens, sentences, longest

    void ct_measure(const uint32_t *ids, size_t count, ct_shape *shape)
    void ct_insert_line_ends(uint32_t *ids, size_t count, const int64_t *ends, size_t end_count)
    size_t ct_renumber(
        uint32_t *ids, size_t count, const uint32_t *new_ids, size_t new_id_count, bint in_sentence
    )

ABSENT = CT_ABSENT
LINE_END = CT_LINE_END
MAX_WORD_BYTES = CT_MAX_WORD_BYTES
CHARACTER_KINDS = {
    "letter": CT_LETTER,
    "digit": CT_DIGIT,
    "katakana": CT_KATAKANA,
    "alone": CT_ALONE,
    "extends": CT_EXTENDS,
    "joins letters": CT_JOINS_LETTERS,
    "joins digits": CT_JOINS_DIGITS,
    "joins any": CT_JOINS_ANY,
    "hebrew": CT_HEBREW,
    "joins hebrew": CT_JOINS_HEBREW,
    "ends hebrew": CT_ENDS_HEBREW,
}

# A loop that holds the GIL looks for Ctrl-C this often.
cdef enum:
    SIGNAL_INTERVAL = 65536

# Ids are most often numbered from 0. Up to this they are found by index, at 8 bytes each.
cdef enum:
    MAX_SHORTCUTS = 1 << 23


class NulByte(Exception):
    pass


class LongWord(Exception):
    pass


cdef raise_fault(ct_tokenized result):
    if result.status == CT_TEXT_NUL:
        raise NulByte(result.fault_offset)
    if result.status == CT_TEXT_LONG_WORD:
        raise LongWord(result.fault_offset)


def split_words(bytes text not None, const uint16_t[::1] kinds):
    if kinds.shape[0] != CT_CODE_POINTS:
        raise ValueError("every code point needs a kind")
    cdef const uint8_t *start = text
    cdef size_t size = len(text)
    cdef bytes room = PyBytes_FromStringAndSize(NULL, 2 * size)
    cdef uint8_t *words = room
    cdef ct_tokenized result
    with nogil:
        result = ct_split_words(&kinds[0], start, size, words)
    raise_fault(result)
    return room[: result.id_count]


cdef class WordTable:
    cdef ct_word_table table

    def __cinit__(self):
        if not ct_table_init(&self.table):
            raise MemoryError()

    def __dealloc__(self):
        ct_table_free(&self.table)

    def __len__(self):
        return self.table.size

    def tokenize(self, bytes text not None, bint nul_separates):
        cdef const uint8_t *start = text
        cdef size_t size = len(text)
        ids = np.empty(size + 1, np.uint32)
        cdef uint32_t[::1] view = ids
        cdef ct_tokenized result = ct_tokenized(CT_TEXT_NO_MEMORY, 0, 0, 0)
        if self.table.size:  # a table that ran out of memory has been emptied
            with nogil:
                result = ct_tokenize(&self.table, start, size, nul_separates, &view[0])
        if result.status == CT_TEXT_NO_MEMORY:
            ct_table_free(&self.table)
            raise MemoryError("the text has too many distinct words")
        raise_fault(result)
        return ids[: result.id_count], result.line_breaks

    def spellings_from(self, size_t first):
        if first >= self.table.size:
            return b""
        return self.table.spellings[self.table.starts[first] : self.table.starts[self.table.size]]

    def counts(self):
        counts = np.empty(self.table.size, np.int64)
        cdef int64_t[::1] view = counts
        if self.table.size:
            memcpy(&view[0], self.table.counts, self.table.size * sizeof(int64_t))
        return counts

    def words(self, const int64_t[::1] ids):
        cdef Py_ssize_t i
        cdef const uint64_t *start
        words = []
        for i in range(ids.shape[0]):
            if <uint64_t>ids[i] >= self.table.size:
                raise IndexError(f"no word has the number {ids[i]}")
            start = self.table.starts + ids[i]
            words.append((<char *>self.table.spellings)[start[0] : start[1] - 1].decode("utf-8"))
            if i % SIGNAL_INTERVAL == 0:
                PyErr_CheckSignals()
        return words

    def find(self, words):
        ids = np.full(len(words), CT_ABSENT, np.uint32)
        cdef uint32_t[::1] view = ids
        cdef Py_ssize_t i
        cdef bytes spelling
        for i in range(view.shape[0] if self.table.size else 0):
            if not isinstance(words[i], str):
                continue
            # A word from a damaged vectors file may hold surrogates. It matches nothing.
            spelling = str.encode(words[i], "utf-8", "surrogatepass")
            view[i] = ct_table_find(&self.table, spelling, len(spelling))
            if i % SIGNAL_INTERVAL == 0:
                PyErr_CheckSignals()
        return ids


cdef class IntegerTable(WordTable):
    cdef object low, high
    # A row of ct_shortcut for each integer from 0 up.
    cdef object shortcuts

    def __init__(self):
        self.low = self.high = 0
        self.shortcuts = np.zeros((1, 2), np.uint32)

    def number(self, values, const int64_t[::1] ends):
        cdef const uint64_t[::1] bits = values.view(np.uint64)
        cdef Py_ssize_t i, count = bits.shape[0]
        for i in range(ends.shape[0]):
            if not (ends[i - 1] if i else 0) <= ends[i] <= count:
                raise ValueError("the ends of the sentences are out of order")
        self.low = min(self.low, int(values.min(initial=0)))
        self.high = max(self.high, int(values.max(initial=0)))
        if self.low < 0 and self.high >> 63:
            raise OverflowError(self.low, self.high)
        if len(self.shortcuts) <= self.high < MAX_SHORTCUTS:
            grown = np.zeros((1 << self.high.bit_length(), 2), np.uint32)
            grown[: len(self.shortcuts)] = self.shortcuts
            self.shortcuts = grown
        cdef uint32_t[:, ::1] shortcuts = self.shortcuts
        ids = np.empty(count + ends.shape[0], np.uint32)
        cdef uint32_t[::1] view = ids
        cdef bint has_room = self.table.size > 0
        with nogil:
            if has_room and count:
                has_room = ct_number_integers(
                    &self.table,
                    <ct_shortcut *>&shortcuts[0, 0],
                    shortcuts.shape[0],
                    &bits[0],
                    count,
                    &view[0],
                )
            if has_room and ends.shape[0]:
                ct_insert_line_ends(&view[0], count, &ends[0], ends.shape[0])
        if not has_room:
            ct_table_free(&self.table)
            raise MemoryError("the corpus has too many distinct ids")
        return ids

    def counts(self):
        counts = super().counts()
        numbers, uses = self.shortcuts[np.flatnonzero(self.shortcuts[:, 1])].T
        counts[numbers] += uses
        return counts

    def words(self, const int64_t[::1] ids):
        values = np.empty(ids.shape[0], np.uint64)
        cdef uint64_t[::1] view = values
        cdef Py_ssize_t i
        for i in range(ids.shape[0]):
            if not 0 < <uint64_t>ids[i] < self.table.size:
                raise IndexError(f"no id has the number {ids[i]}")
            memcpy(&view[i], self.table.spellings + self.table.starts[ids[i]], sizeof(uint64_t))
        return (values.view(np.int64) if self.low < 0 else values).tolist()

    def find(self, words):
        ids = np.full(len(words), CT_ABSENT, np.uint32)
        cdef uint32_t[::1] view = ids
        cdef Py_ssize_t i
        cdef uint64_t bits
        for i in range(view.shape[0] if self.table.size else 0):
            word = words[i]
            if isinstance(word, int) and self.low <= word <= self.high:
                bits = PyLong_AsUnsignedLongLongMask(word)
                view[i] = ct_table_find(&self.table, <const uint8_t *>&bits, sizeof(bits))
            if i % SIGNAL_INTERVAL == 0:
                PyErr_CheckSignals()
        return ids


cdef class Shape:
    cdef ct_shape shape

    def add(self, const uint32_t[::1] ids):
        if ids.shape[0]:
            with nogil:
                ct_measure(&ids[0], ids.shape[0], &self.shape)

    @property
    def tokens(self):
        return self.shape.tokens

    @property
    def sentences(self):
        return self.shape.sentences

    @property
    def longest(self):
        return self.shape.longest


def renumber(uint32_t[::1] ids, const uint32_t[::1] new_ids, bint in_sentence):
    cdef size_t kept = 0
    if ids.shape[0] and new_ids.shape[0]:
        with nogil:
            kept = ct_renumber(&ids[0], ids.shape[0], &new_ids[0], new_ids.shape[0], in_sentence)
    return kept
