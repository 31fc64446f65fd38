/* Scale by a power of ten until neighbouring floats lie between 1 and 10 apart. The nearest whole
 * number then always reads back, and at most one multiple of ten does, which is shorter. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "decimal.h"

/* Thirty times the error of scaling. It also keeps clear of the decimals that are misread by a
 * program that rounds to a double first, as NumPy does. */
#define MARGIN 1e-6
#define EACH_BYTE UINT64_C(0x0101010101010101)

enum { FRACTION_BITS = 23, MAGNITUDE = 0x7fffffff, INFINITE = 0x7f800000 };
enum { MOST_DIGITS = 9, BATCH = 64 };

typedef struct {
    uint32_t digits;
    int power;
} decimal;

typedef struct {
    char digits[2 * MOST_DIGITS]; /* padded with zeros */
    int count, point;             /* the digits that matter, and how many precede the point */
} spelling;

static bool has_digits(uint32_t bits) {
    return (bits & MAGNITUDE) != 0 && (bits & MAGNITUDE) < INFINITE;
}

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static decimal shortest(uint32_t magnitude) {
    uint32_t fraction = magnitude & ((1u << FRACTION_BITS) - 1);
    int biased = (int)(magnitude >> FRACTION_BITS);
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
    uint32_t fits = ten > scaled - 0.5 * gap + MARGIN; /* a toss-up, so not a branch */
    return (decimal){nearest + fits * (ten - nearest), power};
}

/* A byte for each digit, the first lowest. Each step splits all of its lanes at once. */
static uint64_t eight_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

static int length_without_final_zeros(uint64_t digits) {
    uint64_t kept = (digits + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE;
    for (int shift = 8; shift < 64; shift *= 2) kept |= kept >> shift;
    return (int)(kept * EACH_BYTE >> 56);
}

/* The number of digits cannot be predicted, so it is found without a branch. */
static void spell(decimal number, spelling *spelt) {
    static const uint32_t padding[] = {1, 10, 100};
    for (; number.digits < 1000000; number.power--) number.digits *= 10; /* subnormals only */
    int missing = (number.digits < 100000000) + (number.digits < 10000000);
    uint32_t nine = number.digits * padding[missing], last = nine % 10;
    uint64_t first = eight_digits(nine / 10), characters = first + '0' * EACH_BYTE;
    memset(spelt->digits, '0', sizeof spelt->digits);
    memcpy(spelt->digits, &characters, sizeof characters); /* little-endian, as binary rows are */
    spelt->digits[8] = (char)('0' + last);
    spelt->count = length_without_final_zeros(first | (uint64_t)last << 56) + (last != 0);
    spelt->point = MOST_DIGITS - missing + number.power;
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

static char *print_spelling(const spelling *spelt, char *out) {
    const char *digits = spelt->digits;
    int count = spelt->count, point = spelt->point;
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

static char *print_float(uint32_t bits, const spelling *spelt, char *out) {
    *out = '-';
    out += bits >> 31;
    if (has_digits(bits)) return print_spelling(spelt, out);
    bits &= MAGNITUDE;
    return append(out, bits == 0 ? "0.0" : bits == INFINITE ? "inf" : "nan", 3);
}

/* Where a number goes depends on the lengths of those before it, but its digits do not. Finding
 * a batch of them first lets the processor work on several at once. */
char *ct_print_floats(const float *values, size_t count, char separator, char *out) {
    for (size_t done = 0; done < count; done += BATCH) {
        size_t size = count - done < BATCH ? count - done : BATCH;
        uint32_t bits[BATCH];
        decimal decimals[BATCH];
        spelling spellings[BATCH];
        memcpy(bits, values + done, size * sizeof *bits);
        for (size_t i = 0; i < size; i++)
            decimals[i] = has_digits(bits[i]) ? shortest(bits[i] & MAGNITUDE) : (decimal){1, 0};
        for (size_t i = 0; i < size; i++) spell(decimals[i], &spellings[i]);
        for (size_t i = 0; i < size; i++) {
            if (done + i) *out++ = separator;
            out = print_float(bits[i], &spellings[i], out);
        }
    }
    return out;
}
