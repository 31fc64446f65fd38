#ifndef CT_ROW_ALIGNMENT_H
#define CT_ROW_ALIGNMENT_H

#include <stddef.h>

/* The floats in a cache line. A model's rows have no gaps between them, and may start anywhere.
   A thread's own rows start on cache lines, and are padded with zeros. */
enum { CT_ROW_ALIGNMENT = 16 };

/* The floats from one of a thread's own rows to the next. */
static inline size_t ct_padded(int size) {
    return ((size_t)size + CT_ROW_ALIGNMENT - 1) / CT_ROW_ALIGNMENT * CT_ROW_ALIGNMENT;
}

#endif
