/* The training core's interface. The caller owns every buffer and has checked every index. */
#ifndef CT_TRAIN_H
#define CT_TRAIN_H

#include <stddef.h>
#include <stdint.h>

#include "draws.h"
#include "row_alignment.h"

enum {
    CT_MAX_DEPTH = 128,
    CT_PATH_PADDING = 16, /* steps after the last path, since a path is read that many at a time */
    CT_MAX_NEGATIVE = 256,
    CT_MAX_SENTENCE = 1000, /* kept words; a longer line is cut there, as word2vec cuts it */
    CT_BATCH_WORDS = 256,   /* a batch takes whole sentences until it has this many words */
    CT_BATCH_CAPACITY = CT_BATCH_WORDS + CT_MAX_SENTENCE,
    CT_BATCH_BAGS = 32,   /* or this many bags */
    CT_CENTROIDS = 256,
    CT_POINTS_AT_ONCE = 64,
    CT_BLOCK_INPUTS = 10, /* input rows that take one simultaneous step */
    CT_MAX_TILE = 128,    /* CBOW's windows that see their inputs as they were before any of them */
    CT_GROUP_WINDOWS = 4, /* those of a tile that share their negatives */
    CT_HELD_SPAN = 256,   /* positions within which the uses of a word share one composed vector */
    /* Position weights are few and every window uses them, so not every window trains them. */
    CT_WINDOWS_PER_POSITION_STEP = 16,
    CT_SPARE_SLOTS = 8, /* composed vectors that a thread holds beside those of its windows */
    CT_KEPT_ACTIONS = 8192, /* the most frequent words, whose generated word is remembered */
    /* A path, the word itself and its negatives, rounded up to whole vectors. */
    CT_MAX_TARGETS = CT_MAX_DEPTH + CT_MAX_NEGATIVE + CT_ROW_ALIGNMENT
};

/* ---- Shared by every thread ---- */

/* A binary tree over the words. Node 0 is the root, and a node comes after its parent. */
typedef struct {
    const int32_t *children;    /* two per node: a node, or ~word */
    const int64_t *path_starts; /* one per word, and the end */
    const uint32_t *path_steps; /* node * 2 + branch, from the root */
} ct_tree;

typedef enum { CT_PLAIN, CT_ADVANTAGE, CT_MAGNITUDE, CT_FULL_GRADIENT } ct_rule;
typedef enum { CT_LINKS_NONE, CT_LINKS_SAMPLED, CT_LINKS_ALL } ct_link_rule;

/* What a bag predicts its targets with. CT_SAMPLED is the tree, the negatives or both. */
typedef enum { CT_NO_BAGS, CT_SAMPLED, CT_BAG_SOFTMAX, CT_ONE_VS_ALL } ct_bag_loss;

/* A bag of rows with its targets, as it lies in a stream. The targets are words of the model's
   vocabulary. After them come the rows of its features, and then their weights. */
typedef struct {
    uint32_t target_count, row_count;
    uint32_t targets[];
} ct_example;

static inline const uint32_t *ct_rows_of(const ct_example *example) {
    return example->targets + example->target_count;
}
static inline const float *ct_weights_of(const ct_example *example) {
    return (const float *)(ct_rows_of(example) + example->row_count);
}
static inline int64_t ct_length_of(const ct_example *example) {
    return 2 + (int64_t)example->target_count + 2 * (int64_t)example->row_count;
}

/* How a stream of tokens becomes (centre, context) instances. */
typedef struct {
    uint32_t word_count;  /* any id from here up ends a sentence */
    /* If not 0, sentences are documents. So many ids after the words' are tags, which stand before
       a document's words. */
    uint32_t tag_count;
    const uint32_t *keep; /* subsampling: a word stays if a 32-bit draw is at most this */
    uint32_t keep_limit;  /* every later word has this one's `keep`, so the rest need not be read */
    int window, shrink;
    int has_cbow;         /* the windows of a sentence have one reach, and are cut into tiles */
    int has_tree;
    int shares_negatives; /* the windows of a tile may form groups */
    const int64_t *word_starts; /* CBOW's, as in ct_model */
    const uint32_t *word_rows;
    int shuffle; /* a sentence's words are put in a random order */
    int first_word_only; /* only a sentence's first word is a centre */
    int negative;
    int negative_reuse; /* windows that each drawn negative serves */
    const ct_alias *noise;
    ct_link_rule link_rule; /* extra contexts from a lexicon */
    const int64_t *link_starts;
    const uint32_t *link_words;
    /* With bags, a reader's ids are the numbers of examples, which start at these places. */
    const uint32_t *examples;
    const int64_t *example_starts;
    int needs_target; /* an example without one is passed over */
} ct_sampling;

/* What is done with each instance. */
typedef struct {
    int size; /* dimensions */
    ct_tree tree;
    float tree_gain; /* the rate of hierarchical softmax, relative to the model's; 0 is off */
    float input_gain; /* the rate of the input vectors, likewise; 0 freezes them */
    const float *word_gains; /* per word, a further factor on that rate; or NULL */
    float position_gain;     /* the rate of CBOW's position weights, relative to the model's */
    const float *decays; /* per word, what each use takes off its rows at a rate of 1; or NULL */
    int negative, window;
    int sums_context; /* CBOW's hidden vector is the sum of the context, and not its mean */
    int frozen;       /* only a document's tag learns */
    const volatile int *stopped; /* once set, a batch is left unfinished */
    ct_rule rule;
    float reward_mix;    /* the paper's lambda */
    float action_weight; /* of the generated word, under CT_ADVANTAGE */
    /* The rest is for bags. */
    ct_bag_loss bag_loss;
    uint32_t target_count;
    int takes_all_targets;  /* at once, and not the one that was drawn */
    int rows_are_scores;    /* there are no outputs, and a row has a number for each target */
    float margin;           /* off the right targets' scores, or under one-vs-all off all of them */
    float output_gain;      /* the rate of the outputs and nodes, relative to the model's */
    const float *row_gains; /* per feature, a further factor on `input_gain`; or NULL */
} ct_objective;

