/* Paragraph vectors (Le and Mikolov 2014): a sentence has tags, and each tag has an input row.

   Under DBOW a tag's row predicts each word. Under DM the tags join each window of CBOW. One row
   is thus in every prediction of its document, so only a few of those may be made at once: CBOW's
   long tiles would correct its error a hundred times over.

   When the objective is `frozen`, nothing learns but the tags. That is inference. */

INLINE float *tag_row(const ct_tags *tags, uint32_t id, int size) {
    return tags->rows + (size_t)(id - tags->first_id) * (size_t)size;
}

INLINE float tag_gain(const ct_tags *tags, uint32_t id) {
    return tags->gains ? tags->gains[id - tags->first_id] : 1;
}

INLINE void gather_strip(strip s, float *const *rows, float *const *upcoming, const float *steps,
                         int count, float *to) {
    vec sums[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++) sums[k] = v_all(0.0f);
    for (ptrdiff_t j = 0; j < count; j++) {
        const float *row = opaque(rows[j] + s.at), *ahead = opaque(upcoming[j] + s.at);
        const vec step = v_all(steps[j]);
        UNROLL for (int k = 0; k < s.width; k++) {
            if (k * LANES % CT_ROW_ALIGNMENT == 0) prefetch(ahead + k * LANES);
            sums[k] = v_fma(step, strip_load(s, row, k), sums[k]);
        }
        prefetch(ahead + (s.width - 1) * LANES + s.lanes - 1);
    }
    store_strip(s, 1, sums, 1, to + s.at);
}

/* An input's half of a step: it gains each of the `rows` times its step. It fetches `upcoming`. */
NOINLINE void gather(int size, float *const *rows, float *const *upcoming, const float *steps,
                     int count, float *to) {
    EACH_STRIP(size, ROW_STRIP, gather_strip(s, rows, upcoming, steps, count, to))
}

/* ---- DBOW ---- */

/* The words from `start` to `stop`, which the tags of `document` predict in one step. */
typedef struct {
    const ct_sentence *document;
    int start, stop;
} stride;

INLINE stride next_stride(const ct_batch *batch, stride last) {
    const int goes_on = last.stop < last.document->end || last.stop == batch->count;
    const ct_sentence *document = last.document + !goes_on;
    return (stride){document, last.stop, smaller(last.stop + batch->stride, document->end)};
}

INLINE void list_stride(workspace *w, const ct_model *model, stride words, int number) {
    targets *list = &w->lists[number % TARGET_LISTS];
    list->count = 0;
    for (int i = words.start; i < words.stop; i++)
        append_targets(w, model, w->batch->words, i, w->objective->negative, list);
}

NOINLINE void dbow_pass(workspace *w, ct_model *model) {
    const ct_batch *batch = w->batch;
    const ct_tags tags = model->tags;
    block *b = &w->block;
    stride words = next_stride(batch, (stride){batch->sentences, 0, 0});
    stride ahead = next_stride(batch, words);
    start_targets(w, model, batch->words, 0);
    list_stride(w, model, words, 0);
    list_stride(w, model, ahead, 1);
    for (int number = 0; words.start < batch->count && !is_stopped(w); number++) {
        const ct_sentence *document = words.document;
        list_stride(w, model, ahead = next_stride(batch, ahead), number + LOOKAHEAD);
        const targets *against = targets_at(w, number), *next = targets_at(w, number + LOOKAHEAD);
        for (int done = 0; done < document->tag_count; done += b->count) {
            b->count = smaller(CT_BLOCK_INPUTS, document->tag_count - done);
            for (int i = 0; i < b->count; i++) {
                b->inputs[i] = tag_row(&tags, document->tags[done + i], w->size);
                b->gains[i] = tag_gain(&tags, document->tags[done + i]);
                b->rates[i] = model->rate;
            }
            score_block(w->size, b, against);
            if (!w->objective->frozen) update_block(w->size, b, against, next);
            for (int i = 0; i < b->count; i++) {
                if (w->objective->frozen)
                    gather(w->size, against->rows, rows_to_fetch(against, next), b->steps[i],
                           against->count, b->inputs[i]);
                model->log_likelihood += b->log_probabilities[i];
            }
        }
        model->predictions += (int64_t)document->tag_count * (words.stop - words.start);
        words = next_stride(batch, words);
    }
}

