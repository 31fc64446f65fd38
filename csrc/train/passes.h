/* One model's walk over a batch. Every method is a sequence of these passes. */

/* Lists the rows that predict words[position]: its path, then itself and its negatives. */
INLINE void list_targets(workspace *w, const ct_model *model, const uint32_t *words, int position,
                         int negative) {
    const ct_objective *objective = w->objective;
    const int size = w->size;
    targets *list = &w->lists[position % TARGET_LISTS];
    if (position >= w->batch->count) return;
    uint32_t word = words[position];
    int count = 0;
    if (objective->tree_gain != 0) {
        const ct_rows nodes = model->nodes;
        const float gain = objective->tree_gain;
        const int64_t *start = objective->tree.path_starts + word;
        const uint32_t *restrict steps = objective->tree.path_steps + start[0];
        count = (int)(start[1] - start[0]);
        /* Running past the path's end makes a loop of whole vectors that seldom repeats. */
        for (ptrdiff_t first = 0; first < count; first += CT_PATH_PADDING)
            for (ptrdiff_t k = 0; k < CT_PATH_PADDING; k++) {
                uint32_t step = steps[first + k];
                list->rows[first + k] = row_at(&nodes, step >> 1, size);
                list->gains[first + k] = gain - 2 * gain * (float)(int32_t)(step & 1);
            }
    }
    int depth = count;
    if (negative) {
        const ct_rows outputs = model->outputs;
        const uint32_t *noise = w->batch->negatives + position * negative;
        list->rows[count] = row_at(&outputs, word, size);
        list->gains[count++] = 1;
        for (int k = 0; k < negative; k++) {
            list->rows[count] = row_at(&outputs, noise[k], size);
            list->gains[count] = -1;
            count += noise[k] != word;
        }
    }
    for (int k = 0; k < DOT_TARGETS - 1; k++) list->rows[count + k] = list->rows[0];
    list->count = count;
    list->scored = depth ? depth : count;
}

INLINE const targets *targets_at(const workspace *w, int position) {
    return &w->lists[position % TARGET_LISTS];
}

/* Finds the batch's input rows in `model`, and lists the first targets among `words`. */
static void start_pass(workspace *w, const ct_model *model, const uint32_t *words, int negative) {
    const ct_objective *objective = w->objective;
    const ct_batch *batch = w->batch;
    start_inputs(w, model);
    for (int i = 0; objective->tree_gain != 0 && i < batch->count; i++) {
        const int64_t *start = objective->tree.path_starts + words[i];
        prefetch(objective->tree.path_steps + start[0]);
        prefetch(objective->tree.path_steps + start[1] - 1);
    }
    for (int i = 0; i < LOOKAHEAD; i++) list_targets(w, model, words, i, negative);
}

/* Each word predicts its context. The pairs are grouped by the word predicted, so that all the
   inputs that reach it share its targets. With `learn` off, it only measures. */
NOINLINE void skipgram_pass(workspace *w, int learn) {
    const ct_objective *objective = w->objective;
    const ct_batch *batch = w->batch;
    ct_model *model = &w->worker->skipgram;
    block *b = &w->block;
    const int window = objective->window;
    int32_t reaching[2 * CT_MAX_SENTENCE + 1];
    b->sources = b->inputs, b->source_count = 1, b->gains = w->block_gains;
    memset(w->context_log_probability, 0, (size_t)batch->count * sizeof(float));
    start_pass(w, model, batch->words, objective->negative);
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
                w->block_gains[i] = w->input_gains[positions[i]];
                b->rates[i] = model->rate * w->weights[positions[i]];
            }
            score_block(w->size, b, targets_at(w, target));
            if (learn)
                update_block(w->size, b, targets_at(w, target),
                             targets_at(w, target + LOOKAHEAD));
            for (int i = 0; i < b->count; i++)
                w->context_log_probability[positions[i]] += b->log_probabilities[i];
        }
    }
    if (!learn) return;
    finish_inputs(w, model, 1);
    for (int i = 0; i < batch->count; i++) {
        model->log_likelihood += w->context_log_probability[i];
        model->predictions += context_size(batch, i);
    }
}

