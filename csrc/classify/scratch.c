#include "scratch.h"

#include <math.h>
#include <stdlib.h>

enum {
    CACHE_BYTES = 16 << 20,
    MOST_CACHED_WORDS = 55 << 10, /* whose index just fits in one huge page */
    BATCH_BYTES = 4 << 20,
    KEPT_BYTES = 16 << 20,
};

ct_scratch *ct_scratch_new(void) { return calloc(1, sizeof(ct_scratch)); }

ct_features *ct_scratch_features(ct_scratch *scratch) { return &scratch->features; }

static void release_bytes(uint8_t **bytes, size_t *capacity, size_t kept) {
    if (*capacity <= kept) return;
    free(*bytes);
    *bytes = NULL, *capacity = 0;
}

static void release_numbers(ct_numbers *numbers, size_t kept) {
    if (numbers->capacity * sizeof *numbers->at <= kept) return;
    free(numbers->at);
    *numbers = (ct_numbers){0};
}

static void release_buffers(ct_scratch *scratch, size_t kept) {
    release_bytes(&scratch->text, &scratch->text_capacity, kept);
    release_bytes(&scratch->long_word, &scratch->long_word_capacity, kept);
    release_numbers(&scratch->hashes, kept);
    release_numbers(&scratch->ngram_rows, kept);
    release_numbers(&scratch->features.rows, kept);
    release_numbers(&scratch->features.labels, kept);
}

void ct_shrink_scratch(ct_scratch *scratch) { release_buffers(scratch, KEPT_BYTES); }

void ct_scratch_free(ct_scratch *scratch) {
    if (!scratch) return;
    release_buffers(scratch, 0);
    free(scratch->cache.index.memory);
    free(scratch->cache.memory);
    free(scratch->hidden);
    free(scratch->piece_sum);
    free(scratch->scores);
    free(scratch->best);
    free(scratch->spare);
    free(scratch->sigmoids);
    free(scratch);
}

bool ct_reserve_bytes(uint8_t **bytes, size_t *capacity, size_t size) {
    if (size <= *capacity) return true;
    release_bytes(bytes, capacity, 0);
    if ((*bytes = malloc(size + size / 4))) *capacity = size + size / 4;
    return *bytes != NULL;
}

bool ct_grow_numbers(ct_numbers *numbers, size_t more) {
    size_t capacity = numbers->count + numbers->count / 2 + more + 1024;
    uint32_t *grown = realloc(numbers->at, capacity * sizeof *grown);
    if (grown) numbers->at = grown, numbers->capacity = capacity;
    return grown != NULL;
}

static size_t within(size_t value, size_t low, size_t high) {
    return value < low ? low : value > high ? high : value;
}

static bool prepare_cache(ct_word_cache *cache, size_t row_bytes) {
    cache->capacity = within(CACHE_BYTES / row_bytes, 2 * CT_MOST_WORDS, MOST_CACHED_WORDS);
    cache->sums = ct_table_memory(cache->capacity * row_bytes, &cache->memory);
    return cache->sums && ct_index_init(&cache->index, cache->capacity);
}

bool ct_prepare_to_predict(ct_scratch *scratch, const ct_classifier *model) {
    size_t row_bytes = model->inputs.size * sizeof(float);
    size_t score_bytes = ct_padded_labels(model) * sizeof(float);
    size_t texts = within(BATCH_BYTES / (row_bytes + score_bytes), 1, CT_BATCH_TEXTS);
    size_t candidates = (size_t)model->label_count + 1;
    if (!(scratch->hidden = malloc(texts * row_bytes)) ||
        !(scratch->piece_sum = malloc(row_bytes)) ||
        !(scratch->scores = malloc(texts * score_bytes)) ||
        !(scratch->best = malloc(candidates * sizeof *scratch->best)) ||
        !(scratch->spare = malloc(candidates * sizeof *scratch->spare)) ||
        !(scratch->sigmoids = malloc((CT_SIGMOID_STEPS + 1) * sizeof *scratch->sigmoids)) ||
        (model->dictionary->ngrams.longest && !prepare_cache(&scratch->cache, row_bytes)))
        return false;
    for (int step = 0; step <= CT_SIGMOID_STEPS; step++) {
        float score = CT_SIGMOID_LIMIT * (2.0f * (float)step / CT_SIGMOID_STEPS - 1);
        scratch->sigmoids[step] = (float)(1 / (1.0 + expf(-score)));
    }
    scratch->batch_texts = texts;
    return true;
}