/* ---- DM ---- */

/* The inputs that predict the word at `centre`. */
typedef struct {
    const ct_sentence *document;
    int first, centre, last;
    float share; /* one over their number */
} members;

/* `document` is at or before that of `centre`. */
INLINE members members_at(const ct_batch *batch, const ct_sentence *document, int centre) {
    while (document->end <= centre) document++;
    const int count = context_size(batch, centre) + document->tag_count;
    return (members){document, batch->first[centre], centre, batch->last[centre],
                     1 / (float)larger(count, 1)};
}

INLINE void add_strip(strip s, float *row, vec *sums) {
    row = opaque(row + s.at);
    UNROLL for (int k = 0; k < s.width; k++) sums[k] = v_add(sums[k], strip_load(s, row, k));
}

INLINE void sum_members_strip(strip s, const workspace *w, const ct_tags *tags, members m,
                              float factor, float *hidden) {
    vec sums[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++) sums[k] = v_all(0.0f);
    for (int i = m.first; i < m.last; i++) add_strip(s, w->inputs[i + (i >= m.centre)], sums);
    for (int i = 0; i < m.document->tag_count; i++)
        add_strip(s, tag_row(tags, m.document->tags[i], w->size), sums);
    UNROLL for (int k = 0; k < s.width; k++)
        v_store(hidden + s.at + k * LANES, v_mul(sums[k], v_all(factor)));
}

NOINLINE void sum_members(const workspace *w, const ct_tags *tags, const members *m, float *hidden) {
    const float factor = w->objective->sums_context ? 1 : m->share;
    EACH_STRIP(w->size, ROW_STRIP, sum_members_strip(s, w, tags, *m, factor, hidden))
}

/* As in CBOW, each member takes the whole gradient of a mean, and its share of that of a sum. */
INLINE float factor_back(const workspace *w, const members *m) {
    return w->objective->sums_context ? m->share : 1;
}

INLINE void spread_to_members_strip(strip s, const workspace *w, const ct_tags *tags, members m, float factor,
                         const float *gradient) {
    vec held[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++) held[k] = v_load(gradient + s.at + k * LANES);
    for (int i = 0; i < m.document->tag_count; i++) {
        const uint32_t id = m.document->tags[i];
        store_strip(s, 1, held, factor * tag_gain(tags, id), tag_row(tags, id, w->size) + s.at);
    }
    for (int i = m.first; i < m.last; i++) {
        const int at = i + (i >= m.centre);
        store_strip(s, 1, held, factor * w->input_gains[at], opaque(w->inputs[at] + s.at));
    }
}

NOINLINE void spread_to_members(const workspace *w, const ct_tags *tags, const members *m,
                     const float *gradient) {
    EACH_STRIP(w->size, ROW_STRIP, spread_to_members_strip(s, w, tags, *m, factor_back(w, m), gradient))
}

/* The input that enters a window so many positions later is fetched. */
INLINE int entering(const workspace *w, int centre) {
    return smaller(centre + w->objective->window + LOOKAHEAD, w->batch->count - 1);
}

