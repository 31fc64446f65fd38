/* The lists of the rows that predict a word, which are made a little ahead of their use. */

/* Adds the rows that predict words[position]: its path, then itself and its negatives. Only an
   empty list can take a path. */
INLINE void append_targets(const workspace *w, const ct_model *model, const uint32_t *words,
                           int position, int negative, targets *list) {
    const ct_objective *objective = w->objective;
    const int size = w->size;
    uint32_t word = words[position];
    int count = list->count, depth = 0;
    if (objective->tree_gain != 0) {
        const ct_rows nodes = model->nodes;
        const float gain = objective->tree_gain;
        const int64_t *start = objective->tree.path_starts + word;
        const uint32_t *restrict steps = objective->tree.path_steps + start[0];
        count = depth = (int)(start[1] - start[0]);
        /* Running past the path's end makes a loop of whole vectors that seldom repeats. */
        for (ptrdiff_t first = 0; first < count; first += CT_PATH_PADDING)
            for (ptrdiff_t k = 0; k < CT_PATH_PADDING; k++) {
                uint32_t step = steps[first + k];
                list->rows[first + k] = row_at(&nodes, step >> 1, size);
                list->gains[first + k] = gain - 2 * gain * (float)(int32_t)(step & 1);
            }
    }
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

INLINE void list_targets(workspace *w, const ct_model *model, const uint32_t *words, int position,
                         int negative) {
    targets *list = &w->lists[position % TARGET_LISTS];
    if (position >= w->batch->count) return;
    list->count = 0;
    append_targets(w, model, words, position, negative, list);
}

INLINE const targets *targets_at(const workspace *w, int position) {
    return &w->lists[position % TARGET_LISTS];
}

static void start_targets(workspace *w, const ct_model *model, const uint32_t *words, int negative) {
    const ct_tree *tree = &w->objective->tree;
    for (int i = 0; w->objective->tree_gain != 0 && i < w->batch->count; i++) {
        prefetch(tree->path_steps + tree->path_starts[words[i]]);
        prefetch(tree->path_steps + tree->path_starts[words[i] + 1] - 1);
    }
    for (int i = 0; i < LOOKAHEAD; i++) list_targets(w, model, words, i, negative);
}
