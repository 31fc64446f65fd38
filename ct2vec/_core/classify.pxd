from libc.stdint cimport int32_t, uint8_t, uint32_t

cdef extern from "classify/classify.h" nogil:
    ctypedef struct ct_text:
        const void *data
        size_t length
        int unit

    ctypedef enum ct_reading:
        CT_AS_TEXT
        CT_AS_LINE
        CT_AS_WORD

    ctypedef struct ct_ngrams:
        size_t shortest, longest
        uint32_t buckets

    const uint32_t CT_NO_ENTRY

    ctypedef struct ct_dictionary:
        uint32_t word_count
        ct_ngrams ngrams
        uint32_t word_ngrams
        const uint8_t *label_prefix
        size_t label_prefix_size

    bint ct_dictionary_fill(ct_dictionary *, const uint8_t *spellings, size_t size, size_t count)
    bint ct_dictionary_prune(ct_dictionary *, const uint32_t *buckets, size_t count, bint spare)
    void ct_dictionary_free(ct_dictionary *)
    uint32_t ct_dictionary_find(const ct_dictionary *, const uint8_t *word, size_t size)
    uint32_t ct_hash(const uint8_t *word, size_t size)

    ctypedef struct ct_byte_rows:
        const uint8_t *bytes
        Py_ssize_t stride
        size_t size

    ctypedef enum ct_loss:
        CT_SOFTMAX
        CT_LOGISTIC
        CT_TREE

    enum: CT_PANEL

    ctypedef struct ct_calibration:
        const float *prior_scores
        float bias, knee, upper_slope

    ctypedef struct ct_classifier:
        const ct_dictionary *dictionary
        ct_byte_rows inputs
        uint32_t summed_words
        ct_byte_rows word_sums
        const uint32_t *word_row_counts
        ct_loss loss
        uint32_t label_count
        const float *outputs
        const int32_t *children
        ct_calibration calibration

    ctypedef struct ct_numbers:
        uint32_t *at
        size_t count

    ctypedef struct ct_features:
        ct_numbers rows, labels

    ctypedef struct ct_scratch
    ct_scratch *ct_scratch_new()
    ct_features *ct_scratch_features(ct_scratch *)
    void ct_shrink_scratch(ct_scratch *)
    void ct_scratch_free(ct_scratch *)

    ctypedef enum ct_outcome:
        CT_DONE
        CT_NO_MEMORY
        CT_NOT_FINITE

    ctypedef struct ct_predictions:
        uint32_t k
        float threshold
        int32_t *labels
        float *probabilities

    ctypedef struct ct_classify_kernel:
        const char *name
        ct_outcome (*features)(
            const ct_dictionary *, ct_scratch *, ct_text, ct_reading, bint rows
        ) noexcept nogil
        ct_outcome (*sum)(
            const ct_dictionary *, const ct_byte_rows *, ct_scratch *, ct_text, ct_reading,
            float *sum, size_t *count,
        ) noexcept nogil
        ct_outcome (*predict)(
            const ct_classifier *, ct_scratch *, const ct_text *, size_t count, ct_reading,
            ct_predictions,
        ) noexcept nogil

    const ct_classify_kernel **ct_classify_kernels
