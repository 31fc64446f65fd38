"""Takes apart the dictionary of a fastText file, which may have millions of entries."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.string cimport memchr, memcpy

cdef enum:
    FIELD_BYTES = 9  # after the NUL that ends a spelling: a count of eight bytes, and a kind


def split_entries(content, Py_ssize_t start, Py_ssize_t count):
    cdef Py_buffer buffer
    PyObject_GetBuffer(content, &buffer, PyBUF_SIMPLE)
    try:
        if not 0 <= start <= buffer.len or count < 0:
            raise ValueError("the entries do not start in the content")
        return split(<const char *>buffer.buf + start, buffer.len - start, count)
    finally:
        PyBuffer_Release(&buffer)


cdef Py_ssize_t spelling_size(const char *entry, Py_ssize_t room) except -1:
    """With its NUL."""
    cdef const void *end = memchr(entry, 0, room - FIELD_BYTES) if room > FIELD_BYTES else NULL
    if not end:
        raise EOFError
    return <const char *>end - entry + 1


cdef tuple split(const char *entries, Py_ssize_t room, Py_ssize_t count):
    cdef Py_ssize_t i, size, end = 0, at = 0
    for i in range(count):
        end += spelling_size(entries + end, room - end) + FIELD_BYTES
    spellings = PyBytes_FromStringAndSize(NULL, end - count * FIELD_BYTES)
    fields = PyBytes_FromStringAndSize(NULL, count * FIELD_BYTES)
    for i in range(count):
        # Room is left for the later fields, even if another process has changed a mapped file.
        size = spelling_size(entries + at, end - at - (count - i - 1) * FIELD_BYTES)
        memcpy(PyBytes_AS_STRING(spellings) + at - i * FIELD_BYTES, entries + at, size)
        memcpy(PyBytes_AS_STRING(fields) + i * FIELD_BYTES, entries + at + size, FIELD_BYTES)
        at += size + FIELD_BYTES
    if at != end:
        raise EOFError
    return spellings, fields
