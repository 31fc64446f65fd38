"""The loops over the rows of a file of vectors. See the .pyi for what each call does."""

from cpython.unicode cimport PyUnicode_Decode, PyUnicode_DecodeUTF8
from libc.string cimport memchr, memcpy

cdef extern from "numbers/text_row.h" nogil:
    const size_t CT_FLOAT_BYTES, CT_FLOAT_ROOM

    ctypedef enum ct_row_status:
        CT_ROW_OK, CT_ROW_BLANK, CT_ROW_NO_WORD, CT_ROW_BAD

    ctypedef struct ct_row:
        ct_row_status status
        const char *word
        size_t word_length

    const char *ct_parse_float(const char *text, const char *end, float *value)
    ct_row ct_parse_row(const char *line, size_t length, size_t size, float *vector)
    char *ct_print_floats(const float *values, size_t count, char separator, char *out)


cdef inline const char *find(const char *at, const char *end, int byte) noexcept:
    return <const char *>memchr(at, byte, end - at)


def is_number(bytes field not None):
    cdef const char *text = field
    cdef const char *end = text + len(field)
    cdef float value
    return ct_parse_float(text, end, &value) == end


def parse_text(
    const unsigned char[::1] data not None,
    float[:, ::1] room not None,
    bytes encoding not None,
    unsigned char line_end,
):
    words, wordless = [], []
    if not data.shape[0] or not room.shape[1]:
        return words, 0, 0, wordless, False
    cdef const char *start = <const char *>&data[0]
    cdef const char *end = start + data.shape[0]
    cdef const char *at = start
    cdef const char *stop
    cdef Py_ssize_t lines = 0
    cdef ct_row row
    while len(words) < room.shape[0]:
        stop = find(at, end, line_end)
        if stop == NULL:
            break
        row = ct_parse_row(at, stop - at, room.shape[1], &room[len(words), 0])
        if row.status == CT_ROW_BAD:
            return words, at - start, lines, wordless, True
        if row.status == CT_ROW_OK:
            words.append(PyUnicode_Decode(row.word, row.word_length, encoding, "surrogateescape"))
        elif row.status == CT_ROW_NO_WORD:
            wordless.append(lines)
        lines += 1
        at = stop + 1
    return words, at - start, lines, wordless, False


def parse_binary(
    const unsigned char[::1] data not None, float[:, ::1] room not None, bytes encoding not None
):
    words, wordless = [], []
    if not data.shape[0] or not room.shape[1]:
        return words, 0, 0, wordless, False
    cdef const char *start = <const char *>&data[0]
    cdef const char *end = start + data.shape[0]
    cdef const char *at = start
    cdef const char *space
    cdef Py_ssize_t rows = 0, row_bytes = room.shape[1] * sizeof(float)
    while len(words) < room.shape[0]:
        while at < end and at[0] == c"\n":
            at += 1
        space = find(at, end, c" ")
        if space == NULL or end - space <= row_bytes:
            break
        if find(at, space, c"\n") != NULL:
            return words, at - start, rows, wordless, True
        if space == at:
            wordless.append(rows)
        else:
            memcpy(&room[len(words), 0], space + 1, row_bytes)
            words.append(PyUnicode_Decode(at, space - at, encoding, "surrogateescape"))
        rows += 1
        at = space + 1 + row_bytes
    return words, at - start, rows, wordless, False


def print_rows(
    list labels not None,
    const float[:, ::1] vectors not None,
    bytes separator,
    bytearray out not None,
):
    cdef Py_ssize_t row, size = vectors.shape[1]
    if len(labels) != vectors.shape[0] or not size:
        raise ValueError("each row needs a label and at least one number")
    cdef size_t row_bytes = size * (sizeof(float) if separator is None else CT_FLOAT_BYTES + 1)
    cdef size_t needed = len(labels) * (row_bytes + 2) + CT_FLOAT_ROOM
    cdef bytes label
    for label in labels:
        needed += len(label)
    if <size_t>len(out) < needed:
        out.extend(bytes(needed - len(out)))

    cdef char between = c" " if separator is None else ord(separator)
    cdef char *start = out
    cdef char *at = start
    for row, label in enumerate(labels):
        if label:
            memcpy(at, <const char *>label, len(label))
            at += len(label)
            at[0] = between
            at += 1
        if separator is None:
            memcpy(at, &vectors[row, 0], row_bytes)
            at += row_bytes
        else:
            at = ct_print_floats(&vectors[row, 0], size, between, at)
        at[0] = c"\n"
        at += 1
    return at - start


def split_words(const unsigned char[::1] packed not None, unsigned char word_end, Py_ssize_t limit):
    words = []
    if not packed.shape[0]:
        return words
    cdef const char *at = <const char *>&packed[0]
    cdef const char *end = at + packed.shape[0]
    cdef const char *stop
    while at < end and len(words) < limit:
        stop = find(at, end, word_end)
        if stop == NULL:
            raise ValueError("the last word has no end")
        words.append(PyUnicode_DecodeUTF8(at, stop - at, "surrogatepass"))
        at = stop + 1
    return words
