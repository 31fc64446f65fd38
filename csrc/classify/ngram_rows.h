/* The rows of character n-grams and of word n-grams. */

/* Without a division. The estimate of the quotient is short by at most one. */
INLINE uint32_t remainder_of(uint32_t value, uint32_t divisor, uint32_t reciprocal) {
    uint32_t rest = value - (uint32_t)((uint64_t)value * reciprocal >> 32) * divisor;
    return rest - divisor < rest ? rest - divisor : rest;
}

INLINE uint32_t wide_remainder_of(uint64_t value, uint32_t divisor, uint64_t reciprocal) {
#if defined(__SIZEOF_INT128__)
    __extension__ typedef unsigned __int128 product;
    uint32_t rest = (uint32_t)(value - (uint64_t)((product)value * reciprocal >> 64) * divisor);
    return rest - divisor < rest ? rest - divisor : rest;
#else
    (void)reciprocal;
    return (uint32_t)(value % divisor);
#endif
}

/* `bucket` may also be the number of buckets, which stands for no n-gram. */
INLINE size_t has_row(const uint64_t *kept_bits, uint32_t bucket_count, uint32_t bucket) {
    return kept_bits ? (size_t)(kept_bits[bucket / 64] >> bucket % 64 & 1) : bucket < bucket_count;
}

/* NULL if every bucket has a row. */
INLINE const uint64_t *bits_of_kept(const ct_dictionary *dictionary) {
    return dictionary->kept.spare_row ? NULL : dictionary->kept.bits;
}

/* Replaces buckets that have rows by those rows. */
static void find_rows(const ct_dictionary *dictionary, uint32_t *buckets, size_t count) {
    const ct_kept_buckets kept = dictionary->kept;
    const uint32_t first = dictionary->word_count;
    if (kept.spare_row)
        for (size_t i = 0; i < count; i++) {
            const uint32_t own = kept.rows[place_of(&kept, buckets[i])];
            buckets[i] = has_row(kept.bits, 0, buckets[i]) ? own : kept.spare_row;
        }
    else if (kept.bits)
        for (size_t i = 0; i < count; i++) buckets[i] = kept.rows[place_of(&kept, buckets[i])];
    else
        for (size_t i = 0; i < count; i++) buckets[i] += first;
}

/* Replaces any buckets by the rows of those that have one, and returns their number. */
static size_t keep_rows(const ct_dictionary *dictionary, uint32_t *buckets, size_t count) {
    const uint64_t *kept_bits = bits_of_kept(dictionary);
    size_t kept = kept_bits ? 0 : count;
    for (size_t i = 0; kept_bits && i < count; i++) {
        uint32_t bucket = buckets[kept] = buckets[i];
        kept += has_row(kept_bits, 0, bucket);
    }
    find_rows(dictionary, buckets, kept);
    return kept;
}

/* ---- Character n-grams ---- */

/* For any word, however long or malformed. */
static bool list_one_by_one(const ct_dictionary *dictionary, ct_scratch *scratch, ct_word word) {
    size_t size = word.size + 2;
    if (!ct_reserve_bytes(&scratch->long_word, &scratch->long_word_capacity, size)) return false;
    uint8_t *marked = scratch->long_word;
    marked[0] = '<', marked[size - 1] = '>';
    memcpy(marked + 1, word.bytes, word.size);
    ct_numbers *rows = &scratch->ngram_rows;
    size_t count = ct_ngram_buckets(&dictionary->ngrams, marked, size, NULL);
    if (!ct_reserve_numbers(rows, count)) return false;
    ct_ngram_buckets(&dictionary->ngrams, marked, size, rows->at + rows->count);
    rows->count += keep_rows(dictionary, rows->at + rows->count, count);
    return true;
}

