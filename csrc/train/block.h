/* The one training step: a few input rows against the target rows of one word.

   Hierarchical softmax and negative sampling are both sums of log sigmoid(s_j x_i . y_j), where
   s_j is +1 or -1: the branch taken at a node, or whether y_j is the word or noise. With
   G_ij = rate s_j sigmoid(-s_j x_i . y_j), the step is two more small matrix products,
   X += G Y and Y += G' X. All three run on parts that stay in registers. */

typedef struct {
    int count;
    int scored; /* the first this many make up the likelihood that is reported */
    float gains[CT_MAX_TARGETS]; /* s_j times the row's relative rate */
    float *rows[CT_MAX_TARGETS];
} targets;

typedef struct {
    int count;
    float *inputs[CT_BLOCK_INPUTS];
    float gains[CT_BLOCK_INPUTS]; /* the factor on each input's change */
    float rates[CT_BLOCK_INPUTS];
    float log_probabilities[CT_BLOCK_INPUTS];
    float steps[CT_BLOCK_INPUTS][CT_MAX_TARGETS]; /* the dot products, and then G */
} block;

enum { DOT_INPUTS = REGISTERS >= 32 ? 6 : 3, DOT_TARGETS = 4 };

INLINE void add_products(const int height, const int width, strip s, float *const *inputs,
                         float *const *rows, vec sums[][DOT_TARGETS]) {
    vec x[DOT_INPUTS];
    UNROLL for (int i = 0; i < height; i++) x[i] = strip_load(s, inputs[i] + s.at, 0);
    UNROLL for (int j = 0; j < width; j++) {
        vec y = v_held(strip_load(s, rows[j] + s.at, 0));
        UNROLL for (int i = 0; i < height; i++) sums[i][j] = v_fma(x[i], y, sums[i][j]);
    }
}

