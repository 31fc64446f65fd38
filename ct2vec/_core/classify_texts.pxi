# Texts as the C code reads them: where they lie, without a copy.


cdef inline ct_text view_of(object text) except *:
    if isinstance(text, str):
        return ct_text(
            PyUnicode_DATA(text),
            PyUnicode_GET_LENGTH(text),
            0 if PyUnicode_IS_ASCII(text) else PyUnicode_KIND(text),
        )
    if isinstance(text, bytes):
        return ct_text(PyBytes_AS_STRING(text), PyBytes_GET_SIZE(text), 0)
    if text is None:
        return ct_text(NULL, 0, 0)
    raise TypeError(f"a text must be a string, not {type(text).__name__}")


cdef utf8_of(ct_text text):
    if not text.data:
        return None
    if not text.unit:
        return PyBytes_FromStringAndSize(<const char *>text.data, text.length)
    return PyUnicode_FromKindAndData(text.unit, text.data, text.length).encode("utf-8", "replace")


@cython.final
cdef class Texts:
    """Strings, bytes, and None for a text that is missing."""

    cdef ct_text *views
    cdef Py_ssize_t count
    cdef object owner
    cdef readonly size_t size

    def __cinit__(self, texts):
        cdef tuple kept = tuple(texts)  # which no other thread can change
        cdef Py_ssize_t i
        self.make_room(len(kept))
        for i in range(self.count):
            self.views[i] = view_of(kept[i])
            self.size += self.views[i].length
        self.owner = kept

    cdef make_room(self, Py_ssize_t count):
        PyMem_Free(self.views)
        self.views = <ct_text *>PyMem_Malloc(count * sizeof(ct_text))
        if not self.views:
            raise MemoryError
        self.count = count

    def __dealloc__(self):
        PyMem_Free(self.views)

    def __len__(self):
        return self.count

    def encoded(self, Py_ssize_t start, Py_ssize_t stop):
        require(0 <= start <= stop <= self.count, "a range outside the texts")
        return [utf8_of(self.views[i]) for i in range(start, stop)]

    @staticmethod
    def packed(
        const uint8_t[::1] content not None,
        const int64_t[::1] starts not None,
        const uint8_t[::1] is_missing=None,
    ):
        """The bytes between each start and the next, as Arrow holds a column."""
        cdef Texts texts = Texts(())
        cdef Py_ssize_t i, count = len(starts) - 1
        require(count >= 0 and (is_missing is None or len(is_missing) == count), "no end")
        cdef const uint8_t *first = &content[0] if len(content) else <const uint8_t *>b""
        texts.make_room(count)
        for i in range(count):
            if not 0 <= starts[i] <= starts[i + 1] <= content.shape[0]:
                require(False, "a text outside its buffer")
            texts.views[i] = ct_text(first + starts[i], starts[i + 1] - starts[i], 0)
            texts.size += texts.views[i].length
            if is_missing is not None and is_missing[i]:
                texts.views[i].data = NULL
        texts.owner = content
        return texts

    @staticmethod
    def lines(bytes content not None):
        """Each line with its line end, which the last may lack."""
        ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n")) + 1
        rest = [len(content)] if content and not content.endswith(b"\n") else []
        return Texts.packed(content, np.concatenate([[0], ends, rest]).astype(np.int64))

    @staticmethod
    def joined(parts):
        cdef tuple kept = tuple(parts)
        cdef Texts part, texts = Texts(())
        cdef Py_ssize_t at = 0
        texts.make_room(sum([len(<Texts?>part) for part in kept]))
        for part in kept:
            memcpy(texts.views + at, part.views, part.count * sizeof(ct_text))
            at += part.count
            texts.size += part.size
        texts.owner = kept
        return texts
