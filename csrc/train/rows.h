/* Finding, averaging, scaling and merging whole rows.

   Threads read and write the shared matrices without locks (Hogwild). Every shared address comes
   from row_at() or merge_row(), so the deliberate races all start here. A race can lose part of
   one small step, and can never yield an index. */

enum { ROW_TILE = REGISTERS >= 32 ? 16 : 13 }; /* vectors of one row held in registers at once */

/* The vectors that cover a row. */
INLINE int columns_of(const ct_objective *objective) {
    return (objective->size + LANES - 1) / LANES;
}

INLINE float *row_at(const ct_rows *rows, uint32_t row, size_t stride) {
    /* Masks rather than a choice, since a branch here would be a coin toss. */
    uintptr_t hot = (uintptr_t)0 - ((uintptr_t)row < rows->hot_count);
    uintptr_t base = ((uintptr_t)rows->copies & hot) | ((uintptr_t)rows->shared & ~hot);
    return (float *)(base + (uintptr_t)row * (uint32_t)(stride * sizeof(float)));
}

INLINE void prefetch_row(const float *row, size_t stride) {
    for (size_t at = 0; at < stride; at += CT_ROW_ALIGNMENT) prefetch(row + at);
}

INLINE void mean_tile(const int width, int at, float *const *rows, int count, float *mean) {
    vec sums[ROW_TILE], share = v_all(1.0f / (float)count);
    UNROLL for (int k = 0; k < width; k++) sums[k] = v_all(0.0f);
    for (int i = 0; i < count; i++) {
        const float *row = opaque(rows[i] + at);
        UNROLL for (int k = 0; k < width; k++) sums[k] = v_add(sums[k], v_load(row + k * LANES));
    }
    UNROLL for (int k = 0; k < width; k++) v_store(mean + at + k * LANES, v_mul(sums[k], share));
}

NOINLINE void mean_of_rows(int columns, float *const *rows, int count, float *mean) {
    for (int column = 0; column < columns; column += ROW_TILE)
        AS_CONSTANT(WIDTH, smaller(ROW_TILE, columns - column), ROW_TILE,
                    mean_tile(WIDTH, column * LANES, rows, count, mean))
}

INLINE void scale_row(int columns, float *row, float factor) {
    for (int at = 0; at < columns * LANES; at += LANES)
        v_store(row + at, v_mul(v_all(factor), v_load(row + at)));
}

/* Threads that saw the same error each correct it, and the sum of their changes would overshoot.
   So a change is handed on less its projection on what the others have added meanwhile: unrelated
   changes add up, and equal ones count once, however many threads there are. */
INLINE void merge_row(const ct_rows *rows, uint32_t hot, size_t stride) {
    float *shared = rows->shared + hot * stride;
    float *copy = rows->copies + hot * stride, *base = rows->bases + hot * stride;
    vec overlap = v_all(0.0f), norm = v_all(1e-30f);
    for (size_t at = 0; at < stride; at += LANES) {
        vec before = v_load(base + at), others = v_sub(v_load(shared + at), before);
        overlap = v_fma(others, v_sub(v_load(copy + at), before), overlap);
        norm = v_fma(others, others, norm);
    }
    vec fresh = v_all(1 - clip(v_sum(overlap) / v_sum(norm), 0, 1));
    for (size_t at = 0; at < stride; at += LANES) {
        vec others = v_sub(v_load(shared + at), v_load(base + at));
        vec merged = v_fma(fresh, others, v_load(copy + at));
        v_store(shared + at, merged);
        v_store(copy + at, merged);
        v_store(base + at, merged);
    }
}

/* Merges the hot rows whose turn it is, or all of them. Turns are staggered by row. */
static void merge_hot_rows(const ct_objective *objective, ct_worker *worker, int all) {
    const ct_rows *matrices[] = {&worker->skipgram.inputs, &worker->skipgram.nodes,
                                 &worker->skipgram.outputs, &worker->cbow.inputs,
                                 &worker->cbow.nodes, &worker->cbow.outputs};
    for (size_t matrix = 0; matrix < sizeof matrices / sizeof *matrices; matrix++) {
        const ct_rows *rows = matrices[matrix];
        for (uint32_t hot = 0; hot < rows->hot_count; hot++)
            if (all || ((worker->batches + hot) & rows->hot_masks[hot]) == 0)
                merge_row(rows, hot, objective->stride);
    }
}