/* Returns the number of characters, and in `widest` the most bytes that one has. */
static size_t find_characters(ct_group *group, size_t size, uint32_t *widest) {
    size_t count = 0;
    for (size_t at = 0; at < size; at++) {
        group->starts[count] = (uint32_t)at;
        group->character_at[at] = (uint32_t)count;
        count += (group->marked[at] & 0xC0) != 0x80;
    }
    group->starts[count] = (uint32_t)size;
    group->character_at[size] = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        memcpy(group->bytes + i, group->marked + group->starts[i], 4);
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bytes = group->sizes[i] = group->starts[i + 1] - group->starts[i];
        most = bytes > most ? bytes : most;
    }
    *widest = most;
    return count;
}

/* Every character starts an n-gram. All grow by one character at a time, so the loops have no
   branch, and the compiler makes vector code of them. Those that leave their word get no bucket. */
INLINE void hash_group(ct_group *restrict group, ct_ngrams ngrams, size_t count, int widest) {
    const uint32_t none = ngrams.buckets, reciprocal = UINT32_MAX / ngrams.buckets;
    count = (count + 7) & ~(size_t)7;
    for (size_t i = 0; i < count; i++)
        group->hashes[i] = CT_HASH_START, group->fits[i] = UINT32_MAX;
    for (size_t last = 0; last < ngrams.longest; last++) {
        const uint32_t *bytes = group->bytes + last, *sizes = group->sizes + last;
        const uint32_t *goes_on = group->goes_on + last;
        for (size_t i = 0; i < count; i++) {
            uint32_t hash = ct_hash_byte(group->hashes[i], bytes[i]);
            for (int byte = 1; byte < widest; byte++) {
                uint32_t has_it = 0 - (((uint32_t)byte - sizes[i]) >> 31);
                hash ^= (hash ^ ct_hash_byte(hash, bytes[i] >> 8 * byte)) & has_it;
            }
            group->hashes[i] = hash;
        }
        if (last)
            for (size_t i = 0; i < count; i++) group->fits[i] &= goes_on[i];
        if (last + 1 < ngrams.shortest) continue;
        uint32_t *buckets = group->buckets[last + 1 - ngrams.shortest];
        for (size_t i = 0; i < count; i++) {
            uint32_t bucket = remainder_of(group->hashes[i], none, reciprocal);
            buckets[i] = (bucket & group->fits[i]) | (none & ~group->fits[i]);
        }
        if (!last) /* a lone < or > is no n-gram */
            for (size_t i = 0; i < count; i++)
                buckets[i] = none ^ ((none ^ buckets[i]) & goes_on[i] & goes_on[i + 1]);
    }
}

/* Writes the buckets that have rows, in the order of their first characters. */
INLINE size_t gather_group(ct_group *restrict group, const uint64_t *kept_bits,
                           uint32_t bucket_count, size_t count, int lengths,
                           uint32_t *restrict out) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        group->found_before[i] = (uint32_t)found;
        UNROLL for (int length = 0; length < lengths; length++) {
            uint32_t bucket = out[found] = group->buckets[length][i];
            found += has_row(kept_bits, bucket_count, bucket);
        }
    }
    group->found_before[count] = (uint32_t)found;
    return found;
}

