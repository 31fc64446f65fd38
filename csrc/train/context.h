/* CBOW's hidden vector, which is made from a window's context, and its gradient's way back.

   With position weights (Mikolov et al. 2018), the context's vector u at an offset p counts as
   d_p * u, element by element. So for the hidden vector's gradient g, u takes d_p * g and d_p takes
   u * g. As in word2vec, neither is divided by the size of the context. */

INLINE int has_positions(const ct_model *model) { return model->positions.shared != NULL; }

/* The rows go by distance, so a wider window only adds some: -1, +1, -2, +2 and so on. */
INLINE float *position_row(const workspace *w, const ct_model *model, int offset) {
    uint32_t row = (uint32_t)(offset < 0 ? -2 * offset - 2 : 2 * offset - 1);
    return row_at(&model->positions, row, w->size);
}

/* Lists the context of `centre` in the workspace, and returns its size. */
INLINE int list_context(workspace *w, const ct_model *model, int centre) {
    int count = context_size(w->batch, centre);
    for (int k = 0, i = w->batch->first[centre]; k < count; k++, i++) {
        w->context[k] = w->inputs[i + (i >= centre)];
        w->context_gains[k] = w->input_gains[i + (i >= centre)];
    }
    if (has_positions(model))
        for (int k = 0, i = w->batch->first[centre]; k < count; k++, i++)
            w->context_weights[k] = position_row(w, model, i + (i >= centre) - centre);
    return count;
}

/* `to` becomes, or with `adds` gains, `factor` times the sum of the `rows`, each times its weights. */
INLINE void weighted_strip(strip s, const int adds, float *const *rows,
                          float *const *weights, int count, float factor, float *to) {
    vec sums[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++) sums[k] = v_all(0.0f);
    for (int i = 0; i < count; i++) {
        const float *row = opaque(rows[i] + s.at), *weight = opaque(weights[i] + s.at);
        UNROLL for (int k = 0; k < s.width; k++)
            sums[k] = v_fma(strip_load(s, row, k), strip_load(s, weight, k), sums[k]);
    }
    store_strip(s, adds, sums, factor, to + s.at);
}

NOINLINE void set_to_weighted(int size, float *const *rows, float *const *weights, int count,
                              float factor, float *to) {
    EACH_STRIP(size, ROW_STRIP, weighted_strip(s, 0, rows, weights, count, factor, to))
}

NOINLINE void add_weighted(int size, float *const *rows, float *const *weights, int count,
                           float factor, float *to) {
    EACH_STRIP(size, ROW_STRIP, weighted_strip(s, 1, rows, weights, count, factor, to))
}

/* gensim's sum takes the place of the mean, and then the gradient is what is divided. */
INLINE float hidden_share(const ct_objective *objective, int count) {
    return objective->sums_context ? 1 : 1.0f / (float)count;
}

INLINE float gradient_share(const ct_objective *objective, int count) {
    return objective->sums_context ? 1.0f / (float)count : 1;
}

/* From the `count` vectors that are listed, of which the first `placed` have a position. */
INLINE void make_hidden(workspace *w, const ct_model *model, int placed, int count, float *hidden) {
    float share = hidden_share(w->objective, count);
    if (!has_positions(model)) {
        set_to_sum(w->size, w->context, count, share, hidden);
        return;
    }
    set_to_weighted(w->size, w->context, w->context_weights, placed, share, hidden);
    if (count > placed) add_sum(w->size, w->context + placed, count - placed, share, hidden);
}

/* Adds the `gradient` of the window at `centre` to the `placed` vectors that are listed. If it is
   that window's turn, the position weights take theirs first. */
INLINE void spread_gradient(workspace *w, int centre, int placed, float *gradient) {
    for (int k = 0; centre % CT_WINDOWS_PER_POSITION_STEP == 0 && k < placed; k++)
        add_weighted(w->size, w->context + k, &gradient, 1, w->objective->position_gain,
                     w->context_weights[k]);
    for (int k = 0; k < placed; k++)
        add_weighted(w->size, &gradient, w->context_weights + k, 1, w->context_gains[k],
                     w->context[k]);
}
