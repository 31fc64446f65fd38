/* Scale by a power of ten until neighbouring floats lie between 1 and 10 apart. The nearest whole
 * number then always reads back, and at most one multiple of ten does, which is shorter. */
#include <stdint.h>
#include <string.h>

#include "decimal.h"

/* Thirty times the error of scaling. It also keeps clear of the decimals that are misread by a
 * program that rounds to a double first, as NumPy does. */
#define MARGIN 1e-6

enum { FRACTION_BITS = 23, SPECIAL = 0xff, MOST_DIGITS = 9 };

typedef struct {
    uint32_t digits;
    int power;
} decimal;

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static decimal shortest(uint32_t fraction, int biased) {
    uint32_t steps = biased ? fraction | 1u << FRACTION_BITS : fraction;
    int exponent = (biased ? biased : 1) - 150;
    double reach_above = 0.5;
    if (fraction == 0 && biased > 1) { /* below a power of two, floats are twice as dense */
        steps *= 2;
        exponent--;
        reach_above = 1;
    }
    /* floor(exponent x log10(2)), offset so that no negative number is shifted. */
    int power = ((exponent * 78913 + (64 << 18)) >> 18) - 64;
    double gap = power_of_two(exponent) * ct_powers_of_ten[-power - CT_LOWEST_POWER];
    double scaled = steps * gap;
    uint32_t nearest = (uint32_t)(scaled + 0.5);
    uint32_t ten = (uint32_t)(scaled + reach_above * gap - MARGIN) / 10 * 10;
    return (decimal){ten > scaled - 0.5 * gap + MARGIN ? ten : nearest, power};
}

static char *append(char *out, const char *text, size_t length) {
    memcpy(out, text, length);
    return out + length;
}

/* Copies a fixed length, which needs no loop, and keeps `count` of it. */
static char *append_digits(char *out, const char *digits, int count) {
    memcpy(out, digits, MOST_DIGITS);
    return out + count;
}

static char *print_decimal(decimal number, char *out) {
    char padded[3 * MOST_DIGITS];
    memset(padded, '0', sizeof padded);
    /* Every loop has a fixed length, since the number of digits cannot be predicted. */
    int length = 0, zeros = 0, all_zero = 1;
    for (int place = MOST_DIGITS - 1; place >= 0; place--, number.digits /= 10) {
        length += number.digits != 0;
        all_zero &= number.digits % 10 == 0;
        zeros += all_zero;
        padded[place] = (char)('0' + number.digits % 10);
    }
    const char *digits = padded + MOST_DIGITS - length;
    int count = length - zeros, point = length + number.power;

    if (point <= 0 && point > -4) {
        memcpy(out, "0.000", 5);
        return append_digits(out + 2 - point, digits, count);
    }
    if (point > 0 && point <= MOST_DIGITS) {
        out = append(append_digits(out, digits, point), ".", 1);
        return append_digits(out, digits + point, count > point ? count - point : 1);
    }
    *out++ = digits[0];
    if (count > 1) out = append_digits(append(out, ".", 1), digits + 1, count - 1);
    int exponent = point > 0 ? point - 1 : 1 - point;
    out = append(out, point > 0 ? "e+" : "e-", 2);
    *out++ = (char)('0' + exponent / 10);
    *out++ = (char)('0' + exponent % 10);
    return out;
}

char *ct_print_float(float value, char *out) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t fraction = bits & ((1u << FRACTION_BITS) - 1);
    int biased = (int)(bits >> FRACTION_BITS) & 0xff;
    *out = '-';
    out += bits >> 31;
    if (biased == SPECIAL) return append(out, fraction ? "nan" : "inf", 3);
    if (biased == 0 && fraction == 0) return append(out, "0.0", 3);
    return print_decimal(shortest(fraction, biased), out);
}
