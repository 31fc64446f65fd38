/* What the passes over one batch share. It lives on the thread's stack. */

/* Targets are listed this many positions early, so that their rows arrive from memory in time. */
enum { LOOKAHEAD = 2, TARGET_LISTS = 4 };

typedef struct {
    const ct_objective *objective;
    const ct_batch *batch;
    ct_worker *worker;
    int size;
    block block;
    group groups[2];
    targets lists[TARGET_LISTS];
    /* Per position: its input vector, and the factor on that vector's changes. */
    float *inputs[CT_BATCH_CAPACITY];
    float input_gains[CT_BATCH_CAPACITY];
    /* With subwords: the positions before these have been composed, and handed on. */
    int opened, closed;
    /* Per position: the first and the last that have its composed vector. */
    int32_t holders[CT_BATCH_CAPACITY], last_users[CT_BATCH_CAPACITY];
    float *free_slots[CT_BATCH_CAPACITY]; /* those that have been used, of which the last is next */
    int free_count, slots_used;
    /* Per position: CBOW's hidden vector or its gradient, and the factor on its context's sum. */
    float *hidden[CT_BATCH_CAPACITY];
    float shares[CT_BATCH_CAPACITY];
    /* Both of these are indexed from CT_MAX_SENTENCE, by position and by offset. */
    float *band_rows[CT_BATCH_CAPACITY + 2 * CT_MAX_SENTENCE + CONVOLVED_ROWS];
    float *position_weights[2][2 * CT_MAX_SENTENCE + 1];
    /* Per position: its weight (0 skips the instance), and the log-probabilities that a reward
       needs: the sum over its context under skip-gram, and its own under CBOW. */
    float weights[CT_BATCH_CAPACITY];
    float context_log_probability[CT_BATCH_CAPACITY];
    float centre_log_probability[CT_BATCH_CAPACITY];
    uint32_t actions[CT_BATCH_CAPACITY];
} workspace;

INLINE float *hidden_row(const workspace *w, int row) {
    return w->worker->hidden + (size_t)row * ct_padded(w->size);
}

INLINE float *zero_row(const workspace *w) { return hidden_row(w, CT_MAX_TILE); }

INLINE int context_size(const ct_batch *batch, int position) {
    return batch->last[position] - batch->first[position];
}

INLINE int is_trained(const workspace *w, int centre) {
    return (context_size(w->batch, centre) != 0) & (w->weights[centre] != 0);
}

/* At the largest settings one batch takes minutes, so every pass looks at this as it goes. */
INLINE int is_stopped(const workspace *w) { return *w->objective->stopped; }