INLINE void dot_patch(const int height, const int width, int size, float *const *inputs,
                      float *const *rows, float *out) {
    vec sums[DOT_INPUTS][DOT_TARGETS];
    UNROLL for (int i = 0; i < height; i++)
        UNROLL for (int j = 0; j < DOT_TARGETS; j++) sums[i][j] = v_all(0.0f);
    EACH_STRIP(size, 1, add_products(height, width, s, inputs, rows, sums))
    UNROLL for (int i = 0; i < height; i++)
        v_sum4(out + i * CT_MAX_TARGETS, sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
}

/* Targets are read a few at a time, so the list ends with spare ones. */
INLINE void dot_inputs(const int height, int size, float *const *inputs, float *const *rows,
                     int count, float *out) {
    int j = 0;
    for (; j + 2 < count; j += DOT_TARGETS)
        dot_patch(height, DOT_TARGETS, size, inputs, rows + j, out + j);
    if (j < count) dot_patch(height, 2, size, inputs, rows + j, out + j);
}

/* How many of the inputs that are `left` the next patch takes. Even patches are the fastest. */
INLINE int patch_height(int left) {
    return left <= DOT_INPUTS ? left : smaller(DOT_INPUTS, (left + 1) / 2);
}

/* A lone input stays in registers, which halves the loads and leaves no loop over the columns. */
INLINE void lone_dot_strip(strip s, const float *input, float *const *rows, int count, float *out) {
    vec x[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++) x[k] = strip_load(s, input + s.at, k);
    for (int j = 0; j < count; j += DOT_TARGETS) {
        vec sums[DOT_TARGETS];
        float part[DOT_TARGETS];
        UNROLL for (int n = 0; n < DOT_TARGETS; n++) {
            const float *row = opaque(rows[j + n] + s.at);
            sums[n] = v_mul(x[0], strip_load(s, row, 0));
            UNROLL for (int k = 1; k < s.width; k++)
                sums[n] = v_fma(x[k], strip_load(s, row, k), sums[n]);
        }
        v_sum4(s.at ? part : out + j, sums[0], sums[1], sums[2], sums[3]);
        if (s.at) for (int n = 0; n < DOT_TARGETS; n++) out[j + n] += part[n];
    }
}

/* 1 in the first `count` lanes, 0 in the rest. */
INLINE vec first_lanes(int count) {
    static const float edge[32] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    return v_load(edge + 16 - (count < 0 ? 0 : smaller(count, LANES)));
}

INLINE void dot_block(int size, block *b, const targets *against) {
    if (b->count == 1) {
        EACH_STRIP(size, ROW_STRIP,
                   lone_dot_strip(s, b->inputs[0], against->rows, against->count, b->steps[0]))
        return;
    }
    for (int done = 0; done < b->count;) {
        int height = patch_height(b->count - done);
        AS_CONSTANT(HEIGHT, height, DOT_INPUTS,
                    dot_inputs(HEIGHT, size, b->inputs + done, against->rows, against->count,
                             b->steps[done]))
        done += height;
    }
}

/* Fills in the block's steps and log-probabilities. Changes no row. */
NOINLINE void score_block(int size, block *b, const targets *against) {
    dot_block(size, b, against);
    for (int i = 0; i < b->count; i++) b->log_probabilities[i] = 0;
    for (int j = 0; j < against->count; j += LANES) {
        vec gains = v_load(against->gains + j), scored = first_lanes(against->scored - j);
        vec signs = v_if_negative(gains, v_all(-1.0f), v_all(1.0f));
        for (int i = 0; i < b->count; i++) {
            vec log_probability, slope;
            logistic(v_mul(signs, v_load(b->steps[i] + j)), &log_probability, &slope);
            v_store(b->steps[i] + j, v_mul(slope, v_mul(gains, v_all(b->rates[i]))));
            b->log_probabilities[i] += v_sum(v_mul(log_probability, scored));
        }
    }
}

/* The vectors of each row that an update holds at once: it needs the input and its change. */
#define UPDATE_ROOM(height) ((REGISTERS - 2 - (height)) / (2 * (height)))
#define UPDATE_WIDTH(height) (UPDATE_ROOM(height) > 1 ? UPDATE_ROOM(height) : 1)

/* Moves a strip of each of the `rows` by the inputs `x`, and adds the inputs' changes to `change`.
   Input i's step on row j is steps[i * CT_MAX_TARGETS + j]. It fetches the rows `upcoming`. */
INLINE void step_on_rows(const int height, strip s, const float *steps,
                         float *const *rows, float *const *upcoming, ptrdiff_t count,
                         vec x[][UPDATE_WIDTH(1)], vec change[][UPDATE_WIDTH(1)]) {
    ptrdiff_t j = 0;
    do {
        /* A vector store may alias anything, so whatever a row needs is read before the first. */
        float *row = opaque(rows[j] + s.at);
        const float *ahead = opaque(upcoming[j] + s.at);
        vec held[CT_BLOCK_INPUTS];
        if (s.width > 1)
            UNROLL for (int i = 0; i < height; i++) held[i] = v_all(steps[i * CT_MAX_TARGETS + j]);
        UNROLL for (int k = 0; k < s.width; k++) {
            /* Spread through the arithmetic, these never queue up behind one another. */
            if (k * LANES % CT_ROW_ALIGNMENT == 0) prefetch(ahead + k * LANES);
            vec y = v_held(strip_load(s, row, k)), moved = y;
            UNROLL for (int i = 0; i < height; i++) {
                vec step = s.width > 1 ? held[i] : v_all(steps[i * CT_MAX_TARGETS + j]);
                change[i][k] = v_fma(step, y, change[i][k]);
                moved = v_fma(step, x[i][k], moved);
            }
            strip_store(s, row, k, moved);
        }
        if (s.lanes < LANES) prefetch(ahead + (s.width - 1) * LANES + s.lanes - 1);
    } while (++j < count);
}

INLINE void update_strip(const int height, const int adds, strip s, const block *b,
                         const targets *against, float *const *upcoming) {
    vec x[CT_BLOCK_INPUTS][UPDATE_WIDTH(1)], change[CT_BLOCK_INPUTS][UPDATE_WIDTH(1)];
    UNROLL for (int i = 0; i < height; i++) UNROLL for (int k = 0; k < s.width; k++) {
        x[i][k] = strip_load(s, b->inputs[i] + s.at, k);
        change[i][k] = v_all(0.0f);
    }
    step_on_rows(height, s, (const float *)b->steps, against->rows, upcoming,
                 against->count, x, change);
    /* Read afresh, so that a word that is in the window twice gets both changes. */
    UNROLL for (int i = 0; i < height; i++)
        store_strip(s, adds, change[i], adds ? b->gains[i] : 1, opaque(b->inputs[i] + s.at));
}

/* As many rows of `next` as there are targets here, from the end, where a path's rare nodes are. */
INLINE float *const *rows_to_fetch(const targets *against, const targets *next) {
    return next->rows + larger(next->count - against->count, 0);
}

/* Takes the scored step. Meanwhile it fetches the rows of `next`. */
NOINLINE void update_block(int size, const block *b, const targets *against, const targets *next) {
    float *const *upcoming = rows_to_fetch(against, next);
    AS_CONSTANT(HEIGHT, b->count, CT_BLOCK_INPUTS,
                EACH_STRIP(size, UPDATE_WIDTH(HEIGHT), update_strip(HEIGHT, 1, s, b, against, upcoming)))
}

/* Likewise for a lone input, which is replaced by its gradient. */
NOINLINE void update_to_gradient(int size, const block *b, const targets *against,
                                 const targets *next) {
    float *const *upcoming = rows_to_fetch(against, next);
    EACH_STRIP(size, UPDATE_WIDTH(1), update_strip(1, 0, s, b, against, upcoming))
}
