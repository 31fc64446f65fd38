/* CBOW's walk over a batch, a tile of windows at a time.

   One window is a chain in which each link waits for the last: sum, dot, sigmoid, update, spread.
   So all the hidden vectors of a tile are made first, then they all predict, and then all their
   gradients go back to the inputs. tiles.c says how long a tile may be. */

/* Gives each window of the tile its hidden row, and the factor on its context's sum. */
INLINE void start_tile(workspace *w, ct_model *model, tile t, int has_actions) {
    /* The next tile's rows are given too, since its first group is listed during this one. */
    for (int i = t.start; i < smaller(t.stop + w->batch->tile, w->batch->count); i++)
        w->hidden[i] = hidden_row(w, i - (i < t.stop ? t.start : t.stop));
    int64_t predictions = 0;
    for (int i = t.start; i < t.stop; i++) {
        const int members = larger(context_size(w->batch, i) + has_actions, 1);
        w->shares[i] = 1 / (float)(w->objective->sums_context ? 1 : members);
        predictions += is_trained(w, i);
    }
    model->predictions += predictions;
}

/* Adds each window's action to its hidden vector, or on the way `back`, its gradient to the action. */
NOINLINE void cross_actions(workspace *w, const ct_model *model, tile t, int back) {
    for (int centre = t.start; centre < t.stop; centre++) {
        if (centre + LOOKAHEAD < w->batch->count)
            prefetch_row(row_at(&model->inputs, w->actions[centre + LOOKAHEAD], w->size), w->size);
        if (!is_trained(w, centre)) continue;
        const uint32_t word = w->actions[centre];
        float *action = open_input(w, model, word, 0), *hidden = w->hidden[centre];
        if (back) {
            add_scaled_row(w->size, hidden, input_gain_of(w->objective, word), action);
            close_input(w, model, word, 0);
        } else
            add_scaled_row(w->size, action, w->shares[centre], hidden);
    }
}

/* The mean of each context predicts its centre. As in word2vec, every row of the context gets the
   whole of the mean's gradient. gensim's sum may take the place of the mean, and then the gradient
   is what is divided. With `has_actions`, each context has one more word, which has no position.
   Weight decay is due once a batch, in the pass that has `decays`. */
NOINLINE void cbow_pass(workspace *w, ct_model *model, int has_actions, int decays) {
    const ct_objective *objective = w->objective;
    const ct_batch *batch = w->batch;
    start_inputs(w, model, batch->holders);
    if (has_positions(model)) list_position_weights(w, model);
    for (int i = 0; i < batch->tile; i++) prefetch_input(w, model, i);
    for (tile t = {0, 0, batch->sentences}; t.start < batch->count && !is_stopped(w); t.start = t.stop) {
        t.stop = smaller(t.start + batch->tile, batch->count);
        while (t.sentence->end <= t.start) t.sentence++;
        start_tile(w, model, t, has_actions);
        slide_inputs(w, model, t.start - objective->window, t.stop + objective->window, decays);
        cross_contexts(w, model, t, 0);
        if (has_actions) cross_actions(w, model, t, 0);

        (batch->has_groups ? predict_in_groups : predict_one_by_one)(w, model, t);

        for (int i = t.start; objective->sums_context && i < t.stop; i++)
            if (is_trained(w, i))
                scale_row(w->size, w->hidden[i], 1 / (float)(context_size(batch, i) + has_actions));
        for (int i = t.start; has_positions(model) && i < t.stop; i++)
            if (i % CT_WINDOWS_PER_POSITION_STEP == 0) train_positions(w, i);
        cross_contexts(w, model, t, 1);
        if (has_actions) cross_actions(w, model, t, 1);
        /* CBOW predicts a word once where skip-gram does so for a whole window, so its output rows
           have less evidence, and take less decay. */
        if (decays) decay_words(w, model, t.start, t.stop, 1 / (float)(objective->window + 1));
    }
    finish_inputs(w, model, decays);
}