/* Takes the scored step of the window at `centre`, whose `count` vectors are listed. */
INLINE void update_window(workspace *w, const ct_model *model, int centre, int count) {
    const ct_objective *objective = w->objective;
    const targets *against = targets_at(w, centre), *next = targets_at(w, centre + LOOKAHEAD);
    const float share = gradient_share(objective, count);
    block *b = &w->block;
    if (!has_positions(model)) {
        for (int k = 0; objective->sums_context && k < count; k++) w->context_gains[k] *= share;
        b->sources = w->context, b->source_count = count, b->gains = w->context_gains;
        update_block(w->size, b, against, next);
        return;
    }
    float *gradient = w->worker->hidden + ct_padded(w->size);
    memset(gradient, 0, ct_padded(w->size) * sizeof(float));
    b->inputs[1] = gradient, w->block_gains[0] = share;
    b->sources = b->inputs + 1, b->source_count = 1, b->gains = w->block_gains;
    update_block(w->size, b, against, next);
    const int placed = context_size(w->batch, centre);
    spread_gradient(w, centre, placed, gradient);
    if (count > placed)
        add_sum(w->size, &gradient, 1, w->context_gains[count - 1], w->context[count - 1]);
}

/* The mean of each context predicts its centre. As in word2vec, every row of the context gets the
   whole of the mean's gradient. `actions`, if given, adds one word to each context, which has no
   position. Weight decay is due once a batch, in the pass that has `decays`. */
NOINLINE void cbow_pass(workspace *w, ct_model *model, const uint32_t *actions, int decays) {
    const ct_objective *objective = w->objective;
    const ct_batch *batch = w->batch;
    const int size = w->size;
    const int window = objective->window;
    block *b = &w->block;
    b->count = 1;
    b->inputs[0] = w->worker->hidden;
    b->rates[0] = model->rate;
    start_pass(w, model, batch->words, objective->negative);
    for (int centre = 0; centre < batch->count && !is_stopped(w); centre++) {
        slide_inputs(w, model, centre - window, centre + window + 1, decays);
        int placed = w->weights[centre] == 0 ? 0 : list_context(w, model, centre), count = placed;
        if (count) {
            if (actions) {
                w->context_gains[count] = input_gain_of(objective, actions[centre]);
                w->context[count++] = open_input(w, model, actions[centre], 0);
            }
            make_hidden(w, model, placed, count, b->inputs[0]);
            score_block(w->size, b, targets_at(w, centre));
        }
        /* Here, the listing fills the wait for the sigmoid. */
        list_targets(w, model, batch->words, centre + LOOKAHEAD, objective->negative);
        prefetch_input(w, model, centre + window + LOOKAHEAD);
        if (actions && centre + LOOKAHEAD < batch->count)
            prefetch_row(row_at(&model->inputs, actions[centre + LOOKAHEAD], size), size);
        if (!count) continue;
        update_window(w, model, centre, count);
        if (actions) close_input(w, model, actions[centre], 0);
        w->centre_log_probability[centre] = b->log_probabilities[0];
        model->log_likelihood += b->log_probabilities[0];
        model->predictions++;
    }
    finish_inputs(w, model, decays);
}

/* Weight decay: each use of a word shrinks its input and output rows, while they are at hand.
   CBOW predicts a word once where skip-gram does so for a whole window, so its output rows have
   less evidence, and take only `output_share` of the decay. */
static void decay_pass(const workspace *w, const ct_model *model, float output_share) {
    const ct_objective *objective = w->objective;
    if (!objective->decays || !model->inputs.shared) return;
    for (int i = 0; i < w->batch->count; i++) {
        uint32_t word = w->batch->words[i];
        float decay = model->rate * objective->decays[word];
        if (!has_subwords(model)) /* else slide_inputs has done it */
            scale_row(w->size, row_at(&model->inputs, word, w->size),
                      input_kept(objective, model, word));
        if (objective->negative)
            scale_row(w->size, row_at(&model->outputs, word, w->size),
                      1 / (1 + output_share * decay));
    }
}
