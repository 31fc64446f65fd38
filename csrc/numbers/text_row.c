#include "text_row.h"

#include <stdbool.h>

static bool separates(char c) { return c == ' ' || c == '\t'; }

/* Whether the text is exactly `size` numbers, each after a separator. It must not end in one. */
static bool parse_numbers(const char *at, const char *end, size_t size, float *vector) {
    for (size_t i = 0; i < size; i++) {
        if (at == end || !separates(*at)) return false;
        do at++;
        while (separates(*at));
        if (!(at = ct_parse_float(at, end, &vector[i]))) return false;
    }
    return at == end;
}

static const char *before_fields(const char *line, const char *at, size_t fields) {
    while (fields-- && at > line) {
        while (at > line && !separates(at[-1])) at--;
        while (at > line && separates(at[-1])) at--;
    }
    return at;
}

ct_row ct_parse_row(const char *line, size_t length, size_t size, float *vector) {
    const char *end = line + length, *word = line;
    while (end > line && (separates(end[-1]) || end[-1] == '\r')) end--;
    if (end == line) return (ct_row){CT_ROW_BLANK, line, 0};
    while (separates(*word)) word++;

    const char *word_end = word;
    while (word_end < end && !separates(*word_end)) word_end++;
    if (!parse_numbers(word_end, end, size, vector)) { /* few words hold a space */
        word_end = before_fields(line, end, size);
        if (!parse_numbers(word_end, end, size, vector)) return (ct_row){CT_ROW_BAD, line, 0};
        if (word_end == line) return (ct_row){CT_ROW_NO_WORD, line, 0};
    }
    return (ct_row){CT_ROW_OK, word, (size_t)(word_end - word)};
}
