/* CBOW with negative sampling, a group of neighbouring windows at a time.

   One window alone does too little arithmetic for each row that it loads and stores. A group takes
   one simultaneous step and shares its negatives, so those rows and the context's are visited once
   for all its windows. In a window's scores, its own word comes first and the negatives follow. */

typedef struct {
    int count;
    int32_t centres[CT_MAX_GROUP];
    float *own[CT_MAX_GROUP];
    float *negatives[CT_MAX_NEGATIVE + DOT_TARGETS];
    const uint32_t *noise;
} group;

/* Lists the windows that have a context, among the group that starts at `start`. */
INLINE void list_group(const workspace *w, const ct_model *model, int start, group *g) {
    const ct_batch *batch = w->batch;
    const int negative = w->objective->negative, size = w->objective->group;
    const size_t stride = w->objective->stride;
    const ct_rows outputs = model->outputs;
    g->count = 0;
    if (start >= batch->count) return;
    for (int i = 0; i < size; i++) g->own[i] = outputs.shared;
    for (int centre = start; centre < smaller(start + size, batch->count); centre++) {
        g->centres[g->count] = centre;
        g->own[g->count] = row_at(&outputs, batch->words[centre], stride);
        g->count += context_size(batch, centre) > 0;
    }
    g->noise = batch->negatives + start / size * negative;
    for (int k = 0; k < negative; k++) g->negatives[k] = row_at(&outputs, g->noise[k], stride);
    for (int k = 0; k < DOT_TARGETS; k++) g->negatives[negative + k] = g->negatives[0];
}

