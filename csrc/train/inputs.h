/* The input vector at each position of a batch, where a word may be the mean of several rows.

   Such a word is composed once, into a row of the thread's own, just before the first window that
   holds it. All its pairs train that row. After the last of those windows, each of the word's rows
   takes the whole change, as in fastText. Under CBOW, the uses of a word that lie near one another
   share that row, as tiles.c allows. */

/* Positions ahead of composing at which a word's rows are fetched from memory. */
enum { COMPOSING_LOOKAHEAD = 2 };

typedef struct {
    const uint32_t *next, *end;
} row_list;

INLINE int has_subwords(const ct_model *model) { return model->word_starts != NULL; }

INLINE row_list rows_of(const ct_model *model, uint32_t word) {
    return (row_list){model->word_rows + model->word_starts[word],
                      model->word_rows + model->word_starts[word + 1]};
}

INLINE row_list no_rows(void) { return (row_list){NULL, NULL}; }

/* Fetches the strip of one more of the rows, or of `all` that are left. */
INLINE void fetch_from(strip s, const ct_rows *inputs, int size, row_list *rows, const int all) {
    while (rows->next < rows->end) {
        prefetch_row(row_at(inputs, *rows->next++, size) + s.at, (s.width - 1) * LANES + s.lanes);
        if (!all) break;
    }
}

/* A slot is two rows of the thread's own: a composed vector, and that vector as it began. The first
   few are spare, for vectors outside the batch's order: actions and descents. */
INLINE float *slot_at(const workspace *w, int slot) {
    return w->worker->composed + 2 * (size_t)slot * ct_padded(w->size);
}

INLINE void compose_strip(strip s, const ct_rows *inputs, row_list list, row_list upcoming,
                          int size, float *slot) {
    vec sums[ROW_STRIP];
    float share = 1.0f / (float)(list.end - list.next);
    UNROLL for (int k = 0; k < s.width; k++) sums[k] = v_all(0.0f);
    for (; list.next < list.end; list.next++) {
        const float *row = opaque(row_at(inputs, *list.next, size) + s.at);
        fetch_from(s, inputs, size, &upcoming, 0);
        UNROLL for (int k = 0; k < s.width; k++) sums[k] = v_add(sums[k], strip_load(s, row, k));
    }
    fetch_from(s, inputs, size, &upcoming, 1);
    store_strip(s, 0, sums, share, slot + s.at);
    store_strip(s, 0, sums, share, slot + ct_padded(size) + s.at);
}

/* Meanwhile it fetches the rows `upcoming`. */
NOINLINE void compose(int size, const ct_model *model, uint32_t word, float *slot, row_list upcoming) {
    const ct_rows inputs = model->inputs;
    EACH_STRIP(size, ROW_STRIP, compose_strip(s, &inputs, rows_of(model, word), upcoming, size, slot))
}

INLINE void scatter_strip(strip s, const ct_rows *inputs, row_list list, row_list upcoming,
                          int size, const float *slot) {
    vec change[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++)
        change[k] = v_sub(v_load(slot + s.at + k * LANES),
                          v_load(slot + ct_padded(size) + s.at + k * LANES));
    for (uint32_t last = UINT32_MAX; list.next < list.end; last = *list.next++) {
        /* A row that the word has twice, as "aaaaa" does, would move it by far too much. */
        if (*list.next == last) continue;
        float *row = opaque(row_at(inputs, *list.next, size) + s.at);
        fetch_from(s, inputs, size, &upcoming, 0);
        UNROLL for (int k = 0; k < s.width; k++)
            strip_store(s, row, k, v_add(change[k], strip_load(s, row, k)));
    }
    fetch_from(s, inputs, size, &upcoming, 1);
}

/* Hands the change in `slot` to the rows of `word`. Meanwhile it fetches the rows `upcoming`. */
NOINLINE void scatter(int size, const ct_model *model, uint32_t word, float *slot, row_list upcoming) {
    const ct_rows inputs = model->inputs;
    EACH_STRIP(size, ROW_STRIP, scatter_strip(s, &inputs, rows_of(model, word), upcoming, size, slot))
}

/* The input vector of `word`: its row, or else a composed one in a `spare` slot. */
INLINE float *open_input(const workspace *w, const ct_model *model, uint32_t word, int spare) {
    if (!has_subwords(model)) return row_at(&model->inputs, word, w->size);
    compose(w->size, model, word, slot_at(w, spare), no_rows());
    return slot_at(w, spare);
}

