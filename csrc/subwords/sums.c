#include "sums.h"

#include <string.h>

#include "../text/bits.h"

enum { ROWS_AHEAD = 4, CACHE_LINE = 64 };

static void add_row(float *restrict sum, const uint8_t *restrict row, size_t size) {
    for (size_t k = 0; k < size; k++) {
        float value;
        memcpy(&value, row + k * sizeof value, sizeof value);
        sum[k] += value;
    }
}

static const uint8_t *row_at(const ct_byte_rows *matrix, uint32_t row) {
    return matrix->bytes + (ptrdiff_t)row * matrix->stride;
}

/* Hashing scatters the rows over gigabytes, so without this each would wait for its own page. */
static void prefetch(const uint8_t *row, size_t bytes) {
    for (size_t at = 0; at < bytes; at += CACHE_LINE) PREFETCH(row + at);
}

void ct_add_rows(const ct_byte_rows *matrix, const int64_t *starts, const uint32_t *rows,
                 size_t count, float *sums) {
    for (size_t i = 0; i < count; i++)
        for (int64_t at = starts[i]; at < starts[i + 1]; at++) {
            if (at + ROWS_AHEAD < starts[count])
                prefetch(row_at(matrix, rows[at + ROWS_AHEAD]), matrix->size * sizeof *sums);
            add_row(sums + i * matrix->size, row_at(matrix, rows[at]), matrix->size);
        }
}
