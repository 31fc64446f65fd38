/* One thread's memory. A text is worked through in pieces, a stage at a time, so that each stage
   is a short loop whose reads of memory overlap, and its results are still in the nearest cache. */
#ifndef CT_SCRATCH_H
#define CT_SCRATCH_H

#include "classify.h"

enum {
    CT_TEXT_PADDING = 192,                /* spaces after a text, so that reads may pass its end */
    CT_PIECE_WORDS = 256,                 /* a piece ends with the 64 bytes in which it has these */
    CT_MOST_WORDS = CT_PIECE_WORDS + 32,
    CT_GROUP_BYTES = 1024,                /* of words whose character n-grams are hashed together */
    CT_GROUP_LONGEST = 8,                 /* the longest n-gram that a group has room for */
    CT_GROUP_ROOM = CT_GROUP_BYTES + 48,
    CT_BATCH_TEXTS = 48,                  /* that share one pass over the output rows */
};

typedef struct {
    const uint8_t *bytes;
    size_t size;
} ct_word;

/* The words of one piece of a text, without its labels. </s> is apart from them. */
typedef struct {
    size_t count;
    ct_word words[CT_MOST_WORDS];
    uint64_t keys[CT_MOST_WORDS];
    uint32_t rows[CT_MOST_WORDS]; /* or CT_NO_ENTRY */
    bool is_last;
    uint32_t line_end_row; /* or CT_NO_ENTRY */
} ct_piece;

/* Words between < and >, one after another, taken apart into characters. */
typedef struct {
    uint8_t marked[CT_GROUP_ROOM];
    uint32_t character_at[CT_GROUP_ROOM]; /* for each byte */
    uint32_t starts[CT_GROUP_ROOM], bytes[CT_GROUP_ROOM], sizes[CT_GROUP_ROOM];
    uint32_t goes_on[CT_GROUP_ROOM + 1];  /* all ones where the character before is of this word */
    uint32_t hashes[CT_GROUP_ROOM], fits[CT_GROUP_ROOM];
    uint32_t buckets[CT_GROUP_LONGEST][CT_GROUP_ROOM];
    uint32_t found_before[CT_GROUP_ROOM];
} ct_group;

/* The sums of the n-grams' rows of words that were met lately. When full, it starts again. */
typedef struct {
    ct_word_index index; /* each word's row of `sums`, and the number of its n-grams' rows */
    size_t count, capacity;
    float *sums;
    void *memory;
} ct_word_cache;

typedef struct {
    double key;
    int32_t label;
} ct_candidate;

struct ct_scratch {
    uint8_t *text; /* in UTF-8 */
    size_t text_size, text_capacity;
    size_t scanned;   /* the bytes that have been split */
    size_t open_word; /* the start of a word that goes on past them, or SIZE_MAX */
    size_t edges[2 * CT_MOST_WORDS + 16];
    ct_piece piece;
    ct_numbers hashes; /* of all the words so far */

    ct_group group;
    ct_numbers ngram_rows;
    size_t ngram_ends[CT_MOST_WORDS];
    uint8_t *long_word;
    size_t long_word_capacity;

    ct_features features;

    /* Made at the first prediction. */
    ct_word_cache cache;
    size_t batch_texts;
    float *hidden, *piece_sum, *scores;
    ct_candidate *best, *spare;
    float *sigmoids;
};

/* These return false when memory runs out. */
bool ct_reserve_bytes(uint8_t **bytes, size_t *capacity, size_t size);
bool ct_grow_numbers(ct_numbers *, size_t more);
bool ct_prepare_to_predict(ct_scratch *, const ct_classifier *);

static inline bool ct_reserve_numbers(ct_numbers *numbers, size_t more) {
    return more < numbers->capacity - numbers->count || ct_grow_numbers(numbers, more);
}

/* fastText's table of the sigmoid has this many steps between these scores. */
enum { CT_SIGMOID_STEPS = 512, CT_SIGMOID_LIMIT = 8 };

static inline size_t ct_padded_labels(const ct_classifier *model) {
    return ((size_t)model->label_count + CT_PANEL - 1) / CT_PANEL * CT_PANEL;
}

#endif
