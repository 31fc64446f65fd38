/* The losses that score every target: softmax and one-vs-all.

   Under both, the step on target j is rate (t_j - p_j). Under softmax the right targets share a t
   of 1, and under one-vs-all each has its own. */

/* Rows are read a few at a time, so the list ends with spare ones. */
static void list_all_targets(const workspace *w, const ct_model *model) {
    const uint32_t count = w->objective->target_count;
    for (uint32_t j = 0; j < count + DOT_TARGETS - 1; j++)
        w->worker->target_rows[j] = row_at(&model->outputs, j < count ? j : 0, w->size);
}

/* Both of these turn the scores into steps, and return the log-likelihood. Whole vectors of scores
   are read, and those past the last are set so low that they do not count. */

INLINE float softmax_steps(float *scores, int count, const uint32_t *right, uint32_t right_count,
                           float rate) {
    const float share = 1 / (float)right_count;
    float lanes[LANES], log_likelihood = 0;
    vec lowest = v_all(INFINITY), sum = v_all(0.0f);
    for (int j = 0; j < count; j += LANES)
        lowest = v_min(lowest, v_sub(v_all(0.0f), v_load(scores + j)));
    v_store(lanes, lowest);
    float highest = -lanes[0];
    for (int k = 1; k < LANES; k++) highest = -lanes[k] > highest ? -lanes[k] : highest;
    for (uint32_t i = 0; i < right_count; i++) log_likelihood += share * (scores[right[i]] - highest);
    for (int j = 0; j < count; j += LANES) {
        const vec odds = exp_minus(v_sub(v_all(highest), v_load(scores + j)));
        v_store(scores + j, odds);
        sum = v_add(sum, odds);
    }
    const float total = v_sum(sum);
    for (int j = 0; j < count; j += LANES)
        v_store(scores + j, v_mul(v_load(scores + j), v_all(-rate / total)));
    for (uint32_t i = 0; i < right_count; i++) scores[right[i]] += share * rate;
    return log_likelihood - logf(total);
}

/* The log-likelihood is the mean over the targets. */
INLINE float one_vs_all_steps(float *scores, int count, const uint32_t *right, uint32_t right_count,
                              float rate) {
    float *signs = scores + ct_padded(count);
    vec sum = v_all(0.0f);
    for (int j = 0; j < count; j += LANES) v_store(signs + j, v_all(-1.0f));
    for (uint32_t i = 0; i < right_count; i++) signs[right[i]] = 1;
    for (int j = 0; j < count; j += LANES) {
        vec log_probability, slope, sign = v_load(signs + j);
        logistic(v_mul(sign, v_load(scores + j)), &log_probability, &slope);
        v_store(scores + j, v_mul(slope, v_mul(sign, v_all(rate))));
        sum = v_add(sum, log_probability);
    }
    return v_sum(sum) / (float)count;
}

NOINLINE float predict_among_all(const workspace *w, const ct_model *model, const float *hidden,
                                 const uint32_t *right, uint32_t right_count, float *gradient) {
    const ct_objective *objective = w->objective;
    const int count = (int)objective->target_count;
    float *scores = w->worker->scores, **rows = w->worker->target_rows;
    if (objective->rows_are_scores) memcpy(scores, hidden, ct_padded(count) * sizeof(float));
    else EACH_STRIP(w->size, ROW_STRIP, lone_dot_strip(s, hidden, rows, count, scores))
    if (objective->bag_loss == CT_BAG_SOFTMAX)
        for (uint32_t i = 0; i < right_count; i++) scores[right[i]] -= objective->margin;
    else if (objective->margin)
        for (int j = 0; j < count; j++) scores[j] -= objective->margin;
    for (int j = count; j % LANES; j++) scores[j] = -1e30f;
    const float log_likelihood = objective->bag_loss == CT_BAG_SOFTMAX
                                     ? softmax_steps(scores, count, right, right_count, model->rate)
                                     : one_vs_all_steps(scores, count, right, right_count, model->rate);
    if (objective->rows_are_scores) memcpy(gradient, scores, (size_t)count * sizeof(float));
    else step_on_targets(w, rows, scores, count, hidden, gradient);
    return log_likelihood;
}
