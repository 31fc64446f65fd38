# A stream of examples, each of which is a bag of rows with its targets. See ct_example.

cdef extern from "text/bits.h" nogil:
    void PREFETCH(const void *)


cdef inline uint32_t highest(const uint32_t *values, size_t count, uint32_t found) noexcept nogil:
    cdef size_t i
    for i in range(count):
        found = values[i] if values[i] > found else found
    return found


@cython.final
cdef class Examples:
    """Finds the examples in ``ids``, and checks them."""

    cdef const uint32_t[::1] ids
    cdef int64_t[::1] places
    cdef Py_ssize_t feature_count, target_count, longest
    cdef readonly object starts

    def __cinit__(
        self, const uint32_t[::1] ids not None, Py_ssize_t feature_count, Py_ssize_t target_count
    ):
        cdef int64_t at = 0, count = 0, end = ids.shape[0], i
        cdef uint32_t last_row = 0, last_target = 0
        cdef const ct_example *example
        self.ids, self.feature_count, self.target_count = ids, feature_count, target_count
        with nogil:
            while at + 2 <= end:
                at += 2 + <int64_t>ids[at] + 2 * <int64_t>ids[at + 1]
                count += 1
        require(at == end and count < 2**32, "a stream that is not one of examples")
        self.starts = np.zeros(count + 1, np.int64)
        self.places = self.starts
        with nogil:
            for i in range(count):
                example = <const ct_example *>&ids[self.places[i]]
                last_target = highest(example.targets, example.target_count, last_target)
                last_row = highest(ct_rows_of(example), example.row_count, last_row)
                self.longest = max(self.longest, <Py_ssize_t>example.row_count)
                self.places[i + 1] = self.places[i] + ct_length_of(example)
        require(last_row < feature_count and last_target < target_count, "examples out of range")
        self.starts.flags.writeable = False

    def __len__(self):
        return self.places.shape[0] - 1

    def row_uses(self, Py_ssize_t stride):
        """How often each row is in a bag, in every ``stride``-th example."""
        require(stride > 0, "no stride")
        uses = np.zeros(self.feature_count, np.float32)
        cdef float[::1] cells = uses
        cdef const ct_example *example
        cdef Py_ssize_t i = 0, k
        with nogil:
            while i < self.places.shape[0] - 1:
                example = <const ct_example *>&self.ids[self.places[i]]
                for k in range(example.row_count):
                    cells[ct_rows_of(example)[k]] += 1
                i += stride
        return uses


def pack_examples(
    const int64_t[::1] row_starts not None,
    const uint32_t[::1] rows not None,
    const int64_t[::1] target_starts not None,
    const uint32_t[::1] targets not None,
    const float[::1] weights,
):
    """The stream of these examples. Without ``weights``, a bag's rows share a weight of 1."""
    cdef Py_ssize_t count = row_starts.shape[0] - 1, i, k, at = 0
    if not count:
        return np.empty(0, np.uint32)
    require_starts(row_starts, count, rows.shape[0], (0, 2**31), "bags")
    require_starts(target_starts, count, targets.shape[0], (0, 2**31), "targets")
    require(weights is None or weights.shape[0] == rows.shape[0], "weights for other rows")
    stream = np.empty(2 * count + targets.shape[0] + 2 * rows.shape[0], np.uint32)
    cdef uint32_t[::1] ids = stream
    cdef float[::1] floats = stream.view(np.float32)
    cdef Py_ssize_t first, length
    cdef bint has_weights = weights is not None
    with nogil:
        for i in range(count):
            first, length = row_starts[i], row_starts[i + 1] - row_starts[i]
            ids[at], ids[at + 1] = target_starts[i + 1] - target_starts[i], length
            at += 2
            for k in range(target_starts[i], target_starts[i + 1]):
                ids[at] = targets[k]
                at += 1
            for k in range(length):
                ids[at + k] = rows[first + k]
            for k in range(length):
                floats[at + length + k] = weights[first + k] if has_weights else 1.0 / length
            at += 2 * length
    return stream


@cython.final
cdef class UsedFeatures:
    """Numbers the features that bags use, so that the others need no row.

    The first ``kept`` have their own numbers, and the others get the next ones as they are met.
    """

    # For each feature: its number plus one, or 0, and where in a block it was last listed.
    cdef uint32_t[:, ::1] table
    cdef list met
    cdef readonly uint32_t count

    def __cinit__(self, uint32_t feature_count, uint32_t kept):
        require(kept <= feature_count, "more kept features than features")
        table = np.zeros((feature_count, 2), np.uint32)
        table[:kept, 0] = np.arange(1, kept + 1)
        self.table, self.count, self.met = table, kept, [np.empty(0, np.uint32)]

    def others(self):
        """The features that have the numbers from ``kept`` on."""
        return np.concatenate(self.met)

    def means(self, const int64_t[::1] starts not None, const uint32_t[::1] features not None):
        """The bags' starts, numbers and weights. Each feature is listed once, with its share."""
        cdef Py_ssize_t count = starts.shape[0] - 1, total = features.shape[0], i, k
        require_starts(starts, count, total, (0, 2**31), "bags")
        require(total < 2**32, "too many features at once")
        require_below(features, self.table.shape[0], "features")
        found = np.zeros(count + 1, np.int64), np.zeros(total + 1, "u4"), np.zeros(total + 1, "f4")
        met = np.empty(total + 1, np.uint32)
        cdef int64_t[::1] new_starts = found[0]
        cdef uint32_t[::1] numbers = found[1], new = met
        cdef float[::1] weights = found[2]
        cdef uint32_t at = 0, first, place, number, before = self.count, known = self.count
        cdef uint32_t is_new, is_repeat
        cdef uint32_t *entry
        cdef float share
        with nogil:
            for i in range(count):
                first = at
                # Without branches, which would be coin tosses.
                for k in range(starts[i], starts[i + 1]):
                    PREFETCH(&self.table[features[min(k + 32, total - 1)], 0])
                    entry = &self.table[features[k], 0]
                    is_new = entry[0] == 0
                    new[known - before] = features[k]
                    known += is_new
                    entry[0] |= known * is_new
                    number, place = entry[0] - 1, min(entry[1], at)
                    is_repeat = (place >= first) & (place < at) & (numbers[place] == number)
                    entry[1] = place = at - (at - place) * is_repeat
                    numbers[at] = number
                    weights[place] += 1
                    at += 1 - is_repeat
                share = 1.0 / max(starts[i + 1] - starts[i], 1)
                for k in range(first, at):
                    weights[k] *= share
                new_starts[i + 1] = at
        self.met.append(met[: known - before].copy())
        self.count = known
        return found[0], found[1][:at], found[2][:at]
