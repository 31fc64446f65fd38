# A dictionary of features: from texts to rows.


@cython.final
cdef class _Scratch:
    cdef ct_scratch *c

    def __cinit__(self):
        self.c = ct_scratch_new()
        if not self.c:
            raise MemoryError

    def __dealloc__(self):
        ct_scratch_free(self.c)


cdef inline _Scratch take_scratch(list idle):
    """Only the GIL guards the list, so a forked process finds no lock held."""
    return idle.pop() if idle else _Scratch()


cdef inline int give_back(list idle, _Scratch scratch, ct_outcome outcome) except -1:
    if outcome == CT_NO_MEMORY:
        raise MemoryError
    ct_shrink_scratch(scratch.c)
    idle.append(scratch)
    if outcome == CT_NOT_FINITE:
        raise FloatingPointError


cdef ct_byte_rows byte_rows(const uint8_t[:, ::1] matrix) except *:
    """The matrix comes as bytes, since that of a mapped file is not aligned."""
    cdef Py_ssize_t size = matrix.shape[1]
    require(size > 0 and size % sizeof(float) == 0, "rows that are not floats")
    cdef ct_byte_rows rows
    rows.bytes = &matrix[0, 0] if matrix.shape[0] else NULL
    rows.stride, rows.size = size, size // sizeof(float)
    return rows


cdef copy_of(ct_numbers numbers):
    content = PyBytes_FromStringAndSize(<char *>numbers.at, numbers.count * sizeof(uint32_t))
    return np.frombuffer(content, np.uint32)


@cython.final
cdef class Dictionary:
    cdef ct_dictionary c
    cdef const ct_classify_kernel *kernel
    cdef bytes label_prefix
    cdef list idle
    cdef readonly Py_ssize_t row_count

    def __cinit__(
        self,
        str kernel,
        bytes spellings not None,
        uint32_t word_count,
        uint32_t shortest,
        uint32_t longest,
        uint32_t word_ngrams,
        uint32_t buckets,
        const uint32_t[::1] kept_buckets,
        bytes label_prefix not None,
        bint has_spare_row=False,
    ):
        self.kernel = ct_classify_kernels[kernel_names().index(kernel)]
        cdef const char *first = spellings
        cdef size_t size = len(spellings), count = spellings.count(b"\0")
        require(word_count <= count < 2**31, "entries that do not add up")
        require(buckets < 2**31 and 1 <= word_ngrams <= 2**16, "too many n-grams")
        require(not longest or 1 <= shortest <= longest, "n-grams of no length")
        require(buckets or (not longest and word_ngrams == 1), "n-grams without buckets")
        self.idle, self.label_prefix = [], label_prefix
        self.c.word_count, self.c.word_ngrams = word_count, word_ngrams
        self.c.ngrams = ct_ngrams(shortest, longest, buckets)
        self.c.label_prefix, self.c.label_prefix_size = label_prefix, len(label_prefix)
        self.row_count = <Py_ssize_t>word_count + buckets
        cdef bint is_made
        with nogil:
            is_made = ct_dictionary_fill(&self.c, <const uint8_t *>first, size, count)
        if kept_buckets is not None and is_made:
            count = len(kept_buckets)
            require(count <= buckets, "more kept buckets than buckets")
            require(not count or np.max(kept_buckets) < buckets, "a bucket out of range")
            is_made = ct_dictionary_prune(
                &self.c, &kept_buckets[0] if count else NULL, count, has_spare_row
            )
            self.row_count = word_count + count + has_spare_row
        if not is_made:
            raise MemoryError

    def __dealloc__(self):
        ct_dictionary_free(&self.c)

    def find(self, bytes word not None):
        cdef uint32_t entry = ct_dictionary_find(&self.c, word, len(word))
        return -1 if entry == CT_NO_ENTRY else <int64_t>entry

    def features(self, Texts texts not None, ct_reading reading, bint with_rows=True):
        starts = np.zeros((2, texts.count + 1), np.int64)
        cdef int64_t[:, ::1] start = starts
        cdef _Scratch scratch = take_scratch(self.idle)
        cdef ct_features *found = ct_scratch_features(scratch.c)
        cdef ct_outcome outcome = CT_DONE
        cdef Py_ssize_t i
        found.rows.count = found.labels.count = 0
        with nogil:
            for i in range(texts.count):
                outcome = self.kernel.features(
                    &self.c, scratch.c, texts.views[i], reading, with_rows
                )
                if outcome != CT_DONE:
                    break
                start[0, i + 1], start[1, i + 1] = found.rows.count, found.labels.count
        result = starts[0], copy_of(found.rows), starts[1], copy_of(found.labels)
        give_back(self.idle, scratch, outcome)
        return result

    def add_rows(
        self,
        Texts texts not None,
        ct_reading reading,
        const uint8_t[:, ::1] inputs not None,
        float[:, ::1] sums not None,
        uint32_t[::1] counts=None,
    ):
        cdef ct_byte_rows matrix = byte_rows(inputs)
        require(inputs.shape[0] == self.row_count, "rows for another dictionary")
        require(sums.shape[0] == texts.count and <size_t>sums.shape[1] == matrix.size, "other sums")
        require(counts is None or counts.shape[0] == texts.count, "counts for other texts")
        cdef _Scratch scratch = take_scratch(self.idle)
        cdef ct_outcome outcome = CT_DONE
        cdef Py_ssize_t i, k
        cdef size_t count = 0
        cdef bint takes_means = counts is None
        with nogil:
            for i in range(texts.count):
                outcome = self.kernel.sum(
                    &self.c, &matrix, scratch.c, texts.views[i], reading, &sums[i, 0], &count
                )
                if outcome != CT_DONE:
                    break
                if not takes_means:
                    counts[i] = <uint32_t>count
                elif count:
                    for k in range(sums.shape[1]):
                        sums[i, k] *= <float>(1.0 / count)
        give_back(self.idle, scratch, outcome)
