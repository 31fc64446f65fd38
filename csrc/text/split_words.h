/* Finds the words in raw text, after Unicode's rules for word boundaries (UAX #29). */
#ifndef CT_TEXT_SPLIT_WORDS_H
#define CT_TEXT_SPLIT_WORDS_H

#include "tokenize.h"

#define CT_CODE_POINTS 0x110000u

/* What a character does. One that is none of these separates words, and is dropped. */
enum {
    CT_LETTER = 1,
    CT_DIGIT = 2,
    CT_KATAKANA = 4,       /* runs on only with its own kind */
    CT_ALONE = 8,          /* a word by itself, as an ideograph is */
    CT_EXTENDS = 16,       /* belongs to the character before it, as an accent does */
    CT_JOINS_LETTERS = 32, /* stays between two letters, as in don't */
    CT_JOINS_DIGITS = 64,  /* stays between two digits, as in 1,000 */
    CT_JOINS_ANY = 128,    /* stays between any two, however often repeated, as in new_york */
    CT_HEBREW = 256,       /* a letter that the next two kinds stay with */
    CT_JOINS_HEBREW = 512, /* stays between two Hebrew letters, as " does in an acronym */
    CT_ENDS_HEBREW = 1024  /* stays after a Hebrew letter, even at the end of a word */
};

typedef uint16_t ct_kind;

/* Writes each word of `text` and a NUL, and an LF for each LF, CR or CRLF, to `words`, which has
 * room for 2 * size bytes. `id_count` of the result is the bytes written. `kinds` has an entry for
 * every code point. Bytes that are not UTF-8 count as letters, for the check of the words to find. */
ct_tokenized ct_split_words(const ct_kind *kinds, const uint8_t *text, size_t size, uint8_t *words);

#endif
