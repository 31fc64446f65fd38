/* How many of CBOW's windows may step at once.

   The windows of a tile do not see each other's changes to the inputs. Where they share rows, they
   correct the same error, and the sum of their corrections can overshoot. That sum grows with the
   rate, with the windows that each word is in, and with the chance that two positions share a row.
   The chance is counted in each batch, so a tiny vocabulary or one repetitive line gets short
   tiles, and ordinary text gets long ones. A tile of one window is word2vec's own order. */
#include <string.h>

#include "../text/bits.h"
#include "tiles.h"

/* The corrections that one error may get at once, each weighed by its rate. High rates diverge
   sooner than in proportion, so they weigh more. */
static int overshoots(float corrections, float rate) {
    return corrections * rate * (1 + 5 * rate) > 3.5f;
}

/* An overshoot in shared rows moves every word that has them, so it is kept further from the edge. */
enum { SHARED_ROW_WEIGHT = 3 };

enum { COUNTED_SPAN = 64 }; /* the positions within which shared rows are counted */

/* With subwords, the rows of a longer tile would leave the cache before they take their changes. */
enum { LONGEST_SUBWORD_TILE = 48 };

/* In a shorter tile, the windows of a group would be neighbours. */
enum { SHORTEST_GROUPED_TILE = 32 };

static inline uint32_t hashed(uint32_t number, int bits) { return number * 0x9E3779B1u >> (32 - bits); }

/* Over the pairs of positions from `start` to `stop`, the part of the later one's rows that the
   earlier one has too. The rare rows that meet in the table count as the same. */
static float shared_rows(const ct_sampling *sampling, const uint32_t *words, int start, int stop) {
    enum { BITS = 12, WORD_BITS = 10 };
    if (!sampling->word_starts) {
        uint8_t uses[1 << WORD_BITS] = {0};
        int repeats = 0;
        for (int i = start; i < stop; i++) repeats += uses[hashed(words[i], WORD_BITS)]++;
        return (float)repeats;
    }
    uint16_t uses[1 << BITS] = {0};
    float shared = 0;
    for (int i = start; i < stop; i++) {
        const int64_t *bounds = sampling->word_starts + words[i];
        int64_t repeats = 0;
        for (int64_t at = bounds[0]; at < bounds[1]; at++)
            repeats += uses[hashed(sampling->word_rows[at], BITS)]++;
        shared += (float)repeats / (float)(bounds[1] - bounds[0]);
    }
    return shared;
}

static int longest_tile(const ct_sampling *sampling, const ct_batch *batch, float rate, int tile) {
    for (int start = 0; start < batch->count; start += COUNTED_SPAN) {
        const int stop = start + COUNTED_SPAN < batch->count ? start + COUNTED_SPAN : batch->count;
        int members = 0;
        for (int i = start; i < stop; i++) members += batch->last[i] - batch->first[i];
        const float windows = (float)members / (float)(stop - start);
        const float chance = 2 * shared_rows(sampling, batch->words, start, stop) /
                             ((float)(stop - start) * COUNTED_SPAN);
        for (; tile > 1; tile /= 2) {
            /* The windows of the tile that a word is in, and the positions that those reach. */
            float own = windows < tile ? windows : tile, reached = windows + tile - own;
            if (!overshoots(own * (1 + SHARED_ROW_WEIGHT * chance * reached), rate)) break;
        }
    }
    return tile;
}

/* Within each `span` positions, a word's first use holds its vector for the later ones. */
static void find_holders(ct_batch *batch, int span) {
    enum { BITS = 10 };
    _Static_assert(1 << BITS > CT_HELD_SPAN, "the table must never be full");
    int16_t firsts[1 << BITS];
    for (int i = 0; i < batch->count; i++) {
        if (i % span == 0) memset(firsts, -1, sizeof firsts);
        uint32_t cell = hashed(batch->words[i], BITS);
        while (firsts[cell] >= 0 && batch->words[firsts[cell]] != batch->words[i])
            cell = (cell + 1) % (1 << BITS);
        if (firsts[cell] < 0) firsts[cell] = (int16_t)i;
        batch->holders[i] = firsts[cell];
    }
}

/* Otherwise shared_rows would wait for each word's list in turn. */
static void fetch_row_lists(const ct_sampling *sampling, const ct_batch *batch) {
    for (int i = 0; i < batch->count; i++) PREFETCH(sampling->word_starts + batch->words[i]);
    for (int i = 0; i < batch->count; i++) {
        const int64_t *bounds = sampling->word_starts + batch->words[i];
        PREFETCH(sampling->word_rows + bounds[0]);
        PREFETCH(sampling->word_rows + (bounds[0] + bounds[1]) / 2);
        PREFETCH(sampling->word_rows + bounds[1] - 1);
    }
}

void ct_plan_tiles(const ct_sampling *sampling, float rate, ct_batch *batch) {
    const int wanted = sampling->word_starts ? LONGEST_SUBWORD_TILE : CT_MAX_TILE;
    if (sampling->word_starts) fetch_row_lists(sampling, batch);
    const int longest = longest_tile(sampling, batch, rate, wanted);
    const int tiles = (batch->count + longest - 1) / longest;
    batch->tile = (batch->count + tiles - 1) / tiles;
    batch->has_groups = sampling->shares_negatives && batch->tile >= SHORTEST_GROUPED_TILE;
    if (batch->has_groups) batch->tile += -batch->tile & (CT_GROUP_WINDOWS - 1);
    batch->held_span = longest == wanted ? CT_HELD_SPAN : longest;
    if (sampling->word_starts) find_holders(batch, batch->held_span);
}

/* A tag is in all the predictions of its document. Their rates add up to at most this in one step. */
static const float TAG_RATE = 0.13f;

/* So many targets fill two of the widest vectors, and more would gain no speed. */
enum { STRIDE_TARGETS = 32 };

void ct_plan_documents(const ct_sampling *sampling, float rate, ct_batch *batch) {
    int stride = sampling->has_tree ? 1 : STRIDE_TARGETS / (1 + sampling->negative);
    while (stride > 1 && (float)stride * rate > TAG_RATE) stride--;
    batch->stride = stride ? stride : 1;
    batch->tile = batch->count + (-batch->count & (CT_GROUP_WINDOWS - 1));
    /* Under DM the tag is only a part of each hidden vector, so it bears twice that. */
    batch->has_groups = sampling->shares_negatives && batch->count >= SHORTEST_GROUPED_TILE &&
                        CT_GROUP_WINDOWS * rate <= 2 * TAG_RATE;
}
