/* A text's hidden vector. A word's n-grams are added up once, and from then on it is one row. */

/* A longer word is seldom met again: it is an address, or a sentence in a script without spaces. */
enum { LONGEST_CACHED = 48 };

/* For the words of the piece that `places` lists. Returns the number of rows, or SIZE_MAX. */
static size_t add_through_cache(const ct_classifier *model, ct_scratch *scratch,
                                const uint32_t *places, size_t count, float *sum) {
    if (!count) return 0;
    const ct_piece *piece = &scratch->piece;
    ct_word_cache *cache = &scratch->cache;
    const ct_word_index index = cache->index;
    if (cache->count + count > cache->capacity) {
        memset(index.lines, 0, index.line_count * sizeof *index.lines);
        cache->count = 0;
    }
    const size_t first_new = cache->count, width = model->inputs.size;
    ct_word new_words[CT_MOST_WORDS];
    uint32_t numbers[CT_MOST_WORDS], *row_counts[CT_MOST_WORDS], *new_row_counts[CT_MOST_WORDS];
    size_t new_count = 0;
    for (size_t i = 0; i < count; i++) prefetch(ct_index_home(index, piece->keys[places[i]]));
    for (size_t i = 0, place; i < count; i++) {
        uint64_t key = piece->keys[places[i]];
        ct_index_line *line = ct_index_find(index, key, &place);
        size_t is_new = line->keys[place] != key;
        place |= ct_free_place(line) & (0 - is_new);
        line->keys[place] = key;
        numbers[i] = line->numbers[place] |= (uint32_t)((first_new + new_count) & (0 - is_new));
        row_counts[i] = new_row_counts[new_count] = line->details + place;
        new_words[new_count] = piece->words[places[i]], new_count += is_new;
    }

    cache->count += new_count;
    if (new_count) {
        const size_t *ends = scratch->ngram_ends;
        float *new_sums = cache->sums + first_new * width;
        memset(new_sums, 0, new_count * width * sizeof *new_sums);
        if (!list_character_ngrams(model->dictionary, scratch, new_words, new_count))
            return SIZE_MAX;
        add_runs(model->inputs, scratch->ngram_rows.at, ends, new_count, new_sums);
        for (size_t i = 0; i < new_count; i++)
            *new_row_counts[i] = (uint32_t)(ends[i] - (i ? ends[i - 1] : 0));
    }
    ct_byte_rows sums = {(const uint8_t *)cache->sums, (ptrdiff_t)(width * sizeof *sum), width};
    add_rows(sums, numbers, count, sum);
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) rows += *row_counts[i];
    return rows;
}

/* Adds the character n-grams of the piece, and the own rows of its summed words. Returns the number
   of rows, or SIZE_MAX. */
static size_t add_spellings(const ct_classifier *model, ct_scratch *scratch, float *sum) {
    const ct_piece *piece = &scratch->piece;
    uint32_t summed[CT_MOST_WORDS], cached[CT_MOST_WORDS];
    ct_word long_words[CT_MOST_WORDS];
    size_t summed_count = 0, cached_count = 0, long_count = 0, rows = 0;
    for (size_t i = 0; i < piece->count; i++) {
        bool is_summed = piece->rows[i] < model->summed_words;
        bool is_long = piece->words[i].size > LONGEST_CACHED;
        summed[summed_count] = piece->rows[i], summed_count += is_summed;
        cached[cached_count] = (uint32_t)i, cached_count += !is_summed & !is_long;
        long_words[long_count] = piece->words[i], long_count += !is_summed & is_long;
    }
    if (summed_count) add_rows(model->word_sums, summed, summed_count, sum);
    for (size_t i = 0; i < summed_count; i++) rows += model->word_row_counts[summed[i]];
    if (!list_character_ngrams(model->dictionary, scratch, long_words, long_count)) return SIZE_MAX;
    add_rows(model->inputs, scratch->ngram_rows.at, scratch->ngram_rows.count, sum);
    rows += scratch->ngram_rows.count;
    size_t more = add_through_cache(model, scratch, cached, cached_count, sum);
    return more == SIZE_MAX ? SIZE_MAX : rows + more;
}

