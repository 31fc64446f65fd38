/* Turns a range of the token stream into batches. Every random draw of training is made here. */
#include <string.h>

#include "../text/bits.h"
#include "tiles.h"

/* Positions between two windows that share a negative: far enough that their contexts differ,
   near enough that the row is still in the cache. */
enum { REUSE_DISTANCE = 23 };
enum { MOST_REDRAWS = 64, EXAMPLES_AHEAD = 8 };

void ct_start_reading(ct_reader *reader, const uint32_t *ids, int64_t count, uint64_t seed) {
    reader->next = ids;
    reader->end = ids + count;
    reader->random = draw(&seed);
    reader->tokens = reader->tag_count = 0;
    reader->linked_count = reader->linked_next = 0;
    reader->link_next = reader->link_end = 0;
}

static inline int draw_reach(const ct_sampling *sampling, uint64_t *random) {
    const int window = sampling->window;
    return sampling->shrink ? window - (int)below(draw(random), (uint32_t)window) : window;
}

static void end_sentence(ct_batch *batch, int centres_end, int end, int reach) {
    const int start = batch->count;
    batch->sentences[batch->sentence_count++] =
        (ct_sentence){start, centres_end, end, reach < end - start ? reach : end - start - 1, 0, NULL};
    batch->count = end;
}

/* Appends the next sentence's kept words. Windows reach across the dropped ones. */
static void add_sentence(const ct_sampling *sampling, ct_reader *reader, ct_batch *batch) {
    const uint32_t *next = reader->next, *keep = sampling->keep;
    const uint32_t word_count = sampling->word_count, last = sampling->keep_limit;
    const int start = batch->count;
    uint64_t random = reader->random;
    int end = start;
    for (const uint32_t *stop = reader->end; next < stop && end - start < CT_MAX_SENTENCE; next++) {
        uint32_t word = *next;
        if (word >= word_count) break;
        batch->words[end] = word;
        end += (uint32_t)draw(&random) <= keep[word < last ? word : last];
    }
    reader->tokens += next - reader->next;
    reader->next = next + (next < reader->end && *next >= word_count);
    for (int i = start + 1; sampling->shuffle && i < end; i++) {
        uint32_t *other = batch->words + start + below(draw(&random), (uint32_t)(i - start + 1));
        uint32_t word = batch->words[i];
        batch->words[i] = *other;
        *other = word;
    }
    const int shared = sampling->has_cbow && !sampling->tag_count ? draw_reach(sampling, &random) : 0;
    for (int i = start; i < end; i++) {
        int reach = shared ? shared : draw_reach(sampling, &random);
        if (sampling->first_word_only && i > start) reach = 0;
        batch->first[i] = i - reach > start ? i - reach : start;
        batch->last[i] = i + reach < end ? i + reach : end - 1;
    }
    reader->random = random;
    if (sampling->link_rule != CT_LINKS_NONE) {
        memcpy(reader->linked, batch->words + start, (size_t)(end - start) * sizeof(uint32_t));
        reader->linked_count = end - start;
        reader->linked_next = 0;
    }
    if (end - start > !sampling->tag_count) /* a lone word has no context, unless it has tags */
        end_sentence(batch, sampling->first_word_only ? start + 1 : end, end, shared);
}

/* Appends the next document, or as much of it as a sentence may hold. Each part has all its tags. */
static void add_document(const ct_sampling *sampling, ct_reader *reader, ct_batch *batch) {
    const uint32_t *tags = reader->next;
    while (reader->next < reader->end && *reader->next - sampling->word_count < sampling->tag_count)
        reader->next++;
    if (reader->next > tags) reader->tags = tags, reader->tag_count = (int)(reader->next - tags);
    ct_sentence *added = batch->sentences + batch->sentence_count;
    add_sentence(sampling, reader, batch);
    added->tags = reader->tags, added->tag_count = reader->tag_count;
    if (reader->next[-1] >= sampling->word_count) reader->tag_count = 0;
}

/* Appends the last sentence's next link, as two positions of which only the first is a centre.
   Returns 0 if it has no more. */
static int add_link(const ct_sampling *sampling, ct_reader *reader, ct_batch *batch) {
    while (reader->link_next == reader->link_end) {
        if (reader->linked_next == reader->linked_count) return 0;
        const int64_t *start = sampling->link_starts + reader->linked[reader->linked_next++];
        reader->link_next = start[0];
        reader->link_end = start[1];
        if (sampling->link_rule == CT_LINKS_SAMPLED && start[0] < start[1]) {
            reader->link_next += below(draw(&reader->random), (uint32_t)(start[1] - start[0]));
            reader->link_end = reader->link_next + 1;
        }
    }
    int at = batch->count;
    batch->words[at] = reader->linked[reader->linked_next - 1];
    batch->words[at + 1] = sampling->link_words[reader->link_next++];
    batch->first[at] = at;
    batch->last[at] = batch->first[at + 1] = batch->last[at + 1] = at + 1;
    end_sentence(batch, at + 1, at + 2, 1);
    return 1;
}

