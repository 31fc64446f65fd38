/* Holds each kernel that this processor runs against the plain one, which tests/core holds against
   the NumPy reference. It needs no Python, so it can be cross-compiled and run under an emulator.

   Its argument is the name that the widest kernel must have. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "train/train.h"

enum { WORDS = 60, TOKENS = 400, HOT_ROWS = 5, MATRICES = 7, LONGEST_ROW = 528, WIDEST = 12 };
enum { SLOTS = CT_SPARE_SLOTS + CT_HELD_SPAN + CT_MAX_TILE + 2 * WIDEST };
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TOLERANCE 2e-4

typedef struct {
    const char *name;
    int skipgram, cbow;
    float tree_gain;
    int negative, window;
    ct_rule rule;
    int has_subwords_and_positions;
} mode;

static const mode modes[] = {
    {"skip-gram, tree", 1, 0, 1, 0, 5, CT_PLAIN, 0},
    {"skip-gram, noise", 1, 0, 0, 20, WIDEST, CT_PLAIN, 0},
    {"CBOW, tree", 0, 1, 1, 0, 5, CT_PLAIN, 0},
    {"CBOW, both", 0, 1, 0.25f, 3, 2, CT_PLAIN, 0},
    {"full gradient", 1, 1, 1, 0, 5, CT_FULL_GRADIENT, 0},
    {"advantage", 1, 1, 1, 2, 5, CT_ADVANTAGE, 0},
    {"magnitude", 1, 1, 1, 0, 5, CT_MAGNITUDE, 0},
    {"CBOW, noise", 0, 1, 0, 5, 5, CT_PLAIN, 0},
    {"CBOW, much noise", 0, 1, 0, 13, 2, CT_PLAIN, 0},
    {"CBOW with subwords", 0, 1, 0, 5, 2, CT_PLAIN, 1},
    {"advantage with subwords", 1, 1, 1, 2, 5, CT_ADVANTAGE, 1},
};
static const int sizes[] = {1, 7, 16, 50, 100, 200, 257, 520};

static uint32_t ids[TOKENS], keep[WORDS], path_steps[WORDS * CT_MAX_DEPTH + CT_PATH_PADDING];
static int32_t children[2 * (WORDS - 1)];
static int64_t path_starts[WORDS + 1];
static ct_alias noise[WORDS];
static float decays[WORDS];
static int64_t word_starts[WORDS + 1];
static uint32_t word_rows[2 * WORDS];

static float uniform(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) / (1 << 24);
}

/* Writes the steps from the root down to `child`, and returns the place after them. */
static uint32_t *write_path(int32_t child, uint32_t *out) {
    if (child == 0) return out;
    uint32_t step = 0;
    while (children[step] != child) step++;
    out = write_path((int32_t)(step / 2), out);
    *out = step;
    return out + 1;
}

static void make_text_and_tables(void) {
    int64_t counts[WORDS], weights[WORDS];
    double shares[WORDS];
    uint32_t stack[WORDS];
    uint64_t random = 1;
    for (int word = 0; word < WORDS; word++) {
        counts[word] = 1000000 / (word + 3);
        keep[word] = word < 3 ? UINT32_MAX / 2 : UINT32_MAX;
        decays[word] = 0.01f * (float)word;
        word_starts[word + 1] = 2 * word + 2;
        word_rows[2 * word] = (uint32_t)word, word_rows[2 * word + 1] = (uint32_t)word % 7;
        shares[word] = word % 2 ? 0.5 : 1.5;
    }
    ct_build_huffman(counts, WORDS, children, weights);
    ct_build_alias(shares, WORDS, noise, stack);
    for (int word = 0; word < WORDS; word++)
        path_starts[word + 1] = write_path(~word, path_steps + path_starts[word]) - path_steps;
    for (int i = 0; i < TOKENS; i++) {
        float draw = uniform(&random);
        ids[i] = i % 17 == 16 ? UINT32_MAX : (uint32_t)(draw * draw * WORDS);
    }
}

typedef struct {
    float matrices[MATRICES][WORDS * LONGEST_ROW];
    double log_likelihood;
} result;

static int grouped_batches;

