/* A double has 29 bits more than a float. So digits x 10^power, worked out in doubles, rounds to
 * the right float unless it falls almost midway between two. Only those few go to strtof. */
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decimal.h"

#define FULL UINT64_C(1000000000000000000) /* one more digit could overflow 64 bits */
#define HUGE_EXPONENT INT64_C(1000000000000) /* more than any run of zeros can make up for */

enum {
    SPARE_BITS = DBL_MANT_DIG - FLT_MANT_DIG,
    DOUBT = 8,             /* in the double's last place; three roundings cost 3 at most */
    DECIDING_DIGITS = 120, /* a point midway between floats has 113 significant digits at most */
};

static bool is_digit(char c) { return (unsigned char)(c - '0') < 10; }

/* `digits` may hold a point. It is left out, because strtof's point depends on the locale. */
static float exactly(const char *digits, const char *end, int64_t exponent) {
    char text[DECIDING_DIGITS + 32] = "0";
    size_t length = 1;
    bool fraction = false, more = false;
    for (; digits < end; digits++) {
        if (*digits == '.') {
            fraction = true;
            continue;
        }
        exponent -= fraction;
        if (length > DECIDING_DIGITS) {
            more |= *digits != '0';
            exponent++;
        } else if (length > 1 || *digits != '0') {
            text[length++] = *digits;
        }
    }
    exponent = exponent < -999 ? -999 : exponent > 999 ? 999 : exponent;
    snprintf(text + length, sizeof text - length, "%de%d", more, (int)exponent - 1);
    return strtof(text, NULL);
}

static const char *after_name(const char *text, const char *end, const char *name) {
    for (; *name; name++, text++)
        if (text == end || (*text | 0x20) != *name) return NULL;
    return text;
}

static const char *parse_name(const char *text, const char *end, float *value) {
    const char *after = after_name(text, end, "nan");
    *value = after ? NAN : INFINITY;
    if (!after) after = after_name(text, end, "infinity");
    return after ? after : after_name(text, end, "inf");
}

static const char *parse_exponent(const char *text, const char *end, int64_t *exponent) {
    bool negative = text < end && *text == '-';
    text += text < end && (negative || *text == '+');
    if (text == end || !is_digit(*text)) return NULL;
    for (; text < end && is_digit(*text); text++)
        if (*exponent < HUGE_EXPONENT) *exponent = *exponent * 10 + (*text - '0');
    if (negative) *exponent = -*exponent;
    return text;
}

static const char *parse_magnitude(const char *text, const char *end, float *value) {
    const char *at = text;
    uint64_t digits = 0;
    int64_t power = 0, exponent = 0;
    for (; at < end && is_digit(*at); at++) {
        if (digits < FULL) digits = digits * 10 + (uint64_t)(*at - '0');
        else power++;
    }
    bool point = at < end && *at == '.';
    for (at += point; at < end && is_digit(*at); at++) {
        if (digits >= FULL) continue;
        digits = digits * 10 + (uint64_t)(*at - '0');
        power--;
    }
    if (at - text == point) return parse_name(text, end, value);
    const char *digits_end = at;
    if (at < end && (*at | 0x20) == 'e' && !(at = parse_exponent(at + 1, end, &exponent)))
        return NULL;

    power += exponent;
    if (power >= CT_LOWEST_POWER && power <= CT_HIGHEST_POWER) {
        double near = (double)digits * ct_powers_of_ten[power - CT_LOWEST_POWER];
        uint64_t bits, midway = UINT64_C(1) << (SPARE_BITS - 1);
        memcpy(&bits, &near, sizeof bits);
        bool doubtful = ((bits - midway + DOUBT) & (2 * midway - 1)) <= 2 * DOUBT;
        if ((!doubtful && near >= FLT_MIN && near <= FLT_MAX) || digits == 0) {
            *value = (float)near;
            return at;
        }
    }
    *value = exactly(text, digits_end, exponent);
    return at;
}

const char *ct_parse_float(const char *text, const char *end, float *value) {
    if (text == end) return NULL;
    /* The signs of a vector are random, so a branch on them would be mispredicted. */
    uint32_t bits, negative = *text == '-';
    float magnitude = 0;
    text = parse_magnitude(text + (negative | (*text == '+')), end, &magnitude);
    memcpy(&bits, &magnitude, sizeof bits);
    bits |= negative << 31;
    memcpy(value, &bits, sizeof bits);
    return text;
}
