/* The rows of a bag: their weighted sum, and the way of its gradient back to them. */

/* The rows of a later bag that are still to be fetched. */
typedef struct {
    float *const *next, *const *end;
} fetching;

INLINE fetching all_of(const ct_listed_bag *bag) {
    return (fetching){bag->rows, bag->rows + bag->count};
}

static void list_bag(const workspace *w, const ct_model *model, const ct_example *example,
                     ct_listed_bag *bag) {
    const ct_rows features = model->features;
    const uint32_t *numbers = ct_rows_of(example), count = example->row_count;
    const float *weights = ct_weights_of(example), *gains = w->objective->row_gains;
    const float gain = w->objective->input_gain;
    const int size = w->size;
    float **restrict rows = bag->rows, *restrict steps = bag->steps;
    for (uint32_t i = 0; i < count; i++) rows[i] = row_at(&features, numbers[i], size);
    for (uint32_t i = 0; i < count; i++)
        steps[i] = weights[i] * gain * (gains ? gains[numbers[i]] : 1);
    bag->count = count, bag->weights = weights;
}

/* Narrow rows are summed in several chains, since each addition waits for the last. */
INLINE void sum_strip(strip s, float *const *rows, const float *weights, size_t count, float *sum) {
    enum { MOST_CHAINS = 4 };
    const int chains = s.width < 3 ? MOST_CHAINS : 1;
    vec sums[MOST_CHAINS][ROW_STRIP];
    UNROLL for (int n = 0; n < chains; n++)
        UNROLL for (int k = 0; k < s.width; k++) sums[n][k] = v_all(0.0f);
    for (size_t i = 0; i < count; i += chains)
        UNROLL for (int n = 0; n < chains; n++) {
            if (i + n >= count) break;
            const float *row = opaque(rows[i + n] + s.at);
            const vec weight = v_all(weights[i + n]);
            UNROLL for (int k = 0; k < s.width; k++)
                sums[n][k] = v_fma(weight, strip_load(s, row, k), sums[n][k]);
        }
    UNROLL for (int n = 1; n < chains; n++)
        UNROLL for (int k = 0; k < s.width; k++) sums[0][k] = v_add(sums[0][k], sums[n][k]);
    UNROLL for (int k = 0; k < s.width; k++) v_store(sum + s.at + k * LANES, sums[0][k]);
}

/* `sum` is a padded row. */
NOINLINE void sum_rows(int size, float *const *rows, const float *weights, size_t count,
                       float *sum) {
    EACH_STRIP(size, ROW_STRIP, sum_strip(s, rows, weights, count, sum))
}

INLINE void fetch_strip(strip s, const float *row) {
    UNROLL for (int k = 0; k < s.width; k++)
        if (k * LANES % CT_ROW_ALIGNMENT == 0) prefetch(row + s.at + k * LANES);
    prefetch(row + s.at + (s.width - 1) * LANES + s.lanes - 1);
}

INLINE void spread_strip(strip s, float *const *rows, const float *steps, size_t count,
                         const float *gradient, fetching later) {
    vec change[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++) change[k] = v_load(gradient + s.at + k * LANES);
    for (size_t i = 0; i < count; i++) {
        float *row = opaque(rows[i] + s.at);
        const vec step = v_all(steps[i]);
        if (later.next < later.end) fetch_strip(s, *later.next++);
        UNROLL for (int k = 0; k < s.width; k++)
            strip_store(s, row, k, v_fma(step, change[k], strip_load(s, row, k)));
    }
}

/* Each row gains its step times `gradient`, a padded row. Meanwhile it fetches the rows `later`. */
NOINLINE void spread_gradient(int size, float *const *rows, const float *steps, size_t count,
                              const float *gradient, fetching later) {
    EACH_STRIP(size, ROW_STRIP, spread_strip(s, rows, steps, count, gradient, later))
}

INLINE void exchange_strip(strip s, float *const *rows, const float *steps, int count, float gain,
                           const float *hidden, float *gradient) {
    vec x[1][UPDATE_WIDTH(1)], change[1][UPDATE_WIDTH(1)];
    UNROLL for (int k = 0; k < s.width; k++) {
        x[0][k] = v_mul(v_all(gain), v_load(hidden + s.at + k * LANES));
        change[0][k] = v_all(0.0f);
    }
    step_on_rows(1, s, steps, rows, rows, count, x, change);
    UNROLL for (int k = 0; k < s.width; k++) v_store(gradient + s.at + k * LANES, change[0][k]);
}

/* Finds the gradient of `hidden` from the steps on the targets' `rows`, which then take theirs. */
NOINLINE void step_on_targets(const workspace *w, float *const *rows, const float *steps, int count,
                              const float *hidden, float *gradient) {
    const float gain = w->objective->output_gain;
    if (gain == 0) sum_rows(w->size, rows, steps, (size_t)count, gradient);
    else
        EACH_STRIP(w->size, UPDATE_WIDTH(1),
                   exchange_strip(s, rows, steps, count, gain, hidden, gradient))
}
