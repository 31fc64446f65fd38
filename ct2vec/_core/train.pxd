# The training core's interface, which csrc/train/train.h documents.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t


cdef extern from "train/train.h" nogil:
    enum:
        CT_ROW_ALIGNMENT
        CT_MAX_DEPTH
        CT_PATH_PADDING
        CT_MAX_NEGATIVE
        CT_MAX_SENTENCE
        CT_BATCH_WORDS
        CT_BATCH_CAPACITY
        CT_BATCH_BAGS
        CT_CENTROIDS
        CT_POINTS_AT_ONCE
        CT_BLOCK_INPUTS
        CT_MAX_TILE
        CT_GROUP_WINDOWS
        CT_HELD_SPAN
        CT_WINDOWS_PER_POSITION_STEP
        CT_SPARE_SLOTS
        CT_KEPT_ACTIONS

    ctypedef enum ct_rule:
        CT_PLAIN, CT_ADVANTAGE, CT_MAGNITUDE, CT_FULL_GRADIENT

    ctypedef enum ct_link_rule:
        CT_LINKS_NONE, CT_LINKS_SAMPLED, CT_LINKS_ALL

    ctypedef enum ct_bag_loss:
        CT_NO_BAGS, CT_SAMPLED, CT_BAG_SOFTMAX, CT_ONE_VS_ALL

    ctypedef struct ct_example:
        uint32_t target_count, row_count
        const uint32_t *targets

    ctypedef struct ct_tree:
        const int32_t *children
        const int64_t *path_starts
        const uint32_t *path_steps

    ctypedef struct ct_alias:
        pass

    ctypedef struct ct_sampling:
        uint32_t word_count, tag_count, keep_limit
        const uint32_t *keep
        int has_cbow, has_tree, shares_negatives
        const int64_t *word_starts
        const uint32_t *word_rows
        int window, shrink, shuffle, first_word_only, negative, negative_reuse
        const ct_alias *noise
        ct_link_rule link_rule
        const int64_t *link_starts
        const uint32_t *link_words
        const uint32_t *examples
        const int64_t *example_starts
        int needs_target

    ctypedef struct ct_objective:
        int size
        ct_tree tree
        float tree_gain, input_gain, position_gain
        const float *word_gains
        const float *decays
        int negative, window, sums_context, frozen
        const volatile int *stopped
        ct_rule rule
        float reward_mix, action_weight
        ct_bag_loss bag_loss
        uint32_t target_count
        int takes_all_targets, rows_are_scores
        float margin, output_gain
        const float *row_gains

    ctypedef struct ct_rows:
        float *shared
        uint32_t hot_count
        const uint32_t *hot_rows
        const uint32_t *places
        const uint32_t *hot_masks
        float *copies
        float *bases
        int adds_changes

    ctypedef struct ct_tags:
        float *rows
        const float *gains
        uint32_t first_id

    ctypedef struct ct_model:
        ct_rows inputs, nodes, outputs, positions, features
        ct_tags tags
        const int64_t *word_starts
        const uint32_t *word_rows
        float rate
        double log_likelihood
        int64_t predictions

    ctypedef struct ct_sentence:
        int32_t start, end, tag_count
        const uint32_t *tags

    ctypedef struct ct_batch:
        int count, tile, has_groups, held_span, sentence_count, stride
        ct_sentence *sentences
        const ct_example **bags
        uint32_t *words
        int32_t *first
        int32_t *last
        uint32_t *negatives

    ctypedef struct ct_reader:
        int64_t tokens

    ctypedef struct ct_listed_bag:
        float **rows
        float *steps

    ctypedef struct ct_worker:
        ct_model skipgram, cbow
        float baseline
        int64_t rewards
        uint32_t batches
        float *hidden
        float *composed
        ct_listed_bag bags[2]
        float *scores
        float **target_rows
        uint32_t kept_actions[CT_KEPT_ACTIONS]

    ctypedef struct ct_kernel:
        const char *name
        void (*train)(const ct_objective *, ct_worker *, const ct_batch *) noexcept nogil
        void (*merge_all)(const ct_objective *, ct_worker *) noexcept nogil
        void (*nearest)(const float *, size_t, int, const float *, uint8_t *) noexcept nogil

    size_t ct_padded(int size)
    const uint32_t *ct_rows_of(const ct_example *)
    int64_t ct_length_of(const ct_example *)
    const ct_kernel *ct_kernel_at(int index)
    void ct_start_reading(ct_reader *, const uint32_t *ids, int64_t count, uint64_t seed)
    int ct_read_batch(const ct_sampling *, ct_reader *, float rate, ct_batch *)
    int ct_read_bags(const ct_sampling *, ct_reader *, ct_batch *)
    void ct_build_huffman(const int64_t *counts, int32_t word_count, int32_t *children,
                          int64_t *weights)
    void ct_build_alias(double *shares, uint32_t word_count, ct_alias *table, uint32_t *stack)
