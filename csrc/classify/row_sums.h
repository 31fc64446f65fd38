/* Adds up rows that are scattered over a large matrix. */

enum { CACHE_LINE = 64, NARROW = 16, LINES_AHEAD = 64 };

INLINE const uint8_t *row_at(ct_byte_rows matrix, uint32_t row) {
    return matrix.bytes + (ptrdiff_t)row * matrix.stride;
}

/* A mapped file has its numbers at any address. */
INLINE float number_at(const uint8_t *row, size_t column) {
    float number;
    memcpy(&number, row + column * sizeof number, sizeof number);
    return number;
}

INLINE void prefetch_row(ct_byte_rows matrix, uint32_t row) {
    const uint8_t *bytes = row_at(matrix, row);
    size_t size = matrix.size * sizeof(float);
    for (size_t at = 0; at < size; at += CACHE_LINE) prefetch(bytes + at);
    prefetch(bytes + size - 1);
}

/* The sum stays in registers. */
INLINE void add_narrow(ct_byte_rows matrix, int size, const uint32_t *rows, const size_t *ends,
                       size_t runs, float *restrict sums) {
    /* The end of a run is hard to foresee, and the processor would not read ahead past it. */
    for (size_t i = 0; runs > 1 && i < ends[runs - 1]; i++) prefetch(row_at(matrix, rows[i]));
    for (size_t run = 0, i = 0; run < runs; run++, sums += size) {
        vec wide[NARROW / LANES];
        float rest[LANES];
        const int vectors = size / LANES, whole = vectors * LANES;
        for (int v = 0; v < vectors; v++) wide[v] = v_load(sums + v * LANES);
        for (int k = whole; k < size; k++) rest[k - whole] = sums[k];
        for (; i < ends[run]; i++) {
            const uint8_t *row = row_at(matrix, rows[i]);
            for (int v = 0; v < vectors; v++) {
                vec some;
                memcpy(&some, row + v * sizeof some, sizeof some);
                wide[v] = v_add(wide[v], some);
            }
            for (int k = whole; k < size; k++) rest[k - whole] += number_at(row, k);
        }
        for (int v = 0; v < vectors; v++) v_store(sums + v * LANES, wide[v]);
        for (int k = whole; k < size; k++) sums[k] = rest[k - whole];
    }
}

static void add_wide(ct_byte_rows matrix, const uint32_t *rows, const size_t *ends, size_t runs,
                     float *restrict sums) {
    size_t count = ends[runs - 1], ahead = LINES_AHEAD * NARROW / matrix.size + 1;
    for (size_t i = 0; i < ahead && i < count; i++) prefetch_row(matrix, rows[i]);
    for (size_t run = 0, i = 0; run < runs; run++, sums += matrix.size)
        for (; i < ends[run]; i++) {
            if (i + ahead < count) prefetch_row(matrix, rows[i + ahead]);
            const uint8_t *restrict row = row_at(matrix, rows[i]);
            for (size_t k = 0; k < matrix.size; k++) sums[k] += number_at(row, k);
        }
}

/* `rows` is one or more runs, which end at `ends`. Each is added to its own row of `sums`. */
static void add_runs(ct_byte_rows matrix, const uint32_t *rows, const size_t *ends, size_t runs,
                     float *sums) {
    if (matrix.size > NARROW) add_wide(matrix, rows, ends, runs, sums);
    AS_CONSTANT(SIZE, matrix.size, NARROW, add_narrow(matrix, SIZE, rows, ends, runs, sums))
}

static void add_rows(ct_byte_rows matrix, const uint32_t *rows, size_t count, float *sum) {
    if (count) add_runs(matrix, rows, &count, 1, sum);
}

static ct_outcome sum_features(const ct_dictionary *dictionary, const ct_byte_rows *matrix,
                               ct_scratch *scratch, ct_text text, ct_reading reading, float *sum,
                               size_t *count) {
    ct_features *features = &scratch->features;
    features->rows.count = features->labels.count = 0;
    ct_outcome outcome = list_features(dictionary, scratch, text, reading, true);
    if (outcome == CT_DONE)
        add_rows(*matrix, features->rows.at, *count = features->rows.count, sum);
    return outcome;
}
