/* Splits the scratch's text into words, and looks them up, a piece at a time. */

/* A bit for each of 64 bytes, set unless it is a space, a NUL or one of \t \n \v \f \r. */
INLINE uint64_t word_bytes(const uint8_t *bytes) {
    uint64_t gaps = 0;
#if defined(CT_AVX2)
    /* No two separators but the space and the NUL share their low four bits. */
    const __m256i by_low_bits = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', '\v', '\f', '\r', 0, 0));
    for (int half = 0; half < 2; half++) {
        __m256i some = _mm256_loadu_si256((const __m256i *)bytes + half);
        __m256i is_gap = _mm256_or_si256(
            _mm256_cmpeq_epi8(some, _mm256_shuffle_epi8(by_low_bits, some)),
            _mm256_cmpeq_epi8(some, _mm256_setzero_si256()));
        gaps |= (uint64_t)(uint32_t)_mm256_movemask_epi8(is_gap) << 32 * half;
    }
#else
    uint8_t is_gap[64];
    for (int i = 0; i < 64; i++)
        is_gap[i] = (bytes[i] == ' ') | (bytes[i] == 0) | ((uint8_t)(bytes[i] - '\t') < 5);
    for (int i = 0; i < 64; i += 8) gaps |= load_eight(is_gap + i) * 0x0102040810204080u >> 56 << i;
#endif
    return ~gaps;
}

/* Notes where the next words start and end, and returns their number. */
static size_t split_piece(ct_scratch *scratch) {
    size_t *edges = scratch->edges, at = scratch->scanned;
    uint64_t in_word = scratch->open_word != SIZE_MAX;
    size_t count = (size_t)in_word;
    edges[0] = scratch->open_word;
    for (; at <= scratch->text_size && count < 2 * CT_PIECE_WORDS; at += 64) {
        uint64_t bytes = word_bytes(scratch->text + at), changes = bytes ^ (bytes << 1 | in_word);
        size_t end = count + bit_count(changes);
        in_word = bytes >> 63;
        /* Eight at a time, with the surplus overwritten, so that the branch is easier to guess. */
        for (; count < end; count += 8) {
            UNROLL for (int i = 0; i < 8; i++) {
                edges[count + i] = at + lowest_set_bit(changes | (uint64_t)1 << 63);
                changes &= changes - 1;
            }
        }
        count = end;
    }
    scratch->scanned = at;
    scratch->open_word = in_word ? edges[count - 1] : SIZE_MAX;
    return count / 2;
}

INLINE bool has_label_prefix(const ct_dictionary *dictionary, ct_word word) {
    size_t size = dictionary->label_prefix_size;
    return size && word.size >= size && memcmp(word.bytes, dictionary->label_prefix, size) == 0;
}

/* Takes the labels out of the piece, from its word `count` on, and ends it at </s>. Returns whether
   that came as a word, whose hash then follows the others'. */
static bool drop_other_tokens(const ct_dictionary *dictionary, ct_scratch *scratch, size_t count,
                              uint64_t line_end, uint32_t *hashes) {
    ct_piece *piece = &scratch->piece;
    ct_numbers *labels = &scratch->features.labels;
    bool has_line_end = false;
    for (size_t i = count; i < piece->count && !has_line_end; i++) {
        uint32_t entry = piece->rows[i], label = entry - dictionary->word_count;
        bool is_line_end = piece->keys[i] == line_end;
        piece->is_last |= is_line_end;
        if (label < dictionary->label_count) {
            labels->at[labels->count++] = label;
            if (is_line_end) break;
        } else if (is_line_end) {
            has_line_end = true, piece->line_end_row = entry;
            hashes[count] = ct_hash(piece->words[i].bytes, piece->words[i].size);
        } else if (entry != CT_NO_ENTRY || !has_label_prefix(dictionary, piece->words[i])) {
            piece->words[count] = piece->words[i], piece->keys[count] = piece->keys[i];
            piece->rows[count] = entry, hashes[count++] = hashes[i];
        }
    }
    piece->count = count;
    return has_line_end;
}

/* Fills the piece, and appends its labels, and if needed its words' hashes, to their lists. */
static bool read_piece(const ct_dictionary *dictionary, ct_scratch *scratch) {
    ct_piece *restrict piece = &scratch->piece;
    const size_t count = split_piece(scratch);
    if (!ct_reserve_numbers(&scratch->hashes, count) ||
        !ct_reserve_numbers(&scratch->features.labels, count))
        return false;

    static const uint8_t padded_line_end[16] = CT_LINE_END;
    const uint64_t line_end = ct_word_key(padded_line_end, sizeof CT_LINE_END - 1);
    const int prefix_start = dictionary->label_prefix_size ? dictionary->label_prefix[0] : -1;
    const ct_word_index index = dictionary->index;
    const uint8_t *text = scratch->text;
    size_t first_other = count;
    for (size_t i = 0; i < count; i++) {
        const size_t *edges = scratch->edges + 2 * i;
        ct_word word = piece->words[i] = (ct_word){text + edges[0], edges[1] - edges[0]};
        uint64_t key = piece->keys[i] = ct_word_key(word.bytes, word.size);
        prefetch(ct_index_home(index, key));
        if ((key == line_end || word.bytes[0] == prefix_start) && i < first_other) first_other = i;
    }

    const uint32_t word_count = dictionary->word_count, label_count = dictionary->label_count;
    uint32_t *restrict hashes = scratch->hashes.at + scratch->hashes.count;
    uint32_t unknown[CT_MOST_WORDS];
    size_t unknown_count = 0;
    for (size_t i = 0, place; i < count; i++) {
        const ct_index_line *line = ct_index_find(index, piece->keys[i], &place);
        uint32_t is_unknown = line->keys[place] != piece->keys[i];
        uint32_t entry = piece->rows[i] = line->numbers[place] | (0 - is_unknown);
        hashes[i] = line->details[place];
        unknown[unknown_count] = (uint32_t)i, unknown_count += is_unknown;
        if (entry - word_count < label_count && i < first_other) first_other = i;
    }
    const bool needs_hashes = dictionary->word_ngrams > 1;
    for (size_t i = 0; needs_hashes && i < unknown_count; i++)
        hashes[unknown[i]] = ct_hash(piece->words[unknown[i]].bytes, piece->words[unknown[i]].size);

    piece->count = count, piece->is_last = scratch->scanned > scratch->text_size;
    piece->line_end_row = CT_NO_ENTRY;
    bool has_line_end = drop_other_tokens(dictionary, scratch, first_other, line_end, hashes);
    if (needs_hashes) scratch->hashes.count += piece->count + has_line_end;
    return true;
}
