/* Lists all the rows of a text, as training needs them. */

static bool append(ct_numbers *list, const uint32_t *numbers, size_t first, size_t end) {
    if (!ct_reserve_numbers(list, end - first)) return false;
    for (size_t i = first; i < end; i++) list->at[list->count++] = numbers[i];
    return true;
}

static bool append_piece(const ct_dictionary *dictionary, ct_scratch *scratch) {
    const ct_piece *piece = &scratch->piece;
    ct_numbers *rows = &scratch->features.rows;
    bool has_ngrams = dictionary->ngrams.longest > 0;
    if (has_ngrams && !list_character_ngrams(dictionary, scratch, piece->words, piece->count))
        return false;
    for (size_t i = 0; i < piece->count; i++) {
        const size_t *ends = scratch->ngram_ends;
        if (!append(rows, piece->rows + i, 0, piece->rows[i] != CT_NO_ENTRY) ||
            (has_ngrams && !append(rows, scratch->ngram_rows.at, i ? ends[i - 1] : 0, ends[i])))
            return false;
    }
    return append(rows, &piece->line_end_row, 0, piece->line_end_row != CT_NO_ENTRY);
}

/* Makes the whole text the one word of the piece. */
static void read_as_word(const ct_dictionary *dictionary, ct_scratch *scratch) {
    ct_piece *piece = &scratch->piece;
    ct_word word = piece->words[0] = (ct_word){scratch->text, scratch->text_size};
    uint32_t entry = ct_dictionary_find(dictionary, word.bytes, word.size);
    bool is_line_end = word.size == sizeof CT_LINE_END - 1 &&
                       memcmp(word.bytes, CT_LINE_END, word.size) == 0;
    piece->rows[0] = entry < dictionary->word_count ? entry : CT_NO_ENTRY;
    piece->line_end_row = is_line_end ? piece->rows[0] : CT_NO_ENTRY;
    piece->count = !is_line_end;
    piece->is_last = true;
}

static ct_outcome list_features(const ct_dictionary *dictionary, ct_scratch *scratch, ct_text text,
                                ct_reading reading, bool with_rows) {
    if (!text.data) return CT_DONE;
    if (!load_text(scratch, text, reading)) return CT_NO_MEMORY;
    do {
        if (reading == CT_AS_WORD)
            read_as_word(dictionary, scratch);
        else if (!read_piece(dictionary, scratch))
            return CT_NO_MEMORY;
        if (with_rows && !append_piece(dictionary, scratch)) return CT_NO_MEMORY;
    } while (!scratch->piece.is_last);
    for (size_t first = 0; with_rows && first < scratch->hashes.count; first += CT_PIECE_WORDS)
        if (!list_word_ngrams(dictionary, scratch, first) ||
            !append(&scratch->features.rows, scratch->ngram_rows.at, 0, scratch->ngram_rows.count))
            return CT_NO_MEMORY;
    return CT_DONE;
}
