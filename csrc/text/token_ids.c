#include "token_ids.h"

size_t ct_count_sentences(const uint32_t *ids, size_t count, bool in_sentence) {
    size_t sentences = count && in_sentence && ids[0] == 0;
    for (size_t i = 1; i < count; i++) sentences += (ids[i] == 0) & (ids[i - 1] != 0);
    return sentences;
}

size_t ct_renumber(uint32_t *ids, size_t count, const uint32_t *new_ids, size_t new_id_count,
                   bool in_sentence) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = ids[i] < new_id_count ? new_ids[ids[i]] : CT_ABSENT;
        /* Rare words fall at random, so a branch on them would often be mispredicted. */
        bool is_word = id < CT_ABSENT, is_end = id == CT_LINE_END;
        ids[kept] = id;
        kept += is_word | (is_end & in_sentence);
        in_sentence = is_word | (in_sentence & !is_end);
    }
    return kept;
}
