/* The step of block.h for a group of hidden vectors that share their negatives. Each meets its own
   word and all of those, and is then replaced by its gradient. */

enum {
    GROUP = CT_GROUP_WINDOWS,
    USUAL_NEGATIVES = 5, /* so many have unrolled code */
    /* A line of GROUP pairs for the words, a line for each negative, and a spare vector. */
    GROUP_PAIRS = GROUP * (1 + CT_MAX_NEGATIVE) + CT_ROW_ALIGNMENT
};

typedef struct {
    float *hidden[GROUP];
    /* The words' rows, the negatives', and then GROUP more that are only to be fetched. */
    float *rows[GROUP + CT_MAX_NEGATIVE + GROUP];
    float signs[GROUP_PAIRS]; /* 1, -1, or 0 for a pair that is left out */
} group;

/* Products are taken three lines at a time, and the first patch `has_words` as one of its lines. */
enum { PATCH_LINES = 3 };

INLINE void add_line_products(const int has_words, const int lines, strip s, const group *g,
                              float *const *negatives, vec sums[][GROUP]) {
    vec y[PATCH_LINES];
    UNROLL for (int j = has_words; j < lines; j++)
        y[j] = v_held(strip_load(s, negatives[j - has_words] + s.at, 0));
    UNROLL for (int n = 0; n < GROUP; n++) {
        vec x = v_held(v_load(g->hidden[n] + s.at));
        if (has_words) y[0] = strip_load(s, g->rows[n] + s.at, 0);
        UNROLL for (int j = 0; j < lines; j++) sums[j][n] = v_fma(x, y[j], sums[j][n]);
    }
}

/* The products of the lines from `first` on. It fetches a row of `next` for each line. */
INLINE void dot_lines(const int has_words, const int lines, int size, const group *g, int first,
                      const group *next, float *steps) {
    float *const *negatives = g->rows + GROUP + first + has_words - 1;
    vec sums[PATCH_LINES][GROUP];
    UNROLL for (int j = 0; j < lines; j++)
        UNROLL for (int n = 0; n < GROUP; n++) sums[j][n] = v_all(0.0f);
    EACH_STRIP(size, 1, add_line_products(has_words, lines, s, g, negatives, sums);
               fetch_columns(s, next->rows + first, lines))
    UNROLL for (int j = 0; j < lines; j++)
        v_sum4(steps + (first + j) * GROUP, sums[j][0], sums[j][1], sums[j][2], sums[j][3]);
}

INLINE void update_group_strip(const int negative, strip s, float *const *hidden,
                               float *const *rows, const float *steps) {
    vec x[GROUP], change[GROUP];
    UNROLL for (int n = 0; n < GROUP; n++) {
        vec y = v_held(strip_load(s, rows[n] + s.at, 0)), step = v_all(steps[n]);
        x[n] = v_load(hidden[n] + s.at);
        change[n] = v_mul(step, y);
        strip_store(s, rows[n] + s.at, 0, v_fma(step, x[n], y));
    }
    UNROLL_BY(5) for (int j = 0; j < negative; j++) {
        float *row = rows[GROUP + j] + s.at;
        vec y = v_held(strip_load(s, row, 0)), step[GROUP];
        UNROLL for (int n = 0; n < GROUP; n++) {
            step[n] = v_all(steps[GROUP * (1 + j) + n]);
            change[n] = v_fma(step[n], y, change[n]);
        }
        UNROLL for (int n = 0; n < GROUP; n++) y = v_fma(step[n], x[n], y);
        strip_store(s, row, 0, y);
    }
    UNROLL for (int n = 0; n < GROUP; n++) v_store(hidden[n] + s.at, change[n]);
}

/* It fetches the rows of `next` that the products have left. */
INLINE void update_group(const int negative, int size, float *const *hidden, float *const *rows,
                         float *steps, const group *next) {
    EACH_STRIP(size, 1, update_group_strip(negative, s, hidden, rows, opaque(steps));
               fetch_columns(s, next->rows + 1 + negative, 2 * GROUP - 1))
}

/* Fills in the step of each pair, and returns the log-likelihood in parts. Changes no row. */
INLINE vec score_group(int size, int negative, float rate, const group *g, const group *next,
                       float *steps) {
    const int lines = 1 + negative;
    v_store(steps + lines * GROUP, v_all(0.0f));
    AS_CONSTANT(LINES, smaller(lines, PATCH_LINES), PATCH_LINES,
                dot_lines(1, LINES, size, g, 0, next, steps))
    for (int first = PATCH_LINES; first < lines; first += PATCH_LINES)
        AS_CONSTANT(LINES, smaller(lines - first, PATCH_LINES), PATCH_LINES,
                    dot_lines(0, LINES, size, g, first, next, steps))
    fetch_ends(size, next->rows, 2 * GROUP + negative);

    vec total = v_all(0.0f);
    for (int at = 0; at < lines * GROUP; at += LANES) {
        vec signs = v_load(g->signs + at), log_probability, slope;
        logistic(v_mul(signs, v_load(steps + at)), &log_probability, &slope);
        v_store(steps + at, v_mul(slope, v_mul(signs, v_all(rate))));
        total = v_fma(log_probability, v_abs(signs), total);
    }
    return total;
}

/* Returns the group's log-likelihood. Meanwhile it fetches the rows of `next`. */
NOINLINE float step_group(int size, int negative, float rate, const group *g, const group *next) {
    float steps[GROUP_PAIRS];
    const vec total = score_group(size, negative, rate, g, next, steps);
    if (negative == USUAL_NEGATIVES) {
        /* No vector store can alias these copies, so they may stay in registers. */
        float *hidden[GROUP], *rows[GROUP + USUAL_NEGATIVES];
        UNROLL for (int n = 0; n < GROUP; n++) hidden[n] = g->hidden[n];
        UNROLL for (int j = 0; j < GROUP + USUAL_NEGATIVES; j++) rows[j] = g->rows[j];
        update_group(USUAL_NEGATIVES, size, hidden, rows, steps, next);
    } else
        update_group(negative, size, g->hidden, g->rows, steps, next);
    return v_sum(total);
}
