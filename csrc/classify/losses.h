/* From scores to the best labels, under each loss. Each function leaves them in order, with their
   probabilities as keys, and returns false for a score that is not finite.

   fastText ranks by log(p + 1e-5) and reports the exponential of that, so its probabilities are
   larger by 1e-5, and in a tree by that at each branch. Users' thresholds were set on those. */

#define SMOOTHING 1e-5

/* e^-a for a >= 0, about as exactly as a float allows. It stops falling before it is denormal. */
INLINE vec exp_of_minus(vec a) {
    vec x = v_sub(v_all(0), v_min(a, v_all(60.0f)));
    vec whole = v_round(v_mul(x, v_all(1.44269504f)));
    vec part = v_fma(whole, v_all(2.12194440e-4f), v_fma(whole, v_all(-0.693359375f), x));
    vec series = v_all(1 / 720.0f);
    const float terms[] = {1 / 120.0f, 1 / 24.0f, 1 / 6.0f, 1 / 2.0f, 1, 1};
    UNROLL for (int i = 0; i < 6; i++) series = v_fma(series, part, v_all(terms[i]));
    return v_scale(series, whole);
}

static bool are_finite(const float *scores, size_t padded) {
    vec zeros = v_all(0);
    for (size_t i = 0; i < padded; i += LANES)
        zeros = v_add(zeros, v_mul(v_load(scores + i), v_all(0)));
    return v_sum(zeros) == 0;
}

static void find_highest(const float *scores, uint32_t count, ct_candidate *spare,
                         best_list *best) {
    if (best->k > 64 && best->k > count / 16) {
        sort_scores(scores, count, spare, best);
        return;
    }
    float worst = -INFINITY;
    for (uint32_t label = 0; label < count; label++) {
        if (scores[label] < worst) continue;
        offer(best, scores[label], (int32_t)label);
        if (best->count == best->k) worst = (float)best->at[0].key;
    }
    sort_best(best);
}

static bool best_by_softmax(const ct_classifier *model, ct_candidate *spare, float *scores,
                            float threshold, best_list *best) {
    size_t padded = ct_padded_labels(model);
    if (!are_finite(scores, padded)) return false;
    find_highest(scores, model->label_count, spare, best);
    for (size_t i = model->label_count; i < padded; i++) scores[i] = -INFINITY;
    vec highest = v_all((float)best->at[0].key), totals = v_all(0);
    for (size_t i = 0; i < padded; i += LANES) {
        vec weights = exp_of_minus(v_sub(highest, v_load(scores + i)));
        v_store(scores + i, weights);
        totals = v_add(totals, weights);
    }
    float total = v_sum(totals);
    const double smoothing = model->calibration.prior_scores ? 0 : SMOOTHING;
    for (size_t i = 0; i < best->count; i++) {
        float probability = scores[best->at[i].label] / total;
        best->at[i].key = probability + smoothing;
        if (probability < threshold) best->count = i;
    }
    return true;
}

static bool best_by_sigmoid(const ct_classifier *model, const float *sigmoids, const float *scores,
                            float threshold, best_list *best) {
    if (!are_finite(scores, ct_padded_labels(model))) return false;
    const float limit = CT_SIGMOID_LIMIT, steps_per_unit = CT_SIGMOID_STEPS / (2 * limit);
    for (uint32_t label = 0; label < model->label_count; label++) {
        float score = scores[label];
        float probability = score < -limit  ? 0
                            : score > limit ? 1
                                            : sigmoids[(int)((score + limit) * steps_per_unit)];
        if (probability >= threshold && !is_beaten(best, probability + SMOOTHING))
            offer(best, probability + SMOOTHING, (int32_t)label);
    }
    sort_best(best);
    return true;
}

static bool best_by_exact_sigmoid(const ct_classifier *model, ct_candidate *spare,
                                  const float *scores, float threshold, best_list *best) {
    if (!are_finite(scores, ct_padded_labels(model))) return false;
    find_highest(scores, model->label_count, spare, best);
    for (size_t i = 0; i < best->count; i++) {
        const ct_calibration *link = &model->calibration;
        float score = scores[best->at[i].label] + link->bias;
        if (score > link->knee) score = link->knee + link->upper_slope * (score - link->knee);
        float probability = 1 / (1 + expf(-score));
        best->at[i].key = probability;
        if (probability < threshold) best->count = i;
    }
    return true;
}

INLINE float dot(const float *a, const float *b, size_t size) {
    vec sums = v_all(0);
    size_t k = 0;
    for (; k + LANES <= size; k += LANES) sums = v_fma(v_load(a + k), v_load(b + k), sums);
    float sum = v_sum(sums);
    for (; k < size; k++) sum += a[k] * b[k];
    return sum;
}

/* Depth first, and the likelier branch first, so that most of the tree is never scored. */
static bool best_by_tree(const ct_classifier *model, ct_candidate *branches, const float *hidden,
                         float threshold, best_list *best) {
    size_t width = model->inputs.size, waiting = 0;
    double lowest = threshold + SMOOTHING;
    branches[waiting++] = (ct_candidate){1, model->label_count > 1 ? 0 : ~0};
    while (waiting) {
        ct_candidate branch = branches[--waiting];
        while (branch.key >= lowest && !is_beaten(best, branch.key)) {
            if (branch.label < 0) {
                offer(best, branch.key, ~branch.label);
                break;
            }
            const int32_t *children = model->children + 2 * (size_t)branch.label;
            float score = dot(hidden, model->outputs + (size_t)branch.label * width, width);
            if (!isfinite(score)) return false;
            double likelier = 1 / (1 + expf(-fabsf(score)));
            branches[waiting++] =
                (ct_candidate){branch.key * (1 - likelier + SMOOTHING), children[score <= 0]};
            branch = (ct_candidate){branch.key * (likelier + SMOOTHING), children[score > 0]};
        }
    }
    sort_best(best);
    return true;
}