NOINLINE void dm_one_by_one(workspace *w, ct_model *model) {
    const ct_batch *batch = w->batch;
    const int negative = w->objective->negative;
    block *b = &w->block;
    b->count = 1, b->rates[0] = model->rate, b->inputs[0] = hidden_row(w, 0);
    start_targets(w, model, batch->words, negative);
    members m = {batch->sentences, 0, 0, 0, 0};
    for (int centre = 0; centre < batch->count && !is_stopped(w); centre++) {
        const targets *against = targets_at(w, centre), *next = targets_at(w, centre + LOOKAHEAD);
        m = members_at(batch, m.document, centre);
        sum_members(w, &model->tags, &m, b->inputs[0]);
        if (w->objective->frozen) b->rates[0] = model->rate * factor_back(w, &m);
        score_block(w->size, b, against);
        list_targets(w, model, batch->words, centre + LOOKAHEAD, negative);
        prefetch_input(w, model, entering(w, centre));
        if (w->objective->frozen)
            gather(w->size, against->rows, rows_to_fetch(against, next), b->steps[0],
                   against->count, model->tags.rows);
        else {
            update_to_gradient(w->size, b, against, next);
            spread_to_members(w, &model->tags, &m, b->inputs[0]);
        }
        model->log_likelihood += b->log_probabilities[0];
    }
}

/* The group's step for the one tag of inference, which gets the gradients of all its windows. */
NOINLINE float infer_from_group(const workspace *w, const ct_model *model, const members *lanes,
                                const group *g, const group *next) {
    const int negative = w->objective->negative;
    float steps[GROUP_PAIRS], row_steps[GROUP + CT_MAX_NEGATIVE], factors[GROUP];
    const vec total = score_group(w->size, negative, model->rate, g, next, steps);
    for (int n = 0; n < GROUP; n++) row_steps[n] = steps[n] * (factors[n] = factor_back(w, lanes + n));
    for (int j = 0; j < negative; j++) {
        const float *line = steps + GROUP * (1 + j);
        float sum = 0;
        UNROLL for (int n = 0; n < GROUP; n++) sum += line[n] * factors[n];
        row_steps[GROUP + j] = sum;
    }
    gather(w->size, g->rows, next->rows + GROUP, row_steps, GROUP + negative, model->tags.rows);
    return v_sum(total);
}

INLINE void list_lanes(workspace *w, const ct_model *model, int number) {
    const int spacing = w->batch->tile / GROUP;
    float **fetched = w->groups[number & 1].rows + GROUP + w->objective->negative;
    list_group(w, model, number, number);
    for (int n = 0; n < GROUP; n++) fetched[n] = w->inputs[entering(w, number + n * spacing)];
}

/* The batch is cut into GROUP lanes, which go through their words side by side. */
NOINLINE void dm_in_groups(workspace *w, ct_model *model) {
    const ct_batch *batch = w->batch;
    const int spacing = batch->tile / GROUP;
    members lanes[GROUP];
    for (int n = 0; n < GROUP; n++) {
        lanes[n] = members_at(batch, batch->sentences, n * spacing);
        for (int i = 0; i < spacing; i++) w->hidden[n * spacing + i] = hidden_row(w, n);
    }
    list_lanes(w, model, 0);
    for (int number = 0; number < spacing && !is_stopped(w); number++) {
        const group *g = &w->groups[number & 1], *next = &w->groups[~number & 1];
        const int count = GROUP - (number + (GROUP - 1) * spacing >= batch->count);
        if (number + 1 < spacing) list_lanes(w, model, number + 1);
        for (int n = 0; n < count; n++) {
            lanes[n] = members_at(batch, lanes[n].document, number + n * spacing);
            sum_members(w, &model->tags, lanes + n, g->hidden[n]);
        }
        if (w->objective->frozen) {
            model->log_likelihood += infer_from_group(w, model, lanes, g, next);
            continue;
        }
        model->log_likelihood += step_group(w->size, w->objective->negative, model->rate, g, next);
        for (int n = 0; n < count; n++) spread_to_members(w, &model->tags, lanes + n, g->hidden[n]);
    }
}

static void train_documents(workspace *w) {
    ct_model *dm = &w->worker->cbow;
    if (dm->inputs.shared) {
        start_inputs(w, dm, NULL);
        (w->batch->has_groups ? dm_in_groups : dm_one_by_one)(w, dm);
        dm->predictions += w->batch->count;
        return;
    }
    if (w->objective->window && !w->objective->frozen) skipgram_pass(w, 1);
    dbow_pass(w, &w->worker->skipgram);
}
