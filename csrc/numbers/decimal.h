/* float32 to and from decimal text: exact, and the same in every locale. */
#ifndef CT_DECIMAL_H
#define CT_DECIMAL_H

#include <stddef.h>

/* Printing a float needs this much room. It keeps 15 bytes at most, and scribbles on the rest. */
enum { CT_FLOAT_ROOM = 32, CT_FLOAT_BYTES = 15 };

/* The double nearest to 10^n is at [n - CT_LOWEST_POWER]. */
enum { CT_LOWEST_POWER = -57, CT_HIGHEST_POWER = 45 };
extern const double ct_powers_of_ten[CT_HIGHEST_POWER - CT_LOWEST_POWER + 1];

/* Reads the float nearest to the decimal, nan or inf at `text`, looking no further than `end`.
 * Returns the place after it, or NULL if there is none. */
const char *ct_parse_float(const char *text, const char *end, float *value);

/* Writes each value as the shortest decimal that is clearly nearer to it than to any other float,
 * with `separator` between them, and returns the place after the last.
 * `out` needs room for count * (CT_FLOAT_BYTES + 1) + CT_FLOAT_ROOM bytes. */
char *ct_print_floats(const float *values, size_t count, char separator, char *out);

#endif
