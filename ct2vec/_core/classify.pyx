"""Checks the buffers of csrc/classify, and calls it without the GIL.

The C code trusts every index, so each one that comes from outside is checked here.
"""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.math cimport sqrtf
from libc.stdint cimport int64_t
from libc.string cimport memcpy, strlen

import numpy as np

# Included, since modules are built at the same time, and two would write the same object file.
cdef extern from "subwords/ngrams.c":
    pass

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object)
    str PyUnicode_FromKindAndData(int, const void *, Py_ssize_t)

AS_TEXT, AS_LINE, AS_WORD = <int>CT_AS_TEXT, <int>CT_AS_LINE, <int>CT_AS_WORD


cdef require(bint condition, str what):
    if not condition:
        raise ValueError(f"the classifying core was given {what}")


def kernel_names():
    """The kernels that were compiled, whether or not this processor runs them."""
    names = []
    while ct_classify_kernels[len(names)] != NULL:
        names.append(ct_classify_kernels[len(names)].name.decode())
    return names


def fasttext_hash(bytes word not None):
    return ct_hash(word, len(word))


include "classify_texts.pxi"
include "classify_dictionary.pxi"
include "classify_predictor.pxi"
include "classify_counts.pxi"
