/* What complementary learning adds to the two plain passes: skip-gram generates a word for each
   centre (its action), CBOW reads that word too, and a reward from both trains skip-gram. */

/* A descent is a chain of dependent steps, so several go down the tree side by side. */
enum { DESCENTS = CT_SPARE_SLOTS };

INLINE void add_four_products(strip s, const float *const *a, const float *const *b, vec *sums) {
    UNROLL for (int k = 0; k < 4; k++)
        sums[k] = v_fma(strip_load(s, a[k] + s.at, 0), strip_load(s, b[k] + s.at, 0), sums[k]);
}

INLINE void four_dots(int size, const float *const *a, const float *const *b, float *out) {
    vec sums[4] = {v_all(0.0f), v_all(0.0f), v_all(0.0f), v_all(0.0f)};
    EACH_STRIP(size, 1, add_four_products(s, a, b, sums))
    v_sum4(out, sums[0], sums[1], sums[2], sums[3]);
}

/* Takes the likelier branch at every node, from the skip-gram vector at each wanted position. */
NOINLINE void descend(workspace *w, const int32_t *wanted, int count) {
    const ct_batch *batch = w->batch;
    const ct_model *model = &w->worker->skipgram;
    const int size = w->size;
    const int32_t *children = w->objective->tree.children;
    const float *inputs[DESCENTS], *rows[DESCENTS], *root = row_at(&model->nodes, 0, size);
    int32_t positions[DESCENTS], nodes[DESCENTS];
    float scores[DESCENTS];
    /* A lane with no position idles at the root. */
    for (int k = 0; k < DESCENTS; k++) positions[k] = -1, inputs[k] = rows[k] = root;
    for (int started = 0, finished = 0; finished < count && !is_stopped(w);) {
        for (int k = 0; k < DESCENTS; k += 4) four_dots(w->size, inputs + k, rows + k, scores + k);
        for (int k = 0; k < DESCENTS; k++) {
            if (positions[k] >= 0) {
                int32_t child = children[2 * (size_t)nodes[k] + !(scores[k] > 0)];
                if (child >= 0) {
                    nodes[k] = child;
                    rows[k] = row_at(&model->nodes, (uint32_t)child, size);
                    prefetch(children + 2 * (size_t)child);
                    continue;
                }
                w->actions[positions[k]] = (uint32_t)~child;
                positions[k] = -1;
                finished++;
            }
            if (started == count) continue;
            nodes[k] = 0, rows[k] = root;
            positions[k] = wanted[started++];
            inputs[k] = open_input(w, model, batch->words[positions[k]], k);
            if (started < count)
                prefetch_row(row_at(&model->inputs, batch->words[wanted[started]], size), size);
        }
    }
}

/* An action depends on its word alone and seldom changes, so a frequent word keeps its own. */
static void generate_actions(workspace *w) {
    const uint32_t *words = w->batch->words, pending = UINT32_MAX;
    uint32_t *kept = w->worker->kept_actions;
    int32_t wanted[CT_BATCH_CAPACITY];
    int count = 0;
    for (int i = 0; i < w->batch->count; i++) {
        if (words[i] < CT_KEPT_ACTIONS) {
            if (kept[words[i]]) continue;
            kept[words[i]] = pending;
        }
        wanted[count++] = i;
    }
    descend(w, wanted, count);
    if (is_stopped(w)) return;
    for (int i = 0; i < w->batch->count; i++) {
        if (words[i] >= CT_KEPT_ACTIONS) continue;
        if (kept[words[i]] == pending) kept[words[i]] = w->actions[i] + 1;
        w->actions[i] = kept[words[i]] - 1;
    }
}

/* An action that the context already holds tells CBOW nothing, so that instance is not trained. */
static void skip_redundant_actions(workspace *w) {
    const ct_batch *batch = w->batch;
    for (int centre = 0; centre < batch->count; centre++) {
        int redundant = 0;
        for (int i = batch->first[centre]; i <= batch->last[centre]; i++)
            redundant |= (batch->words[i] == w->actions[centre]) & (i != centre);
        if (redundant) w->weights[centre] = 0;
    }
}

/* The weight that the action's own step takes. The magnitude rule gives it to the context too. */
INLINE float reward_weight(workspace *w, int centre, float action_log_probability) {
    const ct_objective *objective = w->objective;
    ct_worker *worker = w->worker;
    float context = (float)context_size(w->batch, centre);
    float skipgram = w->context_log_probability[centre] / context - action_log_probability;
    float reward = objective->reward_mix * skipgram +
                   (1 - objective->reward_mix) * w->centre_log_probability[centre];
    if (objective->rule == CT_MAGNITUDE)
        return w->weights[centre] = clip(fabsf(reward) / (context + 1), 0, 2);
    /* The plain mean of the first thousand rewards, and a moving one from then on. */
    worker->rewards++;
    worker->baseline +=
        (reward - worker->baseline) / (float)(worker->rewards < 1000 ? worker->rewards : 1000);
    return objective->action_weight * clip(reward - worker->baseline, -1, 1);
}

/* Each centre predicts its action, with the weight that the reward gives. */
NOINLINE void action_pass(workspace *w) {
    const ct_model *model = &w->worker->skipgram;
    const uint32_t *actions = w->actions;
    block *b = &w->block;
    b->count = 1;
    b->rates[0] = model->rate;
    start_inputs(w, model, NULL);
    start_targets(w, model, actions, 0);
    for (int centre = 0; centre < w->batch->count && !is_stopped(w); centre++) {
        list_targets(w, model, actions, centre + LOOKAHEAD, 0);
        prefetch_input(w, model, centre + LOOKAHEAD);
        slide_inputs(w, model, centre, centre + 1, 0);
        if (!is_trained(w, centre)) continue;
        const targets *path = targets_at(w, centre);
        b->inputs[0] = w->inputs[centre];
        b->gains[0] = w->input_gains[centre];
        score_block(w->size, b, path);
        vec weight = v_all(reward_weight(w, centre, b->log_probabilities[0]));
        for (int j = 0; j < path->count; j += LANES)
            v_store(b->steps[0] + j, v_mul(weight, v_load(b->steps[0] + j)));
        update_block(w->size, b, path, targets_at(w, centre + LOOKAHEAD));
    }
    finish_inputs(w, model, 0);
}