/* Adds the own rows of the words that are not summed, and returns their number. */
static size_t add_own_rows(const ct_classifier *model, const ct_piece *piece, float *sum) {
    uint32_t rows[CT_MOST_WORDS + 1], summed = model->summed_words;
    size_t count = 0;
    for (size_t i = 0; i < piece->count; i++) {
        uint32_t row = rows[count] = piece->rows[i];
        count += row - summed < CT_NO_ENTRY - summed;
    }
    rows[count] = piece->line_end_row;
    count += piece->line_end_row != CT_NO_ENTRY;
    add_rows(model->inputs, rows, count, sum);
    return count;
}

/* Each piece is summed apart, so that rounding does not grow with the length of a text. */
static void add_piece_sum(ct_scratch *scratch, size_t width, float *restrict hidden) {
    float *restrict sum = scratch->piece_sum;
    for (size_t k = 0; k < width; k++) hidden[k] += sum[k], sum[k] = 0;
}

static size_t count_known_words(const ct_piece *piece) {
    size_t count = 0;
    for (size_t i = 0; i < piece->count; i++) count += piece->rows[i] != CT_NO_ENTRY;
    return count;
}

/* With the spaces, and with </s> if it has that. */
static size_t count_characters(const ct_scratch *scratch) {
    size_t count = 0;
    for (size_t at = 0; at < scratch->text_size; at++) count += (scratch->text[at] & 0xC0) != 0x80;
    return count;
}

/* An n-gram that training never met may share a bucket with one that it did. So a text without a
   known word is unknown, unless it has a feature for every few characters. */
enum { CHARACTERS_FOR_A_FEATURE = 4 };

/* Returns the number of the text's features, or SIZE_MAX when memory runs out. Only a calibrated
   classifier sets `is_unknown`. */
static size_t find_hidden(const ct_classifier *model, ct_scratch *scratch, ct_text text,
                          ct_reading reading, float *hidden, bool *is_unknown) {
    const ct_dictionary *dictionary = model->dictionary;
    size_t width = model->inputs.size, count = 0, known_words = 0;
    const bool is_calibrated = model->calibration.prior_scores;
    float *sum = scratch->piece_sum;
    for (size_t k = 0; k < width; k++) hidden[k] = sum[k] = 0;
    if (!text.data) return 0;
    if (!load_text(scratch, text, reading)) return SIZE_MAX;
    do {
        scratch->features.labels.count = 0;
        if (!read_piece(dictionary, scratch)) return SIZE_MAX;
        size_t spelt = dictionary->ngrams.longest ? add_spellings(model, scratch, sum) : 0;
        if (spelt == SIZE_MAX) return SIZE_MAX;
        count += spelt + add_own_rows(model, &scratch->piece, sum);
        if (is_calibrated) known_words += count_known_words(&scratch->piece);
        add_piece_sum(scratch, width, hidden);
    } while (!scratch->piece.is_last);
    for (size_t first = 0; first < scratch->hashes.count; first += CT_PIECE_WORDS) {
        if (!list_word_ngrams(dictionary, scratch, first)) return SIZE_MAX;
        add_rows(model->inputs, scratch->ngram_rows.at, scratch->ngram_rows.count, sum);
        count += scratch->ngram_rows.count;
        add_piece_sum(scratch, width, hidden);
    }
    float share = count ? 1 / (float)count : 0;
    if (is_calibrated) {
        size_t characters = count_characters(scratch);
        *is_unknown = !known_words && count <= 1 + characters / CHARACTERS_FOR_A_FEATURE;
        share = characters ? 1 / sqrtf((float)characters) : 0;
    }
    for (size_t k = 0; k < width; k++) hidden[k] *= share;
    return count;
}
