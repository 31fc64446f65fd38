# A dictionary and its matrices, laid out to predict.

_LOSSES = {"softmax": CT_SOFTMAX, "ova": CT_LOGISTIC, "ns": CT_LOGISTIC, "hs": CT_TREE}

# Below about this many multiplications, winning the GIL back could take far longer than the work.
cdef size_t WORTH_RELEASING = 1 << 16


@cython.final
cdef class Predictor:
    cdef ct_classifier c
    cdef const ct_classify_kernel *kernel
    cdef list idle, buffers
    cdef readonly Py_ssize_t label_count

    def __cinit__(
        self,
        Dictionary dictionary not None,
        const uint8_t[:, ::1] inputs not None,
        const uint8_t[:, ::1] word_sums not None,
        const uint32_t[::1] word_row_counts not None,
        str loss,
        outputs,
        children,
        const float[::1] prior_scores=None,
        float bias=0,
        float knee=0,
        float upper_slope=1,
    ):
        self.kernel, self.c.dictionary = dictionary.kernel, &dictionary.c
        self.c.loss = _LOSSES[loss]
        self.c.inputs, self.c.word_sums = byte_rows(inputs), byte_rows(word_sums)
        cdef Py_ssize_t width = self.c.inputs.size, summed = word_sums.shape[0]
        require(inputs.shape[0] == dictionary.row_count, "rows for another dictionary")
        require(word_sums.shape[1] == inputs.shape[1], "sums of another width")
        require(summed == len(word_row_counts) <= dictionary.c.word_count, "sums of other words")
        require(not summed or dictionary.c.ngrams.longest, "sums of words without n-grams")
        self.c.summed_words = <uint32_t>summed
        self.c.word_row_counts = &word_row_counts[0] if summed else NULL

        count = self.c.label_count = self.label_count = len(outputs)
        require(0 < count < 2**31 and outputs.shape == (count, width), "outputs of another shape")
        cdef const int32_t[:, ::1] cells = None
        if self.c.loss == CT_TREE:
            cells = children = np.array(children, np.int32)
            require(children.shape == (count - 1, 2), "a tree of other labels")
            is_below = (children > np.arange(count - 1)[:, None]) & (children < count - 1)
            require((is_below | (-count <= children) & (children < 0)).all(), "no tree")
            self.c.children = &cells[0, 0] if count > 1 else NULL
            laid_out = np.array(outputs, np.float32, order="C")
        else:
            laid_out = np.zeros((-(-count // CT_PANEL), CT_PANEL, width), np.float32)
            laid_out.reshape(-1, width)[:count] = outputs
            laid_out = laid_out.transpose(0, 2, 1)
        cdef const float[::1] numbers = aligned_copy(laid_out)
        self.c.outputs = &numbers[0]
        if prior_scores is not None:
            require(len(prior_scores) == count and self.c.loss != CT_TREE, "an unfit prior")
            self.c.calibration = ct_calibration(&prior_scores[0], bias, knee, upper_slope)
        self.idle = []
        self.buffers = [dictionary, inputs, word_sums, word_row_counts, numbers, cells]
        self.buffers.append(prior_scores)

    cdef int run(
        self,
        const ct_text *texts,
        size_t count,
        size_t size,
        ct_reading reading,
        ct_predictions out,
    ) except -1:
        cdef _Scratch scratch = take_scratch(self.idle)
        cdef ct_outcome outcome
        if (size + count * self.c.label_count) * (self.c.inputs.size + 16) < WORTH_RELEASING:
            outcome = self.kernel.predict(&self.c, scratch.c, texts, count, reading, out)
        else:
            with nogil:
                outcome = self.kernel.predict(&self.c, scratch.c, texts, count, reading, out)
        give_back(self.idle, scratch, outcome)

    def predict(
        self,
        Texts texts not None,
        ct_reading reading,
        float threshold,
        int32_t[:, ::1] labels not None,
        float[:, ::1] probabilities not None,
        Py_ssize_t start,
        Py_ssize_t stop,
    ):
        cdef Py_ssize_t k = labels.shape[1]
        require(1 <= k <= self.label_count and probabilities.shape[1] == k, "a k out of range")
        require(labels.shape[0] == probabilities.shape[0] == texts.count, "room for other texts")
        require(0 <= start <= stop <= texts.count, "a range outside the texts")
        if start == stop:
            return
        cdef ct_predictions out = ct_predictions(
            <uint32_t>k, threshold, &labels[start, 0], &probabilities[start, 0]
        )
        self.run(texts.views + start, stop - start, texts.size, reading, out)

    def predict_one(self, text, ct_reading reading, Py_ssize_t k, float threshold, tuple names):
        require(1 <= k <= self.label_count == len(names), "a k out of range, or other labels")
        cdef ct_text view = view_of(text)
        cdef int32_t *labels = <int32_t *>PyMem_Malloc(k * (sizeof(int32_t) + sizeof(float)))
        if not labels:
            raise MemoryError
        cdef float *probabilities = <float *>(labels + k)
        cdef ct_predictions out = ct_predictions(<uint32_t>k, threshold, labels, probabilities)
        cdef Py_ssize_t i, found = 0
        try:
            self.run(&view, 1, view.length, reading, out)
            while found < k and labels[found] >= 0:
                found += 1
            return tuple([names[labels[i]] for i in range(found)]), widened(probabilities, found)
        finally:
            PyMem_Free(labels)


cdef object new_array = np.empty


cdef widened(const float *numbers, Py_ssize_t count):
    """Through the bare buffer, since a memoryview would take as long as a short text does."""
    cdef Py_buffer buffer
    cdef Py_ssize_t i
    array = new_array(count)
    PyObject_GetBuffer(array, &buffer, PyBUF_WRITABLE)
    for i in range(count):
        (<double *>buffer.buf)[i] = numbers[i]
    PyBuffer_Release(&buffer)
    return array


def aligned_empty(Py_ssize_t size, Py_ssize_t offset=0):
    """``size`` bytes, of which the one at ``offset`` starts a cache line.

    A large array fills whole huge pages, which NumPy asks for, and which speed up scattered reads.
    """
    unit = 2 << 20 if size >= 1 << 20 else 64
    room = np.empty(size + 2 * unit + 64, np.uint8)
    skip = -room.ctypes.data % unit + -offset % 64
    return room[skip : skip + size]


cdef aligned_copy(array):
    flat = aligned_empty(array.nbytes).view(np.float32)
    flat.reshape(array.shape)[...] = array
    return flat
