/* Finding, summing, scaling and merging whole rows.

   Threads read and write the shared matrices without locks (Hogwild). Every shared address comes
   from row_at() or merge_row(), so the deliberate races all start here. A race can lose part of
   one small step, and can never yield an index. */

/* The vectors of one row that are held in registers at once, where that matters and where not. */
enum { ROW_STRIP = REGISTERS >= 32 ? 16 : 13, SHORT_STRIP = 4 };

INLINE float *row_at(const ct_rows *rows, uint32_t row, int size) {
    /* Masks rather than a choice, since a branch here would be a coin toss. */
    uintptr_t place = rows->places ? rows->places[row] : row;
    uintptr_t hot = (uintptr_t)0 - (place < rows->hot_count);
    uintptr_t base = ((uintptr_t)rows->copies & hot) | ((uintptr_t)rows->shared & ~hot);
    uint32_t stride = (uint32_t)size + ((uint32_t)(ct_padded(size) - (size_t)size) & (uint32_t)hot);
    return (float *)(base + (uintptr_t)(uint32_t)((place & hot) | (row & ~hot)) * stride * sizeof(float));
}

/* One line that is left out costs as long a wait as the whole row. */
INLINE void prefetch_row(const float *row, int size) {
    const float *last = row + size - 1;
    for (; last - row >= 4 * CT_ROW_ALIGNMENT; row += 4 * CT_ROW_ALIGNMENT)
        UNROLL for (int line = 0; line < 4; line++) prefetch(row + line * CT_ROW_ALIGNMENT);
    for (; row < last; row += CT_ROW_ALIGNMENT) prefetch(row);
    prefetch(last);
}

/* The columns of a row that are held in registers at once: `width` vectors, from the float `at`.
   The last of them has `lanes` floats. */
typedef struct {
    int width, lanes;
    size_t at;
} strip;

INLINE int lanes_of(strip s, int k) { return k == s.width - 1 ? s.lanes : LANES; }

/* Vector k of a strip that starts at `from` or `to`. */
INLINE vec strip_load(strip s, const float *from, int k) {
    return v_load_first(from + k * LANES, lanes_of(s, k));
}
INLINE void strip_store(strip s, float *to, int k, vec a) {
    v_store_first(to + k * LANES, a, lanes_of(s, k));
}

/* Runs `statement` for each strip of a row, as `s`, whose width is a constant up to `widest`. */
#define EACH_STRIP(size, widest, statement) \
    { \
        enum { WIDEST = (widest) }; \
        size_t at = 0; \
        int left = (size); \
        for (; left >= WIDEST * LANES; left -= WIDEST * LANES, at += WIDEST * LANES) { \
            const strip s = ((strip){WIDEST, LANES, at}); \
            statement; \
        } \
        AS_CONSTANT(WIDTH, (left + LANES - 1) / LANES, WIDEST, \
                    const strip s = ((strip){WIDTH, left - (WIDTH - 1) * LANES, at}); statement) \
    }

/* Fetches the lines of `count` rows that lie beside the one vector `s`. Spread through the
   arithmetic, these seldom queue up behind one another. */
INLINE void fetch_columns(strip s, float *const *rows, const int count) {
    if (s.at % CT_ROW_ALIGNMENT == 0)
        UNROLL for (int j = 0; j < count; j++) prefetch(rows[j] + s.at);
}

/* A row that starts within a line may end in one that fetch_columns does not reach. */
INLINE void fetch_ends(int size, float *const *rows, const int count) {
    for (int j = 0; j < count; j++) prefetch(rows[j] + size - 1);
}

/* `to` becomes, or with `adds` gains, `factor` times `sums`. */
INLINE void store_strip(strip s, const int adds, const vec *sums, float factor, float *to) {
    UNROLL for (int k = 0; k < s.width; k++)
        strip_store(s, to, k, adds ? v_fma(sums[k], v_all(factor), strip_load(s, to, k))
                                   : v_mul(sums[k], v_all(factor)));
}

INLINE void add_scaled_strip(strip s, const float *row, float factor, float *to) {
    vec values = strip_load(s, row + s.at, 0);
    store_strip(s, 1, &values, factor, to + s.at);
}

INLINE void add_scaled_row(int size, const float *row, float factor, float *to) {
    EACH_STRIP(size, 1, add_scaled_strip(s, row, factor, to))
}

INLINE void scale_strip(strip s, float *row, float factor) {
    UNROLL for (int k = 0; k < s.width; k++)
        strip_store(s, row, k, v_mul(v_all(factor), strip_load(s, row, k)));
}

NOINLINE void scale_row(int size, float *row, float factor) {
    EACH_STRIP(size, SHORT_STRIP, scale_strip(s, row + s.at, factor))
}

/* Threads that saw the same error each correct it, and the sum of their changes would overshoot.
   So a change is handed on less its projection on what the others have added meanwhile: unrelated
   changes add up, and equal ones count once, however many threads there are. */
INLINE void merge_row(const ct_rows *rows, uint32_t hot, int size) {
    float *shared = rows->shared + rows->hot_rows[hot] * (size_t)size;
    float *copy = rows->copies + hot * ct_padded(size), *base = rows->bases + hot * ct_padded(size);
    vec overlap = v_all(0.0f), norm = v_all(1e-30f);
    for (int at = 0; at < size; at += LANES) {
        vec before = v_load(base + at);
        vec others = v_sub(v_load_first(shared + at, smaller(size - at, LANES)), before);
        overlap = v_fma(others, v_sub(v_load(copy + at), before), overlap);
        norm = v_fma(others, others, norm);
    }
    vec fresh = v_all(rows->adds_changes ? 1 : 1 - clip(v_sum(overlap) / v_sum(norm), 0, 1));
    for (int at = 0; at < size; at += LANES) {
        const int lanes = smaller(size - at, LANES);
        vec others = v_sub(v_load_first(shared + at, lanes), v_load(base + at));
        vec merged = v_fma(fresh, others, v_load(copy + at));
        v_store_first(shared + at, merged, lanes);
        v_store(copy + at, merged);
        v_store(base + at, merged);
    }
}

/* Merges the hot rows whose turn it is, or all of them. Turns are staggered by row. */
static void merge_hot_rows(const ct_objective *objective, ct_worker *worker, int all) {
    const ct_rows *matrices[] = {&worker->skipgram.inputs, &worker->skipgram.nodes,
                                 &worker->skipgram.outputs, &worker->cbow.inputs,
                                 &worker->cbow.nodes, &worker->cbow.outputs,
                                 &worker->cbow.positions, &worker->cbow.features};
    for (size_t matrix = 0; matrix < sizeof matrices / sizeof *matrices; matrix++) {
        const ct_rows *rows = matrices[matrix];
        for (uint32_t hot = 0; hot < rows->hot_count; hot++)
            if (all || ((worker->batches + hot) & rows->hot_masks[hot]) == 0)
                merge_row(rows, hot, objective->size);
    }
}