/* The first tile of scores: each window against its own word, and all against three negatives. */
INLINE void own_dot_tile(const int height, int columns, float *const *hidden, float *const *own,
                         float *const *negatives, float *out) {
    vec sums[DOT_INPUTS][DOT_TARGETS];
    UNROLL for (int i = 0; i < height; i++)
        UNROLL for (int j = 0; j < DOT_TARGETS; j++) sums[i][j] = v_all(0.0f);
    size_t at = 0;
    do {
        vec y[DOT_TARGETS];
        UNROLL for (int j = 1; j < DOT_TARGETS; j++) y[j] = v_load(negatives[j - 1] + at);
        UNROLL for (int i = 0; i < height; i++) {
            vec x = v_held(v_load(hidden[i] + at));
            y[0] = v_load(own[i] + at);
            UNROLL for (int j = 0; j < DOT_TARGETS; j++) sums[i][j] = v_fma(x, y[j], sums[i][j]);
        }
    } while ((at += LANES) < (size_t)columns * LANES);
    UNROLL for (int i = 0; i < height; i++)
        v_sum4(out + i * CT_MAX_TARGETS, sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
}

INLINE void group_dot_band(const int height, int columns, float *const *hidden, float *const *own,
                           float *const *negatives, int negative, float *out) {
    enum { FIRST = DOT_TARGETS - 1 };
    own_dot_tile(height, columns, hidden, own, negatives, out);
    dot_band(height, columns, hidden, negatives + FIRST, negative - FIRST, out + DOT_TARGETS);
}

/* Fills in the block's steps, and returns the group's log-likelihood. Changes no row. */
NOINLINE float score_group(workspace *w, const group *g, float rate) {
    block *b = &w->block;
    const int negative = w->objective->negative;
    for (int done = 0; done < g->count;) {
        int height = band_height(g->count - done);
        AS_CONSTANT(HEIGHT, height, DOT_INPUTS,
                    group_dot_band(HEIGHT, w->columns, b->inputs + done, g->own + done,
                                   g->negatives, negative, b->steps[done]))
        done += height;
    }
    vec total = v_all(0.0f);
    for (int j = 0; j <= negative; j += LANES) {
        vec used = first_lanes(negative + 1 - j);
        vec signs = v_fma(first_lanes(1 - j), v_all(2.0f), v_all(-1.0f));
        for (int i = 0; i < g->count; i++) {
            vec log_probability, slope;
            logistic(v_mul(signs, v_load(b->steps[i] + j)), &log_probability, &slope);
            v_store(b->steps[i] + j, v_mul(slope, v_mul(signs, v_all(rate))));
            v_store(b->steps[CT_MAX_GROUP + i] + j, log_probability);
            total = v_fma(log_probability, used, total);
        }
    }
    /* A negative that is the window's own word is no negative. */
    float likelihood = v_sum(total);
    for (int i = 0; i < g->count; i++)
        for (int k = 0; k < negative; k++)
            if (g->negatives[k] == g->own[i])
                b->steps[i][1 + k] = 0, likelihood -= b->steps[CT_MAX_GROUP + i][1 + k];
    return likelihood;
}

INLINE void update_group_tile(const int height, const int width, size_t at, const block *b,
                              const group *g, const group *next, int negative,
                              float *const *gradients) {
    vec x[CT_MAX_GROUP][UPDATE_WIDTH(1)], change[CT_MAX_GROUP][UPDATE_WIDTH(1)];
    UNROLL for (int i = 0; i < height; i++) {
        float *row = opaque(g->own[i] + at);
        const float *ahead = next->own[i] + at;
        vec step = v_all(b->steps[i][0]);
        UNROLL for (int k = 0; k < width; k++) {
            if (k * LANES % CT_ROW_ALIGNMENT == 0) prefetch(ahead + k * LANES);
            vec y = v_load(row + k * LANES);
            x[i][k] = v_load(b->inputs[i] + at + k * LANES);
            change[i][k] = v_mul(step, y);
            v_store(row + k * LANES, v_fma(step, x[i][k], y));
        }
    }
    step_on_rows(height, width, at, (const float *)b->steps + 1, g->negatives, next->negatives,
                 negative, x, change);
    UNROLL for (int i = 0; i < height; i++) UNROLL for (int k = 0; k < width; k++)
        v_store(gradients[i] + at + k * LANES, change[i][k]);
}

/* Moves the targets, and leaves each window's gradient. Meanwhile it fetches those of `next`. */
NOINLINE void update_group(const workspace *w, const group *g, const group *next,
                           float *const *gradients) {
    AS_CONSTANT(HEIGHT, g->count, CT_MAX_GROUP,
                EACH_UPDATE_TILE(HEIGHT, w->columns,
                                 update_group_tile(HEIGHT, WIDTH, at, &w->block, g, next,
                                                   w->objective->negative, gradients)))
}

NOINLINE void cbow_group_pass(workspace *w, ct_model *model) {
    const ct_objective *objective = w->objective;
    const ct_batch *batch = w->batch;
    const int size = objective->group, window = objective->window;
    block *b = &w->block;
    float *gradients[CT_MAX_GROUP];
    group groups[2];
    for (int i = 0; i < CT_MAX_GROUP; i++) {
        b->inputs[i] = w->worker->hidden + (size_t)i * objective->stride;
        gradients[i] = w->worker->hidden + (size_t)(CT_MAX_GROUP + i) * objective->stride;
    }
    start_inputs(w, model);
    list_group(w, model, 0, &groups[0]);
    for (int start = 0, turn = 0; start < batch->count && !is_stopped(w); start += size, turn ^= 1) {
        group *g = &groups[turn], *next = &groups[!turn];
        list_group(w, model, start + size, next);
        slide_inputs(w, model, start - window, start + size + window, 1);
        for (int i = 0; i < g->count; i++) {
            int count = list_context(w, model, g->centres[i]);
            make_hidden(w, model, count, count, b->inputs[i]);
            prefetch_input(w, model, start + size + window + i);
        }
        if (!g->count) continue;
        model->log_likelihood += score_group(w, g, model->rate);
        model->predictions += g->count;
        update_group(w, g, next->count ? next : g, gradients);
        for (int i = 0; objective->sums_context && i < g->count; i++)
            scale_row(w->columns, gradients[i],
                      gradient_share(objective, context_size(batch, g->centres[i])));
        spread_gradients(w, model, g->centres, gradients, g->count);
    }
    finish_inputs(w, model, 1);
}
