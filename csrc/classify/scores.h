/* The scores of all labels for a batch of texts, which is a product of two matrices. */

enum { PANEL_VECTORS = CT_PANEL / LANES, TILE = (REGISTERS - 4) / PANEL_VECTORS };

/* Every score adds its terms in one order, whatever the tile's shape, and so has the same bits. */
INLINE void score_tile(const float *hidden, int texts, const float *outputs, int panels,
                       size_t width, float *scores, size_t stride) {
    vec sums[TILE][PANEL_VECTORS];
    UNROLL for (int i = 0; i < texts * panels; i++)
        UNROLL for (int v = 0; v < PANEL_VECTORS; v++) sums[i][v] = v_all(0);
    for (size_t k = 0; k < width; k++) {
        UNROLL for (int panel = 0; panel < panels; panel++) {
            vec weights[PANEL_VECTORS];
            UNROLL for (int v = 0; v < PANEL_VECTORS; v++)
                weights[v] = v_load(outputs + (panel * width + k) * CT_PANEL + v * LANES);
            UNROLL for (int text = 0; text < texts; text++) {
                vec value = v_all(hidden[text * width + k]), *sum = sums[text * panels + panel];
                UNROLL for (int v = 0; v < PANEL_VECTORS; v++)
                    sum[v] = v_fma(weights[v], value, sum[v]);
            }
        }
    }
    UNROLL for (int i = 0; i < texts * panels; i++)
        UNROLL for (int v = 0; v < PANEL_VECTORS; v++)
            v_store(scores + i / panels * stride + i % panels * CT_PANEL + v * LANES, sums[i][v]);
}

static void score_batch(const ct_classifier *model, const float *hidden, size_t texts,
                        float *scores) {
    size_t width = model->inputs.size, stride = ct_padded_labels(model), label = 0;
    /* One text alone takes several panels, so that there are enough sums to work on. */
    for (; texts == 1 && label + TILE * CT_PANEL <= stride; label += TILE * CT_PANEL)
        score_tile(hidden, 1, model->outputs + label * width, TILE, width, scores + label, stride);
    for (; label < stride; label += CT_PANEL)
        for (size_t text = 0; text < texts; text += TILE)
            AS_CONSTANT(TEXTS, smaller(TILE, (int)(texts - text)), TILE,
                        score_tile(hidden + text * width, TEXTS, model->outputs + label * width, 1,
                                   width, scores + text * stride + label, stride))
}
