/* Cuts a block of text into words, and replaces each by its number in a table. */
#ifndef CT_TEXT_TOKENIZE_H
#define CT_TEXT_TOKENIZE_H

#include "word_table.h"

typedef enum { CT_TEXT_OK, CT_TEXT_NUL, CT_TEXT_LONG_WORD, CT_TEXT_NO_MEMORY } ct_text_status;

typedef struct {
    ct_text_status status;
    size_t fault_offset;  /* of the NUL, or of the long word's start */
    size_t id_count;      /* words and line ends written */
    size_t line_breaks;   /* LF, CR or CRLF: what an editor counts */
} ct_tokenized;

/* Words are separated by spaces and tabs or, if `nul_separates`, by NULs alone. LF, CR and CRLF
 * each give one id 0. The text must end with a separator or a line end, since what follows the
 * last one is not read as a word. `ids` has room for `size` numbers. */
ct_tokenized ct_tokenize(ct_word_table *table, const uint8_t *text, size_t size,
                         bool nul_separates, uint32_t *ids);

/* What is known of a small integer without a search: its number in the table, or 0, and the uses
 * that the table has not counted. */
typedef struct {
    uint32_t id, uses;
} ct_shortcut;

/* Takes the eight bytes of each integer as a word. Those below `shortcut_count` are indices into
 * `shortcuts`, which start as zeros. Returns false if memory runs out. */
bool ct_number_integers(ct_word_table *table, ct_shortcut *shortcuts, size_t shortcut_count,
                        const uint64_t *values, size_t count, uint32_t *ids);

#endif
