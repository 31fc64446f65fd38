/* The kernel's source. The including file picks the instruction set, and defines KERNEL and
   KERNEL_NAME. */
#include "../train/simd.h"
#include "kept_buckets.h"

#include "utf8.h"
#include "words.h"
#include "ngram_rows.h"
#include "feature_lists.h"
#include "row_sums.h"
#include "hidden.h"

#include "scores.h"
#include "best.h"
#include "losses.h"

/* For the text at `place` in the batch. */
static bool find_best(const ct_classifier *model, ct_scratch *scratch, size_t place,
                      float threshold, best_list *best) {
    float *scores = scratch->scores + place * ct_padded_labels(model);
    const float *hidden = scratch->hidden + place * model->inputs.size;
    switch (model->loss) {
    case CT_SOFTMAX: return best_by_softmax(model, scratch->spare, scores, threshold, best);
    case CT_LOGISTIC:
        return model->calibration.prior_scores
                   ? best_by_exact_sigmoid(model, scratch->spare, scores, threshold, best)
                   : best_by_sigmoid(model, scratch->sigmoids, scores, threshold, best);
    default: return best_by_tree(model, scratch->spare, hidden, threshold, best);
    }
}

static ct_outcome predict_batch(const ct_classifier *model, ct_scratch *scratch,
                                const ct_text *texts, size_t count, ct_reading reading,
                                ct_predictions out) {
    size_t features[CT_BATCH_TEXTS];
    bool is_unknown[CT_BATCH_TEXTS] = {false};
    for (size_t i = 0; i < count; i++) {
        float *hidden = scratch->hidden + i * model->inputs.size;
        if (i + 1 < count) prefetch_text(texts[i + 1]);
        features[i] = find_hidden(model, scratch, texts[i], reading, hidden, is_unknown + i);
        if (features[i] == SIZE_MAX) return CT_NO_MEMORY;
    }
    if (model->loss != CT_TREE) score_batch(model, scratch->hidden, count, scratch->scores);
    for (size_t i = 0; i < count; i++) {
        best_list best = {scratch->best, 0, out.k};
        if (is_unknown[i])
            memcpy(scratch->scores + i * ct_padded_labels(model), model->calibration.prior_scores,
                   model->label_count * sizeof(float));
        if (features[i] && !find_best(model, scratch, i, out.threshold, &best))
            return CT_NOT_FINITE;
        for (size_t place = 0; place < out.k; place++) {
            ct_candidate found = place < best.count ? best.at[place] : (ct_candidate){0, -1};
            *out.labels++ = found.label;
            *out.probabilities++ = (float)found.key;
        }
    }
    return CT_DONE;
}

static ct_outcome predict(const ct_classifier *model, ct_scratch *scratch, const ct_text *texts,
                          size_t count, ct_reading reading, ct_predictions out) {
    if (!scratch->batch_texts && !ct_prepare_to_predict(scratch, model)) return CT_NO_MEMORY;
    ct_outcome outcome = CT_DONE;
    while (count && outcome == CT_DONE) {
        size_t batch = count < scratch->batch_texts ? count : scratch->batch_texts;
        outcome = predict_batch(model, scratch, texts, batch, reading, out);
        texts += batch, count -= batch;
        out.labels += batch * out.k, out.probabilities += batch * out.k;
    }
    return outcome;
}

const ct_classify_kernel KERNEL = {KERNEL_NAME, list_features, sum_features, predict};
