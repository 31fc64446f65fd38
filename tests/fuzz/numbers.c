/* libFuzzer harness for csrc/numbers: no input reads or writes out of bounds, every number is
 * the one that strtof reads, and what is printed reads back. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "numbers/text_row.h"

static void require(int holds) {
    if (!holds) abort();
}

static int same(float a, float b) { return isnan(a) ? isnan(b) : !memcmp(&a, &b, sizeof a); }

static void check_number(const char *text, size_t length) {
    float value;
    const char *after = ct_parse_float(text, text + length, &value);
    if (!after) return;
    require(after > text && after <= text + length);
    char *copy = calloc((size_t)(after - text) + 1, 1), *rest;
    memcpy(copy, text, (size_t)(after - text));
    require(same(value, strtof(copy, &rest)) && !*rest);
    free(copy);
}

static void check_printing(const float *vector, size_t size) {
    char *line = malloc(2 + size * (CT_FLOAT_BYTES + 1) + CT_FLOAT_ROOM);
    float *again = malloc(size * sizeof *again);
    memcpy(line, "w ", 2);
    size_t length = (size_t)(ct_print_floats(vector, size, ' ', line + 2) - line);
    require(length <= 1 + size * (CT_FLOAT_BYTES + 1));
    require(ct_parse_row(line, length, size, again).status == CT_ROW_OK);
    for (size_t i = 0; i < size; i++) require(same(vector[i], again[i]));
    free(again);
    free(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
    const char *text = (const char *)data;
    check_number(text, length);
    for (size_t size = 1; size <= 3; size++) {
        float *vector = malloc(size * sizeof *vector);
        ct_row row = ct_parse_row(text, length, size, vector);
        if (row.status == CT_ROW_OK) {
            require(row.word >= text && row.word_length > 0 && row.word_length < length);
            require(row.word + row.word_length < text + length);
            check_printing(vector, size);
        }
        if (length >= size * sizeof *vector) {
            memcpy(vector, data, size * sizeof *vector);
            check_printing(vector, size);
        }
        free(vector);
    }
    return 0;
}
