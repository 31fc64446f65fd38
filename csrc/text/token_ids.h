/* Passes over text that is already numbers. */
#ifndef CT_TEXT_TOKEN_IDS_H
#define CT_TEXT_TOKEN_IDS_H

#include "word_table.h"

#define CT_LINE_END 0xFFFFFFFFu

/* The figures of a text so far. Only sentences that have a word count. */
typedef struct {
    uint64_t tokens, sentences, longest;
    uint64_t open; /* the words of the sentence that has not ended yet */
} ct_shape;

/* Adds `ids`, where 0 is a line end, to `shape`. */
void ct_measure(const uint32_t *ids, size_t count, ct_shape *shape);

/* Puts a 0 before each of the places `ends`, which rise to at most `count`. `ids` has the room. */
void ct_insert_line_ends(uint32_t *ids, size_t count, const int64_t *ends, size_t end_count);

/* Replaces each id by its entry in `new_ids`, in place, and returns how many are left. It drops
 * CT_ABSENT, ids past the end of `new_ids`, and each CT_LINE_END that would end an empty sentence. */
size_t ct_renumber(uint32_t *ids, size_t count, const uint32_t *new_ids, size_t new_id_count,
                   bool in_sentence);

#endif
