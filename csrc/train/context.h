/* From the inputs of a tile to its hidden vectors, and from their gradients back to the inputs.

   With position weights (Mikolov et al. 2018), the context's vector u at an offset p counts as
   d_p * u, element by element. So for the hidden vector's gradient g, u takes d_p * g and d_p takes
   u * g. As in word2vec, neither is divided by the size of the context. */

/* Consecutive positions of a batch, and the first sentence that has any of them. */
typedef struct {
    int start, stop;
    const ct_sentence *sentence;
} tile;

INLINE int has_positions(const ct_model *model) { return model->positions.shared != NULL; }

/* The way `back` has the same weights, mirrored. */
INLINE float **weights_by_offset(workspace *w, int back) {
    return w->position_weights[back] + CT_MAX_SENTENCE;
}

/* The rows go by distance, so a wider window only adds some: -1, +1, -2, +2 and so on. */
static void list_position_weights(workspace *w, const ct_model *model) {
    float **forth = weights_by_offset(w, 0), **back = weights_by_offset(w, 1);
    for (int p = 1; p <= w->objective->window; p++) {
        forth[-p] = back[p] = row_at(&model->positions, (uint32_t)(2 * p - 2), w->size);
        forth[p] = back[-p] = row_at(&model->positions, (uint32_t)(2 * p - 1), w->size);
    }
}

/* Lists the band's rows among zeros, so that its loops need no test for the ends of a sentence. */
INLINE void surround_with_zeros(workspace *w, band *b) {
    float **listed = w->band_rows + CT_MAX_SENTENCE, *zeros = zero_row(w);
    for (int j = b->start - b->reach; j < b->first; j++) listed[j] = zeros;
    for (int j = b->first; j < b->end; j++) listed[j] = b->rows[j];
    for (int j = b->end; j < b->stop + b->reach + CONVOLVED_ROWS; j++) listed[j] = zeros;
    b->rows = listed;
}

/* Sets each window's hidden vector to its share of its context's sum. On the way `back`, each input
   gains the gradients of the windows that it is in, which have replaced their hidden vectors. */
NOINLINE void cross_contexts(workspace *w, const ct_model *model, tile t, int back) {
    const ct_sentence *const stop = w->batch->sentences + w->batch->sentence_count;
    float *const *weights = has_positions(model) ? weights_by_offset(w, back) : NULL;
    for (const ct_sentence *each = t.sentence; each < stop && each->start < t.stop; each++) {
        const int reach = each->reach;
        const int from = larger(each->start, t.start), to = smaller(each->centres_end, t.stop);
        const int first = larger(each->start, from - reach), end = smaller(each->end, to + reach);
        if (from >= to) continue;
        band b = back ? (band){first, end, reach, from, to, w->hidden, w->inputs, w->input_gains, weights}
                      : (band){from, to, reach, first, end, w->inputs, w->hidden, w->shares, weights};
        surround_with_zeros(w, &b);
        (back ? add_band : set_to_band)(w->size, &b);
    }
}

INLINE void add_product_strip(strip s, const float *a, const float *b, float factor, float *to) {
    vec products[SHORT_STRIP];
    UNROLL for (int k = 0; k < s.width; k++)
        products[k] = v_mul(strip_load(s, a + s.at, k), strip_load(s, b + s.at, k));
    store_strip(s, 1, products, factor, to + s.at);
}

/* The position weights take their step from the gradient of the window at `centre`. */
NOINLINE void train_positions(workspace *w, int centre) {
    const float *gradient = w->hidden[centre], gain = w->objective->position_gain;
    for (int i = w->batch->first[centre]; i <= w->batch->last[centre]; i++) {
        if (i == centre) continue;
        float *input = w->inputs[i], *weights = weights_by_offset(w, 0)[i - centre];
        EACH_STRIP(w->size, SHORT_STRIP, add_product_strip(s, input, gradient, gain, weights))
    }
}
