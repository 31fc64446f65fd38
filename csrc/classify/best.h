/* The k best of some candidates, in a heap with the worst on top.

   One-vs-all reads its probabilities from a coarse table, so ties are common there. The heap moves
   its entries just as that of GNU's C++ library does, and so breaks them as fastText does. */

typedef struct {
    ct_candidate *at;
    size_t count, k;
} best_list;

INLINE bool is_beaten(const best_list *best, double key) {
    return best->count == best->k && key < best->at[0].key;
}

INLINE void rise(ct_candidate *heap, size_t hole, ct_candidate candidate) {
    for (; hole && heap[(hole - 1) / 2].key > candidate.key; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = candidate;
}

/* Moves the worst of `count` to the end, and makes a heap of the others. */
static void retire_worst(ct_candidate *heap, size_t count) {
    ct_candidate last = heap[--count];
    heap[count] = heap[0];
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && heap[child + 1].key <= heap[child].key;
        heap[hole] = heap[child];
    }
    rise(heap, hole, last);
}

INLINE void offer(best_list *best, double key, int32_t label) {
    rise(best->at, best->count++, (ct_candidate){key, label});
    if (best->count > best->k) retire_worst(best->at, best->count--);
}

static void sort_best(best_list *best) {
    for (size_t count = best->count; count > 1; count--) retire_worst(best->at, count);
}

/* Smaller for a higher score. */
INLINE uint32_t rank_bits(float score) {
    uint32_t bits;
    memcpy(&bits, &score, sizeof bits);
    return bits >> 31 ? bits : bits ^ 0x7FFFFFFFu;
}

/* Fills the list by a radix sort, which beats the heap when many labels are wanted. */
static void sort_scores(const float *scores, uint32_t count, ct_candidate *spare, best_list *best) {
    uint32_t starts[4][256] = {{0}};
    ct_candidate *from = best->at, *to = spare;
    for (uint32_t label = 0; label < count; label++) {
        from[label] = (ct_candidate){scores[label], (int32_t)label};
        for (int byte = 0; byte < 4; byte++)
            starts[byte][rank_bits(scores[label]) >> 8 * byte & 255]++;
    }
    for (int byte = 0; byte < 4; byte++) {
        for (uint32_t value = 0, total = 0; value < 256; value++) {
            total += starts[byte][value];
            starts[byte][value] = total - starts[byte][value];
        }
        for (uint32_t i = 0; i < count; i++)
            to[starts[byte][rank_bits((float)from[i].key) >> 8 * byte & 255]++] = from[i];
        ct_candidate *sorted = to;
        to = from, from = sorted;
    }
    best->count = best->k;
}
