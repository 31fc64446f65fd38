/* Copies a text into the scratch as UTF-8, with spaces after it. Encoding here, and not in Python,
   lets every thread do it at once. */

enum { ENCODED_AT_ONCE = 32 };

/* Half a surrogate pair that Python made of an undecodable byte is that byte again. */
INLINE void encode_point(uint32_t point, int unit, uint32_t *bytes, uint32_t *size) {
    uint32_t last = (point & 0x3F) | 0x80, last_two = (point >> 6 & 0x3F) | 0x80 | last << 8;
    uint32_t packed = point < 0x80 ? point : point >> 6 | 0xC0 | last << 8;
    uint32_t count = 1u + (point >= 0x80);
    if (unit > 1) {
        packed = point >= 0x800 ? point >> 12 | 0xE0 | last_two << 8 : packed;
        count += point >= 0x800;
        packed = point >> 7 == 0xDC80 >> 7 ? point & 0xFF : packed;
        count = point >> 7 == 0xDC80 >> 7 ? 1 : count;
    }
    if (unit > 2) {
        uint32_t four = point >> 18 | 0x80F0 | (point >> 12 & 0x3F) << 8 | last_two << 16;
        packed = point >= 0x10000 ? four : packed;
        count += point >= 0x10000;
    }
    *bytes = packed, *size = count;
}

INLINE uint32_t point_at(const void *points, int unit, size_t at) {
    return unit == 1   ? ((const uint8_t *)points)[at]
           : unit == 2 ? ((const uint16_t *)points)[at]
                       : ((const uint32_t *)points)[at];
}

INLINE uint8_t *encode_run(const void *points, int unit, size_t count, uint8_t *restrict out) {
    uint32_t any = 0, bytes[ENCODED_AT_ONCE], sizes[ENCODED_AT_ONCE];
    for (size_t i = 0; i < count; i++) any |= point_at(points, unit, i);
    if (any < 0x80) {
        for (size_t i = 0; i < count; i++) out[i] = (uint8_t)point_at(points, unit, i);
        return out + count;
    }
    for (size_t i = 0; i < count; i++)
        encode_point(point_at(points, unit, i), unit, bytes + i, sizes + i);
    for (size_t i = 0; i < count; i++) {
        memcpy(out, bytes + i, sizeof *bytes);
        out += sizes[i];
    }
    return out;
}

INLINE uint8_t *encode(ct_text text, int unit, uint8_t *out) {
    const uint8_t *points = text.data;
    size_t at = 0;
    for (; at + ENCODED_AT_ONCE <= text.length; at += ENCODED_AT_ONCE)
        out = encode_run(points + at * unit, unit, ENCODED_AT_ONCE, out);
    return encode_run(points + at * unit, unit, text.length - at, out);
}

/* The processor goes on by itself through a long one. */
INLINE void prefetch_text(ct_text text) {
    size_t size = text.length * (size_t)(text.unit ? text.unit : 1);
    for (size_t at = 0; at < size && at < 1024; at += 64) prefetch((const char *)text.data + at);
}

static bool load_text(ct_scratch *scratch, ct_text text, ct_reading reading) {
    size_t most = text.length * (text.unit < 4 ? (size_t)text.unit + 1 : 4);
    if (!ct_reserve_bytes(&scratch->text, &scratch->text_capacity, most + CT_TEXT_PADDING))
        return false;
    uint8_t *start = scratch->text, *end;
    switch (text.unit) {
    case 0: end = (uint8_t *)memcpy(start, text.data, text.length) + text.length; break;
    case 1: end = encode(text, 1, start); break;
    case 2: end = encode(text, 2, start); break;
    default: end = encode(text, 4, start);
    }
    uint8_t *line_end = reading == CT_AS_LINE   ? memchr(start, '\n', (size_t)(end - start))
                        : reading == CT_AS_TEXT ? end
                                                : NULL;
    if (line_end) {
        memcpy(line_end, " " CT_LINE_END, sizeof CT_LINE_END);
        end = line_end + sizeof CT_LINE_END;
    }
    memset(end, ' ', CT_TEXT_PADDING - sizeof CT_LINE_END);
    scratch->text_size = (size_t)(end - start);
    scratch->scanned = scratch->hashes.count = 0;
    scratch->open_word = SIZE_MAX;
    return true;
}
