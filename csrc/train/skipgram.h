/* Skip-gram's walk over a batch. */

/* Each word predicts its context. The pairs are grouped by the word predicted, so that all the
   inputs that reach it share its targets. With `learn` off, it only measures. */
NOINLINE void skipgram_pass(workspace *w, int learn) {
    const ct_objective *objective = w->objective;
    const ct_batch *batch = w->batch;
    ct_model *model = &w->worker->skipgram;
    block *b = &w->block;
    const int window = objective->window;
    int32_t reaching[2 * CT_MAX_SENTENCE + 1];
    memset(w->context_log_probability, 0, (size_t)batch->count * sizeof(float));
    start_inputs(w, model, NULL);
    start_targets(w, model, batch->words, objective->negative);
    for (int target = 0; target < batch->count && !is_stopped(w); target++) {
        list_targets(w, model, batch->words, target + LOOKAHEAD, objective->negative);
        prefetch_input(w, model, target + window + LOOKAHEAD);
        slide_inputs(w, model, target - window, target + window + 1, learn);
        int count = 0, end = smaller(target + window + 1, batch->count);
        for (int i = target - smaller(window, target); i < target; i++) {
            reaching[count] = i;
            count += batch->last[i] >= target;
        }
        for (int i = target + 1; i < end; i++) {
            reaching[count] = i;
            count += batch->first[i] <= target;
        }
        for (int done = 0; done < count && !is_stopped(w); done += b->count) {
            const int32_t *positions = reaching + done;
            b->count = smaller(CT_BLOCK_INPUTS, count - done);
            for (int i = 0; i < b->count; i++) {
                b->inputs[i] = w->inputs[positions[i]];
                b->gains[i] = w->input_gains[positions[i]];
                b->rates[i] = model->rate * w->weights[positions[i]];
            }
            score_block(w->size, b, targets_at(w, target));
            if (learn)
                update_block(w->size, b, targets_at(w, target),
                             targets_at(w, target + LOOKAHEAD));
            for (int i = 0; i < b->count; i++)
                w->context_log_probability[positions[i]] += b->log_probabilities[i];
        }
        if (learn && target >= window) decay_words(w, model, target - window, target - window + 1, 1);
    }
    if (!learn) return;
    decay_words(w, model, larger(batch->count - window, 0), batch->count, 1);
    finish_inputs(w, model, 1);
    for (int i = 0; i < batch->count; i++) {
        model->log_likelihood += w->context_log_probability[i];
        model->predictions += context_size(batch, i);
    }
}
