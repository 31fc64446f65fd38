/* Makes one row out of the ranks' copies of it. ct2vec/_cluster/damping.py derives the rule. */
#ifndef CT_SETTLE_H
#define CT_SETTLE_H

#include <stddef.h>

#include "row_alignment.h"

enum { CT_MAX_DIRECTIONS = 8 };

typedef struct {
    size_t size; /* floats in a row */
    int ranks;
    size_t rank_stride; /* floats from one rank's copy to the next's */
    int direction_count;
    const float *directions; /* orthonormal rows */
    const float *strengths;  /* the curvature along each, and then along all others */
    float max_overshoot;
    const float *axis; /* a unit row, or NULL */
} ct_damping;

/* Moves `base` by the damped sum of the copies' changes, and puts the result in `merged` too.
   Returns the squared length along the axis that the plain changes had added and this one lacks. */
float ct_settle_row(const ct_damping *, const float *copies, float rate_sum, float *base, float *merged);

#endif
