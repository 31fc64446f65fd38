# Inference: a new document's row is trained while the rest of the model is frozen.

cdef inline uint64_t mixed(uint64_t state, uint64_t value) noexcept nogil:
    """A step of Knuth's linear congruential generator, whose upper bits are the random ones."""
    return (state ^ (state >> 29) ^ value) * 6364136223846793005ULL + 1442695040888963407ULL


cdef void infer_row(
    Worker worker, const uint32_t *ids, int64_t count, uint64_t seed, const float[::1] rates,
    float *row,
) noexcept nogil:
    """Every draw follows from ``seed`` and the words, so a text always gets the same vector."""
    cdef ct_worker *state = &worker.state
    cdef int64_t i
    cdef int size = worker.plan.objective.size
    for i in range(1, count):
        seed = mixed(seed, ids[i])
    for i in range(size):
        seed = mixed(seed, 0)
        row[i] = (<float>(seed >> 40) / (1 << 24) - 0.5) / size
    if count == 1:
        memset(row, 0, size * sizeof(float))
    state.skipgram.tags.rows = state.cbow.tags.rows = row
    for i in range(rates.shape[0]):
        state.skipgram.rate = state.cbow.rate = rates[i]
        ct_start_reading(&worker.reader, ids, count, seed + i)
        while not worker.plan.stopped and worker.read_batch(rates[i]):
            worker.plan.kernel.train(&worker.plan.objective, state, &worker.batch)


def infer(
    Worker worker not None,
    const uint32_t[::1] ids,
    const int64_t[::1] starts,
    uint64_t seed,
    const float[::1] rates,
    float[:, ::1] rows,
):
    """Fill in a row for each document, with a pass at each of the ``rates``.

    A document is ``ids[starts[i]:starts[i + 1]]``: the id of the first tag, and then its words.
    """
    cdef Py_ssize_t i
    require(worker.plan.objective.frozen, "a step that is no inference")
    require(rows.shape[1] == worker.plan.objective.size, "a misshapen matrix")
    require(starts.shape[0] == rows.shape[0] + 1 and starts[0] == 0, "documents without rows")
    for i in range(rows.shape[0]):
        require(starts[i] < starts[i + 1] <= ids.shape[0], "documents out of range")
    with nogil:
        for i in range(rows.shape[0]):
            infer_row(worker, &ids[starts[i]], starts[i + 1] - starts[i], seed, rates, &rows[i, 0])