/* Trains from the same random start every time. With no kernel, it gives that start. */
static void train(const ct_kernel *kernel, const mode *m, int size, result *out) {
    static float copies[MATRICES][2][HOT_ROWS * LONGEST_ROW];
    static float hidden[(CT_MAX_TILE + 1) * LONGEST_ROW];
    static float composed[2 * SLOTS * LONGEST_ROW];
    static const int stopped = 0;
    static const uint32_t hot_rows[HOT_ROWS] = {0, 1, 2, 3, 4};
    static const uint32_t masks[HOT_ROWS] = {0, 0, 1, 1, 3};
    static uint32_t negatives[CT_BATCH_CAPACITY * CT_MAX_NEGATIVE];
    static ct_batch batch = {.negatives = negatives};
    static ct_reader reader;
    static ct_worker worker;
    ct_sampling sampling = {.word_count = WORDS, .keep = keep, .keep_limit = 3, .window = m->window,
                            .shrink = 1, .negative = m->negative, .negative_reuse = 1,
                            .noise = noise, .has_cbow = m->cbow,
                            .shares_negatives = !m->skipgram && m->tree_gain == 0};
    ct_objective objective = {.size = size, .tree = {children, path_starts, path_steps},
                              .tree_gain = m->tree_gain, .input_gain = 1, .negative = m->negative,
                              .window = m->window, .rule = m->rule, .reward_mix = 0.3f,
                              .action_weight = 0.3f, .decays = m->negative ? decays : NULL,
                              .position_gain = 1, .stopped = &stopped};
    ct_rows *views[MATRICES] = {&worker.skipgram.inputs, &worker.skipgram.nodes,
                                &worker.skipgram.outputs, &worker.cbow.inputs,
                                &worker.cbow.nodes, &worker.cbow.outputs, &worker.cbow.positions};
    memset(out, 0, sizeof *out);
    memset(copies, 0, sizeof copies);
    memset(hidden, 0, sizeof hidden);
    memset(composed, 0, sizeof composed);
    memset(&worker, 0, sizeof worker);
    worker.hidden = hidden, worker.skipgram.rate = 0.025f, worker.cbow.rate = 0.05f;
    if (m->has_subwords_and_positions) {
        worker.composed = composed;
        sampling.word_starts = worker.skipgram.word_starts = worker.cbow.word_starts = word_starts;
        sampling.word_rows = worker.skipgram.word_rows = worker.cbow.word_rows = word_rows;
    }
    uint64_t random = 2;
    float spread = 3 / sqrtf(sqrtf((float)size));
    for (int k = 0; k < MATRICES - !m->has_subwords_and_positions; k++) {
        if (!(k < MATRICES / 2 ? m->skipgram : m->cbow)) continue;
        /* Each is allocated for itself, so that a sanitizer sees its ends. */
        float *matrix = malloc(sizeof(float) * WORDS * (size_t)size);
        for (int i = 0; i < WORDS * size; i++) matrix[i] = spread * (uniform(&random) - 0.5f);
        *views[k] = (ct_rows){.shared = matrix, .hot_count = HOT_ROWS, .hot_rows = hot_rows,
                              .hot_masks = masks, .copies = copies[k][0], .bases = copies[k][1]};
    }
    if (kernel) {
        kernel->merge_all(&objective, &worker);
        ct_start_reading(&reader, ids, TOKENS, 3);
        while (ct_read_batch(&sampling, &reader, worker.cbow.rate, &batch)) {
            kernel->train(&objective, &worker, &batch);
            grouped_batches += batch.has_groups;
        }
        kernel->merge_all(&objective, &worker);
    }
    for (int k = 0; k < MATRICES; k++) {
        if (!views[k]->shared) continue;
        memcpy(out->matrices[k], views[k]->shared, sizeof(float) * WORDS * (size_t)size);
        free(views[k]->shared);
    }
    out->log_likelihood = worker.skipgram.log_likelihood + worker.cbow.log_likelihood;
}

/* The largest difference of any number, or NaN if one is. */
static double distance(const result *a, const result *b) {
    double largest = 0;
    for (int k = 0; k < MATRICES; k++)
        for (size_t i = 0; i < COUNT(a->matrices[k]); i++) {
            double gap = fabsf(a->matrices[k][i] - b->matrices[k][i]);
            if (isnan(gap)) return gap;
            if (gap > largest) largest = gap;
        }
    return largest;
}

int main(int count, char **arguments) {
    static result start, expected, found;
    int plain = 0, failures = 0;
    while (ct_kernel_at(plain + 1)) plain++;
    if (count != 2 || strcmp(arguments[1], ct_kernel_at(0)->name)) {
        printf("the widest kernel is %s, which the argument must name\n", ct_kernel_at(0)->name);
        return 1;
    }
    make_text_and_tables();
    double worst = 0;
    for (const mode *m = modes; m < modes + COUNT(modes); m++)
        for (const int *size = sizes; size < sizes + COUNT(sizes); size++) {
            train(NULL, m, *size, &start);
            train(ct_kernel_at(plain), m, *size, &expected);
            if (!(distance(&start, &expected) > 25 * TOLERANCE)) {
                printf("plain did not train: %s, size %d\n", m->name, *size);
                failures++;
            }
            for (int index = 0; index < plain; index++) {
                train(ct_kernel_at(index), m, *size, &found);
                double gap = distance(&expected, &found);
                double loss_gap = fabs(found.log_likelihood / expected.log_likelihood - 1);
                if (gap > worst) worst = gap;
                if (gap < TOLERANCE && loss_gap < TOLERANCE) continue;
                printf("%s differs from plain by %g, and in loss by %g: %s, size %d\n",
                       ct_kernel_at(index)->name, gap, loss_gap, m->name, *size);
                failures++;
            }
        }
    if (!grouped_batches) {
        printf("no batch had groups of windows\n");
        failures++;
    }
    printf("%s: %d failures in %d modes at %d sizes; largest difference from plain %.1e\n",
           arguments[1], failures, (int)COUNT(modes), (int)COUNT(sizes), worst);
    return failures > 0;
}
