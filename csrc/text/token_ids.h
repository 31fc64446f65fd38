/* Passes over text that is already numbers. */
#ifndef CT_TEXT_TOKEN_IDS_H
#define CT_TEXT_TOKEN_IDS_H

#include "word_table.h"

#define CT_LINE_END 0xFFFFFFFFu

/* How many sentences end in `ids`, where 0 is a line end. `in_sentence` says whether a word came
 * just before them. */
size_t ct_count_sentences(const uint32_t *ids, size_t count, bool in_sentence);

/* Replaces each id by its entry in `new_ids`, in place, and returns how many are left. It drops
 * CT_ABSENT, ids past the end of `new_ids`, and each CT_LINE_END that would end an empty sentence. */
size_t ct_renumber(uint32_t *ids, size_t count, const uint32_t *new_ids, size_t new_id_count,
                   bool in_sentence);

#endif
