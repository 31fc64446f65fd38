/* Adds up the rows of each word's n-grams. */
#ifndef CT_SUMS_H
#define CT_SUMS_H

#include <stddef.h>
#include <stdint.h>

/* Rows of `size` floats, `stride` bytes apart. A fastText file has them at any address. */
typedef struct {
    const uint8_t *bytes;
    ptrdiff_t stride;
    size_t size;
} ct_byte_rows;

/* Adds rows[starts[i]] up to rows[starts[i + 1]] to row i of `sums`, for each i under `count`. */
void ct_add_rows(const ct_byte_rows *, const int64_t *starts, const uint32_t *rows, size_t count,
                 float *sums);

#endif
