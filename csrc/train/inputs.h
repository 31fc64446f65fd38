/* The input vector at each position of a batch, where a word may be the mean of several rows.

   Such a word is composed once, into a row of the thread's own, just before the first window that
   holds it. All its pairs train that row. After the last of those windows, each of the word's rows
   takes the whole change, as in fastText. Composing further ahead would be no faster, and words
   that share most of their rows would then each correct the same error, and overshoot. */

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

INLINE void compose_strip(strip s, const ct_rows *inputs, row_list list, int size, float *vector) {
    vec sums[ROW_STRIP];
    float share = 1.0f / (float)(list.end - list.next);
    UNROLL for (int k = 0; k < s.width; k++) sums[k] = v_all(0.0f);
    for (; list.next < list.end; list.next++) {
        const float *row = opaque(row_at(inputs, *list.next, size) + s.at);
        UNROLL for (int k = 0; k < s.width; k++) sums[k] = v_add(sums[k], strip_load(s, row, k));
    }
    store_strip(s, 0, sums, share, vector + s.at);
    store_strip(s, 0, sums, share, vector + ct_padded(size) + s.at);
}

/* A slot is two rows of the thread's own: a composed vector, and that vector as it began. */
INLINE float *slot_at(const workspace *w, int slot) {
    return w->worker->composed + 2 * (size_t)slot * ct_padded(w->size);
}

/* The input vector of `word`: its row, or else a composed one in `slot`. */
NOINLINE float *open_input(const workspace *w, const ct_model *model, uint32_t word, int slot) {
    const int size = w->size;
    if (!has_subwords(model)) return row_at(&model->inputs, word, size);
    const ct_rows inputs = model->inputs;
    float *vector = slot_at(w, slot);
    EACH_STRIP(w->size, ROW_STRIP, compose_strip(s, &inputs, rows_of(model, word), size, vector))
    return vector;
}

INLINE void scatter_strip(strip s, const ct_rows *inputs, row_list list, row_list upcoming,
                          int size, const float *vector, float kept) {
    vec change[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++)
        change[k] = v_sub(v_mul(v_all(kept), v_load(vector + s.at + k * LANES)),
                          v_load(vector + ct_padded(size) + s.at + k * LANES));
    for (uint32_t last = UINT32_MAX; list.next < list.end; last = *list.next++) {
        /* A row that the word has twice, as "aaaaa" does, would move it by far too much. */
        if (*list.next == last) continue;
        float *row = opaque(row_at(inputs, *list.next, size) + s.at);
        if (upcoming.next < upcoming.end)
            prefetch_row(row_at(inputs, *upcoming.next++, size) + s.at, s.width * LANES);
        UNROLL for (int k = 0; k < s.width; k++)
            strip_store(s, row, k, v_add(change[k], strip_load(s, row, k)));
    }
    for (; upcoming.next < upcoming.end; upcoming.next++)
        prefetch_row(row_at(inputs, *upcoming.next, size) + s.at, s.width * LANES);
}

/* Hands the change in `slot` to the rows of `word`, once its vector is scaled by `kept`.
   Meanwhile it fetches the rows `upcoming`. */
NOINLINE void scatter_input(const workspace *w, const ct_model *model, uint32_t word, int slot,
                            float kept, row_list upcoming) {
    const ct_rows inputs = model->inputs;
    EACH_STRIP(w->size, ROW_STRIP, scatter_strip(s, &inputs, rows_of(model, word), upcoming,
                                                 w->size, slot_at(w, slot), kept))
}

INLINE void close_input(const workspace *w, const ct_model *model, uint32_t word, int slot) {
    if (has_subwords(model)) scatter_input(w, model, word, slot, 1, (row_list){NULL, NULL});
}

INLINE float input_gain_of(const ct_objective *objective, uint32_t word) {
    return objective->input_gain * (objective->word_gains ? objective->word_gains[word] : 1);
}

/* What weight decay leaves of a word's input vector at each use. */
INLINE float input_kept(const ct_objective *objective, const ct_model *model, uint32_t word) {
    float decay = model->rate * objective->decays[word];
    return 1 / (1 + (objective->word_gains ? decay * objective->word_gains[word] : decay));
}

/* The slots that come first are for vectors outside the batch's order: actions and descents. */
INLINE int slot_of(const workspace *w, int position) {
    return CT_SPARE_SLOTS + (position & (w->worker->slot_count - 1));
}

static void start_inputs(workspace *w, const ct_model *model) {
    const ct_batch *batch = w->batch;
    w->opened = w->closed = 0;
    for (int i = 0; i < batch->count; i++) {
        uint32_t word = batch->words[i];
        w->input_gains[i] = input_gain_of(w->objective, word);
        if (has_subwords(model)) {
            w->inputs[i] = slot_at(w, slot_of(w, i));
            prefetch(rows_of(model, word).next);
            prefetch(rows_of(model, word).end - 1);
        } else
            w->inputs[i] = row_at(&model->inputs, word, w->size);
    }
}

/* Makes w->inputs valid from `first` up to `stop`, and hands on the changes to all before. Both
   only grow during a pass, which ends with `first` at the batch's end. With `decays`, the vectors
   shrink as they are handed on, which saves weight decay a second visit to all their rows. */
INLINE void slide_inputs(workspace *w, const ct_model *model, int first, int stop, int decays) {
    if (!has_subwords(model)) return;
    const ct_batch *batch = w->batch;
    const int span = stop - first + COMPOSING_LOOKAHEAD;
    for (; w->closed < smaller(first, w->opened); w->closed++) {
        uint32_t word = batch->words[w->closed];
        int ahead = w->closed + span;
        float kept = decays && w->objective->decays ? input_kept(w->objective, model, word) : 1;
        scatter_input(w, model, word, slot_of(w, w->closed), kept,
                      ahead < batch->count ? rows_of(model, batch->words[ahead])
                                           : (row_list){NULL, NULL});
    }
    for (; w->opened < smaller(stop, batch->count); w->opened++)
        open_input(w, model, batch->words[w->opened], slot_of(w, w->opened));
}

INLINE void finish_inputs(workspace *w, const ct_model *model, int decays) {
    slide_inputs(w, model, w->batch->count, w->batch->count, decays);
}

INLINE void prefetch_input(const workspace *w, const ct_model *model, int position) {
    if (position < w->batch->count && !has_subwords(model))
        prefetch_row(w->inputs[position], w->size);
}
