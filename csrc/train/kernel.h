/* The whole kernel, compiled once by each kernel_*.c, which names it with KERNEL and KERNEL_NAME. */
#include "simd.h"

#include "logistic.h"
#include "rows.h"

#include "band.h"
#include "block.h"
#include "group.h"

#include "workspace.h"

#include "inputs.h"
#include "targets.h"

#include "context.h"
#include "decay.h"

#include "predict.h"

#include "cbow.h"
#include "skipgram.h"

#include "complementary.h"
#include "documents.h"

#include "bag_rows.h"

#include "all_targets.h"

#include "bags.h"

#include "centroids.h"

static void train(const ct_objective *objective, ct_worker *worker, const ct_batch *batch) {
    workspace w;
    w.objective = objective, w.batch = batch, w.worker = worker;
    w.size = objective->size;
    /* Lanes past a list's end are computed with, though never used, so they must be numbers. */
    memset(&w.block, 0, sizeof w.block);
    memset(w.lists, 0, sizeof w.lists);
    for (int i = 0; i < batch->count; i++) w.weights[i] = 1;

    if (objective->bag_loss) {
        bag_pass(&w, &worker->cbow);
    } else if (batch->has_tags) {
        train_documents(&w);
    } else if (objective->rule == CT_ADVANTAGE || objective->rule == CT_MAGNITUDE) {
        /* Under the magnitude rule the context's step has to wait for the reward. */
        int reward_first = objective->rule == CT_MAGNITUDE;
        generate_actions(&w);
        if (is_stopped(&w)) return;
        skip_redundant_actions(&w);
        cbow_pass(&w, &worker->cbow, 1, 1);
        skipgram_pass(&w, !reward_first);
        action_pass(&w);
        if (reward_first) skipgram_pass(&w, 1);
    } else {
        if (worker->cbow.inputs.shared) cbow_pass(&w, &worker->cbow, 0, 1);
        if (objective->rule == CT_FULL_GRADIENT) {
            /* Skip-gram's rows take CBOW's step too. The copy keeps it out of skip-gram's loss. */
            ct_model same_rows = worker->skipgram;
            cbow_pass(&w, &same_rows, 0, 0);
        }
        if (worker->skipgram.inputs.shared) skipgram_pass(&w, 1);
    }
    worker->batches++;
    merge_hot_rows(objective, worker, 0);
}

static void merge_all(const ct_objective *objective, ct_worker *worker) {
    merge_hot_rows(objective, worker, 1);
}

const ct_kernel KERNEL = {KERNEL_NAME, train, merge_all, find_nearest};
