/* Sums over a band of rows, which take CBOW from its inputs to its hidden vectors, and back.

   The windows of one sentence have one reach, so each sum is its neighbour's, moved on by a row.
   With a weight for each offset and dimension, it is a convolution. */

/* For each i from `start` to `stop`, sums[i] becomes, or gains, factors[i] times the sum of rows[j]
   over the j within `reach` of i, other than i. */
typedef struct {
    int start, stop, reach;
    int first, end; /* outside these, the rows are zeros */
    float *const *rows, *const *sums;
    const float *factors;
    float *const *weights; /* for each j - i, or NULL */
} band;

/* The sums that share each load of a weight, and the vectors of each that fit in registers. */
enum { CONVOLVED_ROWS = 4, CONVOLVED_WIDTH = REGISTERS >= 32 ? 5 : 3 };

/* The sum slides along in registers, so its cost does not grow with the reach. */
INLINE void slide_strip(strip s, const int adds, const band *b) {
    float *const *rows = b->rows;
    const ptrdiff_t reach = b->reach;
    vec running[ROW_STRIP];
    UNROLL for (int k = 0; k < s.width; k++) running[k] = v_all(0.0f);
    for (int j = b->first; j < smaller(b->start + b->reach, b->end); j++) {
        const float *row = opaque(rows[j] + s.at);
        UNROLL for (int k = 0; k < s.width; k++)
            running[k] = v_add(running[k], strip_load(s, row, k));
    }
    for (ptrdiff_t i = b->start; i < b->stop; i++) {
        const float *entering = opaque(rows[i + reach] + s.at), *own = opaque(rows[i] + s.at);
        const float *leaving = opaque(rows[i - reach] + s.at);
        float *to = opaque(b->sums[i] + s.at);
        const vec factor = v_all(b->factors[i]);
        UNROLL for (int k = 0; k < s.width; k++) {
            running[k] = v_add(running[k], strip_load(s, entering, k));
            vec sum = v_sub(running[k], strip_load(s, own, k));
            running[k] = v_sub(running[k], strip_load(s, leaving, k));
            strip_store(s, to, k,
                        adds ? v_fma(sum, factor, strip_load(s, to, k)) : v_mul(sum, factor));
        }
    }
}

/* The sums from i on, over the offsets from `lowest` to `highest`. */
INLINE void convolve_strip(strip s, const int adds, const band *b, int i, int lowest, int highest) {
    vec sums[CONVOLVED_ROWS][CONVOLVED_WIDTH];
    float *const *rows = b->rows + i;
    UNROLL for (int n = 0; n < CONVOLVED_ROWS; n++)
        UNROLL for (int k = 0; k < s.width; k++) sums[n][k] = v_all(0.0f);
    for (ptrdiff_t offset = lowest; offset <= highest; offset++) {
        if (offset == 0) continue;
        const float *weights = opaque(b->weights[offset] + s.at);
        vec weight[CONVOLVED_WIDTH];
        UNROLL for (int k = 0; k < s.width; k++) weight[k] = v_held(strip_load(s, weights, k));
        UNROLL for (int n = 0; n < CONVOLVED_ROWS; n++) {
            const float *row = rows[offset + n] + s.at;
            UNROLL for (int k = 0; k < s.width; k++)
                sums[n][k] = v_fma(weight[k], strip_load(s, row, k), sums[n][k]);
        }
    }
    UNROLL for (int n = 0; n < CONVOLVED_ROWS; n++)
        if (i + n < b->stop) store_strip(s, adds, sums[n], b->factors[i + n], b->sums[i + n] + s.at);
}

/* The band is a copy, since a vector store may alias anything that is read through a pointer. */
INLINE void sum_band(const int adds, int size, const band b) {
    if (!b.weights) {
        EACH_STRIP(size, ROW_STRIP, slide_strip(s, adds, &b))
        return;
    }
    for (int i = b.start; i < b.stop; i += CONVOLVED_ROWS) {
        const int lowest = larger(-b.reach, b.first - (i + CONVOLVED_ROWS - 1));
        const int highest = smaller(b.reach, b.end - 1 - i);
        EACH_STRIP(size, CONVOLVED_WIDTH, convolve_strip(s, adds, &b, i, lowest, highest))
    }
}

NOINLINE void set_to_band(int size, const band *b) { sum_band(0, size, *b); }
NOINLINE void add_band(int size, const band *b) { sum_band(1, size, *b); }
