/* The step in which a bag of rows predicts targets from another id space.

   The hidden vector is the weighted sum of the bag's rows, and each row takes its share of that
   vector's gradient. */

INLINE float predict_sampled(workspace *w, const ct_model *model, int position, float *hidden,
                             float *gradient) {
    const targets *against = targets_at(w, position);
    block *b = &w->block;
    b->count = 1, b->inputs[0] = hidden, b->rates[0] = model->rate;
    score_block(w->size, b, against);
    list_targets(w, model, w->batch->words, position + LOOKAHEAD, w->objective->negative);
    step_on_targets(w, against->rows, b->steps[0], against->count, hidden, gradient);
    return b->log_probabilities[0];
}

INLINE float predict_from_bag(workspace *w, const ct_model *model, const ct_example *example,
                              int position, float *hidden, float *gradient) {
    if (w->objective->bag_loss == CT_SAMPLED)
        return predict_sampled(w, model, position, hidden, gradient);
    const int takes_all = w->objective->takes_all_targets;
    const uint32_t *right = takes_all ? example->targets : w->batch->words + position;
    return predict_among_all(w, model, hidden, right, takes_all ? example->target_count : 1, gradient);
}

NOINLINE void bag_pass(workspace *w, ct_model *model) {
    const ct_objective *objective = w->objective;
    const ct_batch *batch = w->batch;
    const int size = w->size;
    float *hidden = hidden_row(w, 0), *gradient = hidden_row(w, 1);
    ct_listed_bag *lists = w->worker->bags;
    if (objective->bag_loss == CT_SAMPLED) start_targets(w, model, batch->words, objective->negative);
    else if (!objective->rows_are_scores) list_all_targets(w, model);
    list_bag(w, model, batch->bags[0], lists);
    for (int n = 0; n < batch->count && !is_stopped(w); n++) {
        ct_listed_bag *bag = lists + n % 2, *next = lists + (n + 1) % 2;
        next->count = 0;
        if (n + 1 < batch->count) list_bag(w, model, batch->bags[n + 1], next);
        sum_rows(size, bag->rows, bag->weights, bag->count, hidden);
        model->log_likelihood += predict_from_bag(w, model, batch->bags[n], n, hidden, gradient);
        spread_gradient(size, bag->rows, bag->steps, bag->count, gradient, all_of(next));
    }
    model->predictions += batch->count;
}