INLINE void close_input(const workspace *w, const ct_model *model, uint32_t word, int spare) {
    if (has_subwords(model)) scatter(w->size, model, word, slot_at(w, spare), no_rows());
}

INLINE float input_gain_of(const ct_objective *objective, uint32_t word) {
    return objective->input_gain * (objective->word_gains ? objective->word_gains[word] : 1);
}

/* What weight decay leaves of a word's input vector at each use. */
INLINE float input_kept(const ct_objective *objective, const ct_model *model, uint32_t word) {
    float decay = model->rate * objective->decays[word];
    return 1 / (1 + (objective->word_gains ? decay * objective->word_gains[word] : decay));
}

/* Without `holders`, each position has a composed vector of its own. */
static void start_inputs(workspace *w, const ct_model *model, const int32_t *holders) {
    const ct_batch *batch = w->batch;
    const ct_objective *objective = w->objective;
    const ct_rows inputs = model->inputs;
    for (int i = 0; i < batch->count; i++) {
        w->input_gains[i] = input_gain_of(objective, batch->words[i]);
        if (objective->decays) prefetch(objective->decays + batch->words[i]);
    }
    if (!has_subwords(model)) {
        for (int i = 0; i < batch->count; i++) w->inputs[i] = row_at(&inputs, batch->words[i], w->size);
        return;
    }
    w->opened = w->closed = w->free_count = 0;
    w->slots_used = CT_SPARE_SLOTS;
    for (int i = 0; i < batch->count; i++) {
        w->holders[i] = holders ? holders[i] : i;
        w->last_users[w->holders[i]] = i;
        prefetch(rows_of(model, batch->words[i]).next);
        prefetch(rows_of(model, batch->words[i]).end - 1);
    }
}

INLINE int is_last_user(const workspace *w, int position) {
    return w->last_users[w->holders[position]] == position;
}

INLINE row_list rows_at(const workspace *w, const ct_model *model, int position, int stop) {
    return position < stop ? rows_of(model, w->batch->words[position]) : no_rows();
}

/* With `decays`, the vectors shrink first, which saves weight decay a visit to all their rows. */
NOINLINE void close_inputs(workspace *w, const ct_model *model, int stop, int decays) {
    for (; w->closed < stop; w->closed++) {
        const uint32_t word = w->batch->words[w->closed];
        float *slot = w->inputs[w->closed];
        if (decays) scale_row(w->size, slot, input_kept(w->objective, model, word));
        if (!is_last_user(w, w->closed)) continue;
        int next = w->closed + 1;
        while (next < stop && !is_last_user(w, next)) next++;
        if (next == stop) next = w->opened + COMPOSING_LOOKAHEAD;
        scatter(w->size, model, word, slot, rows_at(w, model, next, w->batch->count));
        w->free_slots[w->free_count++] = slot;
    }
}

NOINLINE void open_inputs(workspace *w, const ct_model *model, int stop) {
    for (; w->opened < stop; w->opened++) {
        const int at = w->opened;
        if (w->holders[at] != at) {
            w->inputs[at] = w->inputs[w->holders[at]];
            continue;
        }
        int next = at + 1;
        while (next < stop && w->holders[next] != next) next++;
        w->inputs[at] = w->free_count ? w->free_slots[--w->free_count] : slot_at(w, w->slots_used++);
        compose(w->size, model, w->batch->words[at], w->inputs[at], rows_at(w, model, next, stop));
    }
}

/* Makes w->inputs valid from `first` up to `stop`, and hands on the changes to all before. Both
   only grow during a pass, which ends with `first` at the batch's end. */
INLINE void slide_inputs(workspace *w, const ct_model *model, int first, int stop, int decays) {
    if (!has_subwords(model)) return;
    close_inputs(w, model, smaller(first, w->opened), decays && w->objective->decays);
    open_inputs(w, model, smaller(stop, w->batch->count));
}

INLINE void finish_inputs(workspace *w, const ct_model *model, int decays) {
    slide_inputs(w, model, w->batch->count, 0, decays);
}

INLINE void prefetch_input(const workspace *w, const ct_model *model, int position) {
    if (position < w->batch->count && !has_subwords(model))
        prefetch_row(w->inputs[position], w->size);
}
