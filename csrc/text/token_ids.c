#include "token_ids.h"

void ct_measure(const uint32_t *ids, size_t count, ct_shape *shape) {
    ct_shape found = *shape;
    size_t start = 0;
    for (size_t i = 0; i <= count; i++) {
        if (i < count && ids[i]) continue;
        found.open += i - start;
        found.tokens += i - start;
        if (found.open > found.longest) found.longest = found.open;
        if (i < count) {
            found.sentences += found.open > 0;
            found.open = 0;
        }
        start = i + 1;
    }
    *shape = found;
}

void ct_insert_line_ends(uint32_t *ids, size_t count, const int64_t *ends, size_t end_count) {
    for (; end_count > 0; end_count--) {
        size_t end = (size_t)ends[end_count - 1];
        memmove(ids + end + end_count, ids + end, (count - end) * sizeof *ids);
        ids[end + end_count - 1] = 0;
        count = end;
    }
}

size_t ct_renumber(uint32_t *ids, size_t count, const uint32_t *new_ids, size_t new_id_count,
                   bool in_sentence) {
    /* In a loop of their own these misses overlap, since no address waits on them. */
    for (size_t i = 0; i < count; i++) ids[i] = ids[i] < new_id_count ? new_ids[ids[i]] : CT_ABSENT;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        /* Rare words fall at random, so a branch on them would often be mispredicted. */
        bool is_word = id < CT_ABSENT, is_end = id == CT_LINE_END;
        ids[kept] = id;
        kept += is_word | (is_end & in_sentence);
        in_sentence = is_word | (in_sentence & !is_end);
    }
    return kept;
}
