/* Holds the tokeniser, the word table and the renumbering against a byte-by-byte reading. */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>

#include "text/split_words.h"
#include "text/token_ids.h"
#include "text/tokenize.h"

static void check_word(const ct_word_table *table, uint32_t id, const void *word, size_t length) {
    assert(id < table->size);
    assert(table->starts[id + 1] - table->starts[id] == length + 1);
    assert(memcmp(table->spellings + table->starts[id], word, length) == 0);
    assert(ct_table_find(table, word, length) == id);
}

static void check_tokens(const ct_word_table *table, const uint8_t *text, size_t size,
                         bool nul_separates, const uint32_t *ids, ct_tokenized result) {
    size_t next = 0, start = 0, line_breaks = 0;
    for (size_t at = 0; at < size; at++) {
        bool is_line_end = text[at] == '\n' || text[at] == '\r';
        bool is_gap = nul_separates ? text[at] == 0 : text[at] == ' ' || text[at] == '\t';
        if (!is_line_end && !is_gap) continue;
        if (at > start) check_word(table, ids[next++], text + start, at - start);
        if (is_line_end && !(text[at] == '\n' && at > 0 && text[at - 1] == '\r')) {
            assert(ids[next++] == 0);
            line_breaks++;
        }
        start = at + 1;
    }
    assert(next == result.id_count && line_breaks == result.line_breaks);
}

/* Words are numbered as first seen, and counted once for each use. */
static void check_counts(ct_word_table *table, const uint32_t *ids, size_t count) {
    size_t seen = 1;
    for (size_t i = 0; i < count; i++) {
        assert(ids[i] <= seen);
        seen += ids[i] == seen;
        table->counts[ids[i]]--;
    }
    assert(seen == table->size);
    for (size_t id = 0; id < seen; id++) assert(table->counts[id] == 0);
}

static void check_renumbering(uint32_t *ids, size_t count) {
    const uint32_t new_ids[] = {CT_LINE_END, 7, CT_ABSENT, 7};
    size_t words = 0;
    for (size_t i = 0; i < count; i++) words += ids[i] == 1 || ids[i] == 3;
    size_t kept = ct_renumber(ids, count, new_ids, 4, false);
    for (size_t i = 0; i < kept; i++) {
        if (ids[i] == 7)
            words--;
        else
            assert(ids[i] == CT_LINE_END && i > 0 && ids[i - 1] == 7);
    }
    assert(words == 0);
}

/* Whatever the kinds, the words fit their room and are pieces of the text, in order. */
static void check_splitting(const uint8_t *text, size_t size) {
    static ct_kind kinds[CT_CODE_POINTS];
    if (!kinds[' ' + 1])
        for (uint32_t code = ' ' + 1; code < CT_CODE_POINTS; code++)
            kinds[code] = (ct_kind)(1u << code % 12 | 1u << code % 17);
    uint8_t *words = malloc(2 * size);
    ct_tokenized result = ct_split_words(kinds, text, size, words);
    for (size_t i = 0, at = 0; i < result.id_count; i++) {
        if (words[i] == 0 || words[i] == '\n') continue;
        while (at < size && text[at] != words[i]) at++;
        assert(at++ < size);
    }
    free(words);
}

int LLVMFuzzerTestOneInput(const uint8_t *text, size_t size) {
    check_splitting(text, size);
    for (int nul_separates = 0; nul_separates < 2 && size > 0; nul_separates++) {
        ct_word_table table;
        uint32_t *ids = malloc(size * sizeof *ids); /* no spare room, so that an overrun shows */
        assert(ids && ct_table_init(&table));
        ct_tokenized result = ct_tokenize(&table, text, size, nul_separates, ids);
        const uint8_t *nul = nul_separates ? NULL : memchr(text, 0, size);
        if (result.status == CT_TEXT_LONG_WORD) {
            assert(size - result.fault_offset > CT_MAX_WORD_BYTES);
        } else if (nul) {
            assert(result.status == CT_TEXT_NUL && text + result.fault_offset == nul);
        } else {
            assert(result.status == CT_TEXT_OK);
            /* An input is too short to make the table grow, so make it. */
            assert(ct_table_reserve(&table, table.capacity));
            check_tokens(&table, text, size, nul_separates, ids, result);
            check_counts(&table, ids, result.id_count);
            check_renumbering(ids, result.id_count);
        }
        ct_table_free(&table);
        free(ids);
    }
    return 0;
}
