/* What the passes over one batch share. It lives on the thread's stack. */

/* Targets are listed this many positions early, so that their rows arrive from memory in time. */
enum { LOOKAHEAD = 2, TARGET_LISTS = 4 };

typedef struct {
    const ct_objective *objective;
    const ct_batch *batch;
    ct_worker *worker;
    int size;
    block block;
    float block_gains[CT_BLOCK_INPUTS];
    targets lists[TARGET_LISTS];
    /* Per position: its input vector, and the factor on that vector's changes. */
    float *inputs[CT_BATCH_CAPACITY];
    float input_gains[CT_BATCH_CAPACITY];
    int opened, closed; /* the positions whose vectors have been composed, and handed on */
    /* Per word of one window: its vector, its factor, and the weights of its position. */
    float *context[CT_MAX_SENTENCE + 2];
    float context_gains[CT_MAX_SENTENCE + 2];
    float *context_weights[CT_MAX_SENTENCE + 2];
    /* Per position: its weight (0 skips the instance), and the log-probabilities that a reward
       needs: the sum over its context under skip-gram, and its own under CBOW. */
    float weights[CT_BATCH_CAPACITY];
    float context_log_probability[CT_BATCH_CAPACITY];
    float centre_log_probability[CT_BATCH_CAPACITY];
    uint32_t actions[CT_BATCH_CAPACITY];
} workspace;

INLINE int context_size(const ct_batch *batch, int position) {
    return batch->last[position] - batch->first[position];
}

/* At the largest settings one batch takes minutes, so every pass looks at this as it goes. */
INLINE int is_stopped(const workspace *w) { return *w->objective->stopped; }
