/* Finding, summing, scaling and merging whole rows.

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
    uintptr_t place = rows->places ? rows->places[row] : row;
    uintptr_t hot = (uintptr_t)0 - (place < rows->hot_count);
    uintptr_t base = ((uintptr_t)rows->copies & hot) | ((uintptr_t)rows->shared & ~hot);
    return (float *)(base + ((place & hot) | (row & ~hot)) * (uint32_t)(stride * sizeof(float)));
}

INLINE void prefetch_row(const float *row, size_t stride) {
    for (size_t at = 0; at < stride; at += CT_ROW_ALIGNMENT) prefetch(row + at);
}

/* Runs `statement` for each tile of a row, with its first float as `at` and WIDTH vectors in it. */
#define EACH_TILE(columns, statement) \
    for (int column = 0; column < (columns); column += ROW_TILE) { \
        const size_t at = (size_t)column * LANES; \
        AS_CONSTANT(WIDTH, smaller(ROW_TILE, (columns) - column), ROW_TILE, statement) \
    }

/* `to` becomes, or with `adds` gains, `factor` times `sums`. */
INLINE void store_tile(const int width, const int adds, const vec *sums, float factor, float *to) {
    UNROLL for (int k = 0; k < width; k++)
        v_store(to + k * LANES, adds ? v_fma(sums[k], v_all(factor), v_load(to + k * LANES))
                                     : v_mul(sums[k], v_all(factor)));
}

INLINE void sum_tile(const int width, const int adds, size_t at, float *const *rows, int count,
                     float factor, float *to) {
    vec sums[ROW_TILE];
    UNROLL for (int k = 0; k < width; k++) sums[k] = v_all(0.0f);
    for (int i = 0; i < count; i++) {
        const float *row = opaque(rows[i] + at);
        UNROLL for (int k = 0; k < width; k++) sums[k] = v_add(sums[k], v_load(row + k * LANES));
    }
    store_tile(width, adds, sums, factor, to + at);
}

NOINLINE void set_to_sum(int columns, float *const *rows, int count, float factor, float *to) {
    EACH_TILE(columns, sum_tile(WIDTH, 0, at, rows, count, factor, to))
}

NOINLINE void add_sum(int columns, float *const *rows, int count, float factor, float *to) {
    EACH_TILE(columns, sum_tile(WIDTH, 1, at, rows, count, factor, to))
}

INLINE void scale_row(int columns, float *row, float factor) {
    for (int at = 0; at < columns * LANES; at += LANES)
        v_store(row + at, v_mul(v_all(factor), v_load(row + at)));
}

/* Threads that saw the same error each correct it, and the sum of their changes would overshoot.
   So a change is handed on less its projection on what the others have added meanwhile: unrelated
   changes add up, and equal ones count once, however many threads there are. */
INLINE void merge_row(const ct_rows *rows, uint32_t hot, size_t stride) {
    float *shared = rows->shared + rows->hot_rows[hot] * stride;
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
                                 &worker->cbow.nodes, &worker->cbow.outputs,
                                 &worker->cbow.positions};
    for (size_t matrix = 0; matrix < sizeof matrices / sizeof *matrices; matrix++) {
        const ct_rows *rows = matrices[matrix];
        for (uint32_t hot = 0; hot < rows->hot_count; hot++)
            if (all || ((worker->batches + hot) & rows->hot_masks[hot]) == 0)
                merge_row(rows, hot, objective->stride);
    }
}
