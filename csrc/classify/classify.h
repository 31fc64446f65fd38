/* Turns texts into the rows of their features, by fastText's rules, and predicts labels from those.

   A text's features are its known words, the character n-grams of all its words, and its word
   n-grams. Their mean row is the hidden vector, which the output rows turn into scores. */
#ifndef CT_CLASSIFY_H
#define CT_CLASSIFY_H

#include "../subwords/ngrams.h"
#include "../subwords/sums.h"
#include "word_index.h"

/* ---- Texts ---- */

/* `unit` is 0 for bytes. Otherwise the text is code points of 1, 2 or 4 bytes, as Python holds a
   string. A text without `data` is missing, and has no features. */
typedef struct {
    const void *data;
    size_t length;
    int unit;
} ct_text;

typedef enum {
    CT_AS_TEXT, /* line ends are spaces, and </s> follows the last word */
    CT_AS_LINE, /* the first line end is </s> and ends it; without one there is no </s> */
    CT_AS_WORD, /* it is one word, whatever it holds */
} ct_reading;

/* ---- The dictionary ---- */

#define CT_LINE_END "</s>"
#define CT_NO_ENTRY UINT32_MAX

/* Where only some buckets have a row. A bucket's place among them is the number of set bits
   before its own, so that all of this stays in a core's cache. */
typedef struct {
    uint64_t *bits;   /* of each bucket, and of one more, which is clear */
    uint32_t *before; /* for each 64 buckets */
    uint32_t *rows;   /* by place */
    uint32_t spare_row; /* that of all the other buckets, or 0 if they have none */
} ct_kept_buckets;

typedef struct {
    /* The caller's. */
    uint32_t word_count;
    ct_ngrams ngrams;     /* `longest` is 0 without character n-grams */
    uint32_t word_ngrams; /* the most words in one; 1 is none */
    const uint8_t *label_prefix; /* an unknown word that starts with it is dropped */
    size_t label_prefix_size;

    /* Made by the functions below. */
    ct_word_index index; /* each entry's number, and fastText's hash of it */
    uint32_t label_count; /* whose entries follow the words' */
    ct_kept_buckets kept;
} ct_dictionary;

/* These return false when memory runs out. `spellings` has `count` entries, each before a NUL. */
bool ct_dictionary_fill(ct_dictionary *, const uint8_t *spellings, size_t size, size_t count);
/* Row word_count + i is that of buckets[i], and other buckets have none, or share the next. */
bool ct_dictionary_prune(ct_dictionary *, const uint32_t *buckets, size_t count, bool has_spare_row);
void ct_dictionary_free(ct_dictionary *);
uint32_t ct_dictionary_find(const ct_dictionary *, const uint8_t *word, size_t size);

/* FNV-1a over sign-extended bytes. */
#define CT_HASH_START 2166136261u
static inline uint32_t ct_hash_byte(uint32_t hash, uint32_t byte) {
    return (hash ^ (((byte & 0xFF) ^ 0x80) - 0x80)) * 16777619u;
}
static inline uint32_t ct_hash(const uint8_t *word, size_t size) {
    uint32_t hash = CT_HASH_START;
    for (size_t at = 0; at < size; at++) hash = ct_hash_byte(hash, word[at]);
    return hash;
}

/* ---- The model ---- */

typedef enum { CT_SOFTMAX, CT_LOGISTIC, CT_TREE } ct_loss;

/* The output rows of so many labels are interleaved, a dimension at a time. */
enum { CT_PANEL = 16 };

/* What sets ct2vec's own classifiers apart from fastText's. The hidden vector is the sum of the
   rows over the root of the text's characters, of which the unknown ones count too, and the
   probabilities are exact. */
typedef struct {
    const float *prior_scores; /* of a text of which nothing is known. NULL is fastText's way */
    float bias;                /* of every logistic score */
    float knee, upper_slope;   /* above the knee, the log-odds grow at this slope */
} ct_calibration;

typedef struct {
    const ct_dictionary *dictionary;
    ct_byte_rows inputs;

    /* For each of the first words, the sum and the number of its rows, with its n-grams'. */
    uint32_t summed_words;
    ct_byte_rows word_sums;
    const uint32_t *word_row_counts;

    ct_loss loss;
    uint32_t label_count;
    const float *outputs;    /* a row for each node of the tree, or else whole panels */
    const int32_t *children; /* two for each node: a later node, or ~label. Node 0 is the root */
    ct_calibration calibration;
} ct_classifier;

/* ---- One thread's memory ---- */

typedef struct {
    uint32_t *at;
    size_t count, capacity;
} ct_numbers;

/* What `features` has found since the counts were last set to zero. */
typedef struct {
    ct_numbers rows, labels;
} ct_features;

/* It remembers words' sums, so it may predict for one classifier only. */
typedef struct ct_scratch ct_scratch;
ct_scratch *ct_scratch_new(void);
ct_features *ct_scratch_features(ct_scratch *);
void ct_shrink_scratch(ct_scratch *); /* gives back what one very long text took */
void ct_scratch_free(ct_scratch *);

/* ---- The kernels ---- */

typedef enum { CT_DONE, CT_NO_MEMORY, CT_NOT_FINITE } ct_outcome;

/* Each text gets `k` places, best first. Those that stay empty have the label -1. */
typedef struct {
    uint32_t k;
    float threshold;
    int32_t *labels;
    float *probabilities;
} ct_predictions;

typedef struct {
    const char *name;
    /* Appends the text's known labels, and if asked its rows, to the scratch's features. */
    ct_outcome (*features)(const ct_dictionary *, ct_scratch *, ct_text, ct_reading, bool rows);
    /* Adds the rows of a text to `sum`, and says how many they were. */
    ct_outcome (*sum)(const ct_dictionary *, const ct_byte_rows *, ct_scratch *, ct_text,
                      ct_reading, float *sum, size_t *count);
    /* A text's result depends neither on the other texts nor on what the scratch remembers. */
    ct_outcome (*predict)(const ct_classifier *, ct_scratch *, const ct_text *, size_t count,
                          ct_reading, ct_predictions);
} ct_classify_kernel;

/* Those that were compiled, up to a NULL. The caller must know which ones the processor runs. */
extern const ct_classify_kernel *const ct_classify_kernels[];

#endif
