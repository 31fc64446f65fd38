"""The loops over the rows of a merge. See the .pyi for what each call does."""

from libc.string cimport memcmp, memcpy

cdef extern from "cluster/settle.h" nogil:
    enum: CT_MAX_DIRECTIONS

    ctypedef struct ct_damping:
        size_t size, rank_stride
        int ranks, direction_count
        const float *directions
        const float *strengths
        float max_overshoot
        const float *axis

    float ct_settle_row(
        const ct_damping *, const float *copies, float rate_sum, float *base, float *merged
    )

MAX_DIRECTIONS = CT_MAX_DIRECTIONS


cdef int require(bint condition) except -1:
    if not condition:
        raise ValueError("the arrays of a merge do not fit together")
    return 0


cdef int check_block(
    const float[:, :, ::1] block, Py_ssize_t at, Py_ssize_t width, Py_ssize_t size
) except -1:
    return require(0 <= at <= block.shape[1] - width and 0 < size == block.shape[2])


cdef int check_prefixes(const float[:, ::1] rows, const float[:, ::1] prefixes) except -1:
    return require(rows.shape[0] == prefixes.shape[0] and 0 < prefixes.shape[1] <= rows.shape[1])


cdef int check_grid(const Py_ssize_t[:, :] grid, Py_ssize_t ranks, Py_ssize_t rows) except -1:
    cdef Py_ssize_t rank, column
    for rank in range(grid.shape[0]):
        for column in range(grid.shape[1]):
            require(grid[rank, column] < rows)
    return require(grid.shape[0] == ranks)


def mark_changed(
    const float[:, ::1] rows not None,
    const float[:, ::1] prefixes not None,
    const Py_ssize_t[::1] asked not None,
    int[::1] marks not None,
):
    check_prefixes(rows, prefixes)
    require(asked.shape[0] == marks.shape[0])
    cdef Py_ssize_t place, row, width = prefixes.shape[1] * sizeof(float)
    for place in range(asked.shape[0]):
        require(0 <= asked[place] < rows.shape[0])
    with nogil:
        for place in range(asked.shape[0]):
            row = asked[place]
            marks[place] = memcmp(&rows[row, 0], &prefixes[row, 0], width) != 0


def pack(
    const float[:, ::1] rows not None,
    const Py_ssize_t[:, :] grid not None,
    float[:, :, ::1] block not None,
    Py_ssize_t at,
):
    check_block(block, at, grid.shape[1], rows.shape[1])
    check_grid(grid, block.shape[0], rows.shape[0])
    cdef Py_ssize_t rank, column, row, width = rows.shape[1] * sizeof(float)
    with nogil:
        for column in range(grid.shape[1]):
            for rank in range(grid.shape[0]):
                row = grid[rank, column]
                if row >= 0:
                    memcpy(&block[rank, at + column, 0], &rows[row, 0], width)


def unpack(
    float[:, ::1] rows not None,
    float[:, ::1] prefixes not None,
    const Py_ssize_t[:, :] grid not None,
    const float[:, :, ::1] block not None,
    Py_ssize_t at,
):
    check_block(block, at, grid.shape[1], rows.shape[1])
    check_prefixes(rows, prefixes)
    check_grid(grid, block.shape[0], rows.shape[0])
    cdef Py_ssize_t rank, column, row
    cdef const float *values
    with nogil:
        for column in range(grid.shape[1]):
            for rank in range(grid.shape[0]):
                row = grid[rank, column]
                if row >= 0:
                    values = &block[rank, at + column, 0]
                    memcpy(&rows[row, 0], values, rows.shape[1] * sizeof(float))
                    memcpy(&prefixes[row, 0], values, prefixes.shape[1] * sizeof(float))


def settle(
    const float[:, :, ::1] copies not None,
    float[:, ::1] merged not None,
    Py_ssize_t at,
    *,
    float[:, ::1] bases not None,
    const Py_ssize_t[::1] kept not None,
    const float[::1] rate_sums not None,
    const float[:, ::1] directions not None,
    const float[::1] strengths not None,
    float max_overshoot,
    const float[::1] axis,
):
    cdef Py_ssize_t place, count = kept.shape[0], size = bases.shape[1]
    check_block(copies, at, count, size)
    require(copies.shape[0] and copies.shape[1] == merged.shape[0])
    require(size == merged.shape[1] == directions.shape[1])
    require(count == rate_sums.shape[0])
    require(0 < directions.shape[0] == strengths.shape[0] - 1 <= CT_MAX_DIRECTIONS)
    require(axis is None or axis.shape[0] == size)
    cdef ct_damping damping
    damping.size = size
    damping.ranks = copies.shape[0]
    damping.rank_stride = copies.shape[1] * size
    damping.direction_count = directions.shape[0]
    damping.directions = &directions[0, 0]
    damping.strengths = &strengths[0]
    damping.max_overshoot = max_overshoot
    damping.axis = NULL
    if axis is not None:
        damping.axis = &axis[0]
    cdef double lost = 0
    for place in range(count):
        require(0 <= kept[place] < bases.shape[0])
    with nogil:
        for place in range(count):
            lost += ct_settle_row(
                &damping,
                &copies[0, at + place, 0],
                rate_sums[place],
                &bases[kept[place], 0],
                &merged[at + place, 0],
            )
    return lost