/* For `count` words, which fill `size` bytes of the group. */
static bool list_group(const ct_dictionary *dictionary, ct_scratch *scratch, const ct_word *words,
                       size_t count, size_t size, size_t *ends) {
    ct_group *group = &scratch->group;
    ct_numbers *rows = &scratch->ngram_rows;
    const ct_ngrams ngrams = dictionary->ngrams;
    uint32_t widest;
    size_t characters = find_characters(group, size, &widest), found = 0;
    if (widest > 4) {
        for (size_t i = 0; i < count; ends[i++] = rows->count)
            if (!list_one_by_one(dictionary, scratch, words[i])) return false;
        return true;
    }
    memset(group->goes_on, 0xFF, characters * sizeof *group->goes_on);
    group->goes_on[0] = 0;
    for (size_t i = 0, at = 0; i < count; i++) {
        ends[i] = group->character_at[at += words[i].size + 2];
        group->goes_on[ends[i]] = 0;
    }
    AS_CONSTANT(WIDEST, widest, 4, hash_group(group, ngrams, characters, WIDEST))

    size_t lengths = ngrams.longest - ngrams.shortest + 1;
    if (!ct_reserve_numbers(rows, lengths * characters)) return false;
    uint32_t *out = rows->at + rows->count;
    const uint64_t *kept_bits = bits_of_kept(dictionary);
    AS_CONSTANT(LENGTHS, lengths, CT_GROUP_LONGEST,
                found = kept_bits
                            ? gather_group(group, kept_bits, 0, characters, LENGTHS, out)
                            : gather_group(group, NULL, ngrams.buckets, characters, LENGTHS, out))
    find_rows(dictionary, out, found);
    for (size_t i = 0; i < count; i++) ends[i] = rows->count + group->found_before[ends[i]];
    rows->count += found;
    return true;
}

/* Fills the scratch's `ngram_rows` for words of its text, and `ngram_ends` with where each ends. */
static bool list_character_ngrams(const ct_dictionary *dictionary, ct_scratch *scratch,
                                  const ct_word *words, size_t count) {
    size_t room = dictionary->ngrams.longest <= CT_GROUP_LONGEST ? CT_GROUP_BYTES : 0;
    size_t *ends = scratch->ngram_ends;
    scratch->ngram_rows.count = 0;
    for (size_t first = 0, next = 0; first < count; first = next) {
        size_t size = 0;
        for (; next < count && size + words[next].size + 2 <= room; next++) {
            uint8_t *marked = scratch->group.marked + size;
            ct_word word = words[next];
            marked[0] = '<';
            for (size_t at = 0; at < word.size; at += 32)
                memcpy(marked + 1 + at, word.bytes + at, 32);
            marked[word.size + 1] = '>';
            size += word.size + 2;
        }
        if (size) {
            if (!list_group(dictionary, scratch, words + first, next - first, size, ends + first))
                return false;
        } else {
            if (!list_one_by_one(dictionary, scratch, words[next])) return false;
            ends[next++] = scratch->ngram_rows.count;
        }
    }
    return true;
}

/* ---- Word n-grams ---- */

INLINE uint64_t sign_extended(uint32_t hash) {
    return ((uint64_t)hash ^ 0x80000000u) - 0x80000000u;
}

/* Fills the scratch's `ngram_rows` with those that start at CT_PIECE_WORDS words, from `first`. */
static bool list_word_ngrams(const ct_dictionary *dictionary, ct_scratch *scratch, size_t first) {
    ct_numbers *rows = &scratch->ngram_rows;
    rows->count = 0;
    if (!ct_reserve_numbers(rows, (size_t)CT_PIECE_WORDS * dictionary->word_ngrams)) return false;
    const uint32_t *hashes = scratch->hashes.at + first, buckets = dictionary->ngrams.buckets;
    const uint64_t reciprocal = UINT64_MAX / buckets;
    size_t words = scratch->hashes.count - first, count = 0;
    uint64_t joined[CT_PIECE_WORDS];
    for (size_t i = 0; i < words && i < CT_PIECE_WORDS; i++) joined[i] = sign_extended(hashes[i]);
    for (size_t last = 1; last < dictionary->word_ngrams && last < words; last++) {
        size_t starts = words - last < CT_PIECE_WORDS ? words - last : CT_PIECE_WORDS;
        uint32_t *out = rows->at + count;
        for (size_t i = 0; i < starts; i++) {
            joined[i] = joined[i] * 116049371 + sign_extended(hashes[i + last]);
            out[i] = wide_remainder_of(joined[i], buckets, reciprocal);
        }
        count += starts;
    }
    rows->count = keep_rows(dictionary, rows->at, count);
    return true;
}
