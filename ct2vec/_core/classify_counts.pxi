# Counts the rows of training texts, for the weights that a recipe gives them.


cdef require_below(const uint32_t[::1] rows, Py_ssize_t limit):
    require(not rows.shape[0] or np.max(rows) < limit, "a row out of range")


cdef require_bags(const int64_t[::1] starts, const uint32_t[::1] rows, Py_ssize_t row_count):
    require(starts.shape[0] and starts[0] == 0, "bags without a start")
    require(starts[starts.shape[0] - 1] == rows.shape[0], "bags of other rows")
    require((np.diff(starts) >= 0).all(), "bags out of order")
    require_below(rows, row_count)


def count_uses(const uint32_t[::1] rows not None, uint8_t[::1] uses not None):
    require_below(rows, uses.shape[0])
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            uses[rows[i]] += uses[rows[i]] < 255


def merge_repeats(
    const int64_t[::1] starts not None,
    const uint32_t[::1] rows not None,
    uint32_t[::1] places not None,
):
    require_bags(starts, rows, places.shape[0])
    result = np.zeros_like(starts), np.empty_like(rows), np.empty(rows.shape[0], np.float32)
    cdef int64_t[::1] new_starts = result[0]
    cdef uint32_t[::1] new_rows = result[1]
    cdef float[::1] counts = result[2]
    cdef Py_ssize_t bag, i, first, place, end = 0
    with nogil:
        for bag in range(starts.shape[0] - 1):
            first = end
            for i in range(starts[bag], starts[bag + 1]):
                # A place that an earlier bag left lies past this one's end, or has another row.
                place = first + places[rows[i]]
                if place < end and new_rows[place] == rows[i]:
                    counts[place] += 1
                else:
                    places[rows[i]], new_rows[end], counts[end] = end - first, rows[i], 1
                    end += 1
            new_starts[bag + 1] = end
    return result[0], result[1][:end], result[2][:end]


@cython.final
cdef class CountedBags:
    cdef const int64_t[::1] starts
    cdef const uint32_t[::1] rows
    cdef const float[::1] counts
    cdef Py_ssize_t row_count

    def __cinit__(
        self,
        const int64_t[::1] starts not None,
        const uint32_t[::1] rows not None,
        const float[::1] counts not None,
        Py_ssize_t row_count,
    ):
        require_bags(starts, rows, row_count)
        require(counts.shape[0] == rows.shape[0], "counts of other rows")
        self.starts, self.rows, self.counts, self.row_count = starts, rows, counts, row_count

    cdef Py_ssize_t size_of(self, const int64_t[::1] chosen) except -1:
        cdef Py_ssize_t n, size = 0
        for n in range(chosen.shape[0]):
            if not 0 <= chosen[n] < self.starts.shape[0] - 1:
                require(False, "a bag out of range")
            size += self.starts[chosen[n] + 1] - self.starts[chosen[n]]
        return size

    def tally(self, const int64_t[::1] chosen not None, float[:, ::1] room not None):
        require(room.shape[0] == self.row_count and room.shape[1] == 2, "room for other rows")
        met = np.empty(min(self.size_of(chosen), self.row_count) + 1, np.uint32)
        cdef uint32_t[::1] rows = met
        cdef Py_ssize_t n, i, count = 0
        cdef uint32_t row
        with nogil:
            for n in range(chosen.shape[0]):
                for i in range(self.starts[chosen[n]], self.starts[chosen[n] + 1]):
                    row = rows[count] = self.rows[i]
                    count += (room[row, 0] == 0) & (count < self.row_count)
                    room[row, 0] += 1
                    room[row, 1] += self.counts[i]
        tallies = np.empty((2, count), np.float32)
        cdef float[:, ::1] cells = tallies
        with nogil:
            for i in range(count):
                cells[0, i], cells[1, i] = room[rows[i], 0], room[rows[i], 1]
                room[rows[i], 0] = room[rows[i], 1] = 0
        return met[:count].copy(), tallies[0], tallies[1]

    def scaled(
        self, const int64_t[::1] chosen not None, const float[::1] squares not None, float floor
    ):
        require(squares.shape[0] == self.row_count, "squares of other rows")
        size = self.size_of(chosen)
        result = np.zeros(len(chosen) + 1, np.int64), np.empty(size, "u4"), np.empty(size, "f4")
        cdef int64_t[::1] starts = result[0]
        cdef uint32_t[::1] rows = result[1]
        cdef float[::1] weights = result[2]
        cdef Py_ssize_t n, i, first, length, at = 0
        cdef float total
        with nogil:
            for n in range(chosen.shape[0]):
                first = self.starts[chosen[n]]
                length, total = self.starts[chosen[n] + 1] - first, floor
                for i in range(first, first + length):
                    total += self.counts[i] * self.counts[i] * squares[self.rows[i]]
                total = 1 / sqrtf(total)
                for i in range(length):
                    rows[at + i] = self.rows[first + i]
                    weights[at + i] = self.counts[first + i] * total
                at = starts[n + 1] = at + length
        return result
