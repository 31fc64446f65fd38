/* The search that k-means spends its time in, for quantising a trained matrix. */

/* A lane holds a point, and several vectors of points share each centroid. */
enum { POINT_VECTORS = 4 };

INLINE void nearest_to_some(const int width, const float *points, size_t stride,
                            const float *centroids, float *codes) {
    vec least[POINT_VECTORS], found[POINT_VECTORS], code = v_all(0.0f);
    UNROLL for (int n = 0; n < POINT_VECTORS; n++) least[n] = v_all(INFINITY), found[n] = code;
    for (int c = 0; c < CT_CENTROIDS; c++, centroids += width, code = v_add(code, v_all(1.0f))) {
        vec squares[POINT_VECTORS];
        UNROLL for (int n = 0; n < POINT_VECTORS; n++) squares[n] = v_all(0.0f);
        for (int k = 0; k < width; k++)
            UNROLL for (int n = 0; n < POINT_VECTORS; n++) {
                const vec gap = v_sub(v_load(points + k * stride + n * LANES), v_all(centroids[k]));
                squares[n] = v_fma(gap, gap, squares[n]);
            }
        UNROLL for (int n = 0; n < POINT_VECTORS; n++) {
            found[n] = v_if_negative(v_sub(squares[n], least[n]), code, found[n]);
            least[n] = v_min(squares[n], least[n]);
        }
    }
    UNROLL for (int n = 0; n < POINT_VECTORS; n++) v_store(codes + n * LANES, found[n]);
}

static void find_nearest(const float *points, size_t count, int width, const float *centroids,
                         uint8_t *codes) {
    float found[POINT_VECTORS * LANES];
    for (size_t at = 0; at < count; at += POINT_VECTORS * LANES) {
        if (width == 2) nearest_to_some(2, points + at, count, centroids, found); /* the default */
        else nearest_to_some(width, points + at, count, centroids, found);
        for (int i = 0; i < POINT_VECTORS * LANES; i++) codes[at + i] = (uint8_t)found[i];
    }
}
