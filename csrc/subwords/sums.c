#include "sums.h"

#include <string.h>

static void add_row(float *restrict sum, const uint8_t *restrict row, size_t size) {
    for (size_t k = 0; k < size; k++) {
        float value;
        memcpy(&value, row + k * sizeof value, sizeof value);
        sum[k] += value;
    }
}

void ct_add_rows(const ct_byte_rows *matrix, const int64_t *starts, const uint32_t *rows,
                 size_t count, float *sums) {
    for (size_t i = 0; i < count; i++)
        for (int64_t at = starts[i]; at < starts[i + 1]; at++)
            add_row(sums + i * matrix->size, matrix->bytes + (ptrdiff_t)rows[at] * matrix->stride,
                    matrix->size);
}