/* ---- Private to one thread ---- */

/* A thread's view of a shared matrix, in which the busiest rows, the hot ones, are its own copies. */
typedef struct {
    float *shared; /* rows of `size` floats with no gaps, or NULL if the model has no such matrix */
    uint32_t hot_count;
    const uint32_t *hot_rows;
    /* Each row's place among the hot ones, or UINT32_MAX. NULL if they are the first, in order. */
    const uint32_t *places;
    const uint32_t *hot_masks; /* a row merges once in mask + 1 batches */
    float *copies, *bases;     /* padded: each hot row now, and as it was after its last merge */
    int adds_changes;          /* a merge is a plain sum */
} ct_rows;

/* The input rows of documents' tags. Threads share them all, since few have the same tag at once. */
typedef struct {
    float *rows;
    const float *gains; /* per tag, the factor on its changes; or NULL */
    uint32_t first_id;
} ct_tags;

typedef struct {
    ct_rows inputs, nodes, outputs, positions, features;
    ct_tags tags;
    /* A word's input is the mean of word_rows[word_starts[word]] up to that of the next word.
       A row's repeats follow it. Both are NULL if it is the one row of the word's number. */
    const int64_t *word_starts;
    const uint32_t *word_rows;
    float rate;
    double log_likelihood;
    int64_t predictions;
} ct_model;

/* Positions in a batch. Those from `centres_end` on have no context. */
typedef struct {
    int32_t start, centres_end, end;
    int32_t reach; /* if CBOW trains */
    int32_t tag_count;
    const uint32_t *tags; /* their ids, in the stream */
} ct_sentence;

/* A few sentences with all their random draws made, so that training on them is deterministic.
   The context of position i is first[i]..last[i], without i. */
typedef struct {
    int count;
    uint32_t words[CT_BATCH_CAPACITY + 1];
    int32_t first[CT_BATCH_CAPACITY], last[CT_BATCH_CAPACITY];
    int sentence_count;
    ct_sentence sentences[CT_BATCH_WORDS];
    int has_tags; /* whether the sentences are documents */
    int stride;   /* the words that a tag predicts in one step of DBOW */
    /* With bags: each position's example, of whose targets it holds one. There are no sentences. */
    const ct_example *bags[CT_BATCH_BAGS];
    int tile;       /* the positions in each of CBOW's tiles */
    int has_groups; /* then a tile's windows that lie a quarter of it apart form a group */
    /* With subwords: for each position, its word's first use in the same span of so many. */
    int held_span;
    int32_t holders[CT_BATCH_CAPACITY];
    uint32_t *negatives; /* `negative` for each position, or for each group */
} ct_batch;

/* A place in a range of the token stream. */
typedef struct {
    const uint32_t *next, *end;
    uint64_t random;
    int64_t tokens; /* words read, before subsampling */
    const uint32_t *tags; /* those of the document that is being read */
    int tag_count;
    /* The last sentence, while its links are being handed out. */
    uint32_t linked[CT_MAX_SENTENCE];
    int linked_count, linked_next;
    int64_t link_next, link_end;
} ct_reader;

/* A bag's rows, with the factor on each in the sum, and on the gradient that it takes. */
typedef struct {
    uint32_t count;
    float **rows;
    const float *weights;
    float *steps;
} ct_listed_bag;

typedef struct {
    ct_model skipgram, cbow;
    float baseline; /* the running mean of the reward */
    int64_t rewards;
    uint32_t batches;
    float *hidden; /* padded rows: CT_MAX_TILE for CBOW's hidden vectors, and one of zeros */
    /* For subwords: two padded rows for each of CT_SPARE_SLOTS + CT_HELD_SPAN + CT_MAX_TILE +
       2 * window slots. */
    float *composed;
    /* For bags: room for two of the longest; two padded rows with a number for each target; and a
       padded list of the targets' rows, with CT_ROW_ALIGNMENT to spare. */
    ct_listed_bag bags[2];
    float *scores;
    float **target_rows;
    /* A word's action plus one, or 0. The caller clears it as often as they should be renewed. */
    uint32_t kept_actions[CT_KEPT_ACTIONS];
} ct_worker;

typedef struct {
    const char *name;
    void (*train)(const ct_objective *, ct_worker *, const ct_batch *);
    /* Hands on the changes to all hot rows, and takes the others' in. */
    void (*merge_all)(const ct_objective *, ct_worker *);
    /* Gives each point its nearest of CT_CENTROIDS rows. `points` has `width` rows, with a column
       for each point, and their `count` is a multiple of CT_POINTS_AT_ONCE. */
    void (*nearest)(const float *points, size_t count, int width, const float *centroids,
                    uint8_t *codes);
} ct_kernel;

/* dispatch.c: the kernels that this processor runs, widest first, then NULL. */
const ct_kernel *ct_kernel_at(int index);

/* batch.c */
void ct_start_reading(ct_reader *, const uint32_t *ids, int64_t count, uint64_t seed);
/* Returns 0 once the range is spent. */
int ct_read_batch(const ct_sampling *, ct_reader *, float rate, ct_batch *);
int ct_read_bags(const ct_sampling *, ct_reader *, ct_batch *);

/* tables.c */
/* `counts` descend. `weights` is scratch for word_count - 1 values. */
void ct_build_huffman(const int64_t *counts, int32_t word_count, int32_t *children,
                      int64_t *weights);

#endif
