/* Each hidden vector of a tile predicts the word at its position, and becomes its own gradient.
   Nothing here knows what the hidden vectors were made from. */

/* Lists the batch's group with this `number`, whose first window is at `centre`. */
INLINE void list_group(workspace *w, const ct_model *model, int number, int centre) {
    const ct_batch *batch = w->batch;
    const int negative = w->objective->negative, size = w->size, spacing = batch->tile / GROUP;
    if (centre >= batch->count) return;
    const uint32_t *noise = batch->negatives + number * negative;
    const ct_rows outputs = model->outputs;
    const int fetched = has_subwords(model) ? 0 : batch->count;
    float *const zeros = zero_row(w);
    group *restrict g = &w->groups[number & 1];
    uint32_t words[GROUP];
    float signs[GROUP];
    UNROLL for (int n = 0; n < GROUP; n++) {
        const int at = centre + n * spacing, ahead = at + batch->tile;
        if (at < batch->count && (context_size(batch, at) | batch->has_tags)) {
            words[n] = batch->words[at], signs[n] = 1;
            g->hidden[n] = w->hidden[at], g->rows[n] = row_at(&outputs, words[n], size);
        } else {
            words[n] = UINT32_MAX, signs[n] = 0;
            g->hidden[n] = g->rows[n] = zeros;
        }
        g->rows[GROUP + negative + n] = ahead < fetched ? w->inputs[ahead] : zeros;
        g->signs[n] = signs[n];
    }
    for (int j = 0; j < negative; j++) {
        float *line = g->signs + GROUP * (1 + j);
        g->rows[GROUP + j] = row_at(&outputs, noise[j], size);
        UNROLL for (int n = 0; n < GROUP; n++) line[n] = words[n] == noise[j] ? 0 : -signs[n];
    }
    v_store(g->signs + GROUP * (1 + negative), v_all(0.0f));
}

/* A group's windows lie a quarter of the tile apart, since it costs accuracy if neighbours share
   their negatives. */
NOINLINE void predict_in_groups(workspace *w, ct_model *model, tile t) {
    const int length = w->batch->tile, spacing = length / GROUP;
    int number = t.start / GROUP;
    if (number == 0) {
        list_group(w, model, 0, 0);
        w->groups[1] = w->groups[0]; /* so that there are rows to fetch, even with one group */
    }
    for (int n = 0; n < smaller(spacing, t.stop - t.start); n++, number++) {
        list_group(w, model, number + 1, t.start + (n + 1 < spacing ? n + 1 : length));
        model->log_likelihood += step_group(w->size, w->objective->negative, model->rate,
                                            &w->groups[number & 1], &w->groups[~number & 1]);
    }
}

NOINLINE void predict_one_by_one(workspace *w, ct_model *model, tile t) {
    const ct_batch *batch = w->batch;
    const int negative = w->objective->negative;
    block *b = &w->block;
    b->count = 1;
    b->rates[0] = model->rate;
    if (t.start == 0) start_targets(w, model, batch->words, negative);
    for (int centre = t.start; centre < t.stop; centre++) {
        const int trains = is_trained(w, centre);
        b->inputs[0] = w->hidden[centre];
        if (trains) score_block(w->size, b, targets_at(w, centre));
        /* Here, the listing fills the wait for the sigmoid. */
        list_targets(w, model, batch->words, centre + LOOKAHEAD, negative);
        prefetch_input(w, model, centre + batch->tile);
        if (!trains) {
            memset(b->inputs[0], 0, ct_padded(w->size) * sizeof(float));
            continue;
        }
        update_to_gradient(w->size, b, targets_at(w, centre), targets_at(w, centre + LOOKAHEAD));
        w->centre_log_probability[centre] = b->log_probabilities[0];
        model->log_likelihood += b->log_probabilities[0];
    }
}