static inline uint32_t draw_noise(const ct_sampling *sampling, uint64_t *random) {
    uint64_t bits = draw(random);
    uint32_t word = below(bits, sampling->word_count);
    ct_alias cell = sampling->noise[word];
    uint32_t own = 0u - ((uint32_t)bits < cell.threshold);
    return (word & own) | (cell.alias & ~own);
}

/* Fetching a rare word's row costs more than training it, so a drawn negative serves several
   windows of the batch. Each window's negatives still follow the noise distribution. */
static void draw_negatives(const ct_sampling *sampling, ct_reader *reader, ct_batch *batch) {
    const int negative = sampling->negative;
    int count = batch->count, reuse = 1;
    if (batch->has_groups)
        count = (count + batch->tile - 1) / batch->tile * batch->tile / CT_GROUP_WINDOWS;
    else if (count > sampling->negative_reuse * REUSE_DISTANCE)
        reuse = sampling->negative_reuse;
    uint64_t random = reader->random;
    for (int k = 0; k < negative; k++) {
        uint32_t *column = batch->negatives + k;
        if (k % reuse) {
            for (int i = 0; i < count; i++) {
                int earlier = i - REUSE_DISTANCE + (i < REUSE_DISTANCE ? count : 0);
                column[i * negative] = column[earlier * negative - 1];
            }
            continue;
        }
        /* Training pushes the table out of the cache, so its cells are all sent for at once. */
        uint64_t ahead = random;
        for (int i = 0; i < count; i++)
            PREFETCH(sampling->noise + below(draw(&ahead), sampling->word_count));
        for (int i = 0; i < count; i++) column[i * negative] = draw_noise(sampling, &random);
    }
    reader->random = random;
}

int ct_read_batch(const ct_sampling *sampling, ct_reader *reader, float rate, ct_batch *batch) {
    batch->count = batch->sentence_count = batch->has_groups = 0;
    while (batch->count < CT_BATCH_WORDS) {
        if (add_link(sampling, reader, batch)) continue;
        if (reader->next == reader->end) break;
        (sampling->tag_count ? add_document : add_sentence)(sampling, reader, batch);
    }
    if (!batch->count) return 0;
    batch->has_tags = sampling->tag_count != 0;
    if (batch->has_tags) ct_plan_documents(sampling, rate, batch);
    else if (sampling->has_cbow) ct_plan_tiles(sampling, rate, batch);
    draw_negatives(sampling, reader, batch);
    return 1;
}

/* Among a few labels, many negatives are the target itself. fastText draws those again. */
static void redraw_negatives(const ct_sampling *sampling, ct_reader *reader, ct_batch *batch) {
    uint32_t *noise = batch->negatives;
    for (int i = 0; i < batch->count; i++)
        for (int k = 0; k < sampling->negative; k++, noise++)
            for (int tries = 0; *noise == batch->words[i] && tries < MOST_REDRAWS; tries++)
                *noise = draw_noise(sampling, &reader->random);
}

int ct_read_bags(const ct_sampling *sampling, ct_reader *reader, ct_batch *batch) {
    batch->count = batch->sentence_count = batch->has_groups = 0;
    while (batch->count < CT_BATCH_BAGS && reader->next < reader->end) {
        if (reader->end - reader->next > 2 * EXAMPLES_AHEAD) {
            PREFETCH(sampling->example_starts + reader->next[2 * EXAMPLES_AHEAD]);
            PREFETCH(sampling->examples + sampling->example_starts[reader->next[EXAMPLES_AHEAD]]);
        }
        const ct_example *example =
            (const ct_example *)(sampling->examples + sampling->example_starts[*reader->next++]);
        const uint32_t count = example->target_count;
        reader->tokens += (int64_t)count + example->row_count;
        if (!example->row_count || (!count && sampling->needs_target)) continue;
        batch->words[batch->count] = count ? example->targets[below(draw(&reader->random), count)] : 0;
        batch->bags[batch->count++] = example;
    }
    if (!batch->count) return 0;
    draw_negatives(sampling, reader, batch);
    redraw_negatives(sampling, reader, batch);
    return 1;
}
