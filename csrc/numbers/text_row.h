/* One line of a text file of vectors: a word, and then numbers. */
#ifndef CT_TEXT_ROW_H
#define CT_TEXT_ROW_H

#include <stddef.h>

#include "decimal.h"

typedef enum {
    CT_ROW_OK,
    CT_ROW_BLANK,
    CT_ROW_NO_WORD, /* a separator, and then only the numbers */
    CT_ROW_BAD,
} ct_row_status;

typedef struct {
    ct_row_status status;
    const char *word;
    size_t word_length;
} ct_row;

/* The last `size` fields go to `vector`, and the word is all that comes before them.
 * Spaces and tabs separate fields. `size` is 1 or more, and the line comes without its end. */
ct_row ct_parse_row(const char *line, size_t length, size_t size, float *vector);

#endif
