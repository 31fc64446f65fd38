#include "settle.h"

#include <math.h>
#include <string.h>

/* Sums are kept lane by lane, since the compiler may not reorder one sum to vectorise it. */
static float sum_of(const float *lanes) {
    float halves[CT_SETTLE_LANES / 2];
    for (int i = 0; i < CT_SETTLE_LANES / 2; i++) halves[i] = lanes[i] + lanes[i + 8];
    for (int i = 0; i < CT_SETTLE_LANES / 4; i++) halves[i] += halves[i + 4];
    return (halves[0] + halves[2]) + (halves[1] + halves[3]);
}

static float dot(const float *a, const float *b, size_t stride) {
    float lanes[CT_SETTLE_LANES] = {0};
    for (const float *end = a + stride; a < end; a += CT_SETTLE_LANES, b += CT_SETTLE_LANES)
        for (int i = 0; i < CT_SETTLE_LANES; i++) lanes[i] += a[i] * b[i];
    return sum_of(lanes);
}

static void add_scaled(float *restrict to, float factor, const float *restrict row, size_t stride) {
    for (size_t at = 0; at < stride; at++) to[at] += factor * row[at];
}

/* Adds a copy's change to `sum`, and returns its squared length. */
static float add_change(float *restrict sum, const float *restrict copy, const float *restrict base,
                        size_t stride) {
    float lanes[CT_SETTLE_LANES] = {0};
    for (size_t at = 0; at < stride; at += CT_SETTLE_LANES)
        for (size_t i = 0; i < CT_SETTLE_LANES; i++) {
            float change = copy[at + i] - base[at + i];
            sum[at + i] += change;
            lanes[i] += change * change;
        }
    return sum_of(lanes);
}

/* (1 - q^n) / (n (1 - q)), as the mean of q's first n powers, which is exact near q = 1 too. */
static float weight(float strength, float dose, int movers) {
    float q = expf(-strength * dose / (float)movers), powers = 1;
    for (int power = 1; power < movers; power++) powers = powers * q + 1;
    return powers / (float)movers;
}

static void add_damped(const ct_damping *damping, const float *sum, float own, float dose,
                       int movers, float *base) {
    size_t stride = damping->stride;
    int count = damping->direction_count;
    float rest = weight(damping->strengths[count], dose, movers), extras[CT_MAX_DIRECTIONS];
    /* If the ranks agree exactly, reach / own is how many times as far as one of them the row goes. */
    float reach = rest * dot(sum, sum, stride);
    for (int k = 0; k < count; k++) {
        float along = dot(sum, damping->directions + (size_t)k * stride, stride);
        extras[k] = along * (weight(damping->strengths[k], dose, movers) - rest);
        reach += along * extras[k];
    }
    float allowed = damping->max_overshoot * own, limit = reach > allowed ? allowed / reach : 1;
    add_scaled(base, limit * rest, sum, stride);
    for (int k = 0; k < count; k++)
        add_scaled(base, limit * extras[k], damping->directions + (size_t)k * stride, stride);
}

/* The squared length along the axis that a row has gained, having been at `before` on it. */
static float gain(const ct_damping *damping, const float *row, float before) {
    float after = dot(row, damping->axis, damping->stride);
    return (after - before) * (after + before);
}

float ct_settle_row(const ct_damping *damping, const float *copies, float dose, int movers,
                    float *base, float *merged) {
    size_t stride = damping->stride;
    int counts_loss = damping->axis && movers > 1;
    float *sum = memset(merged, 0, stride * sizeof(float));
    float own = 0, lost = 0, before = counts_loss ? dot(base, damping->axis, stride) : 0;
    for (int rank = 0; rank < damping->ranks; rank++) {
        const float *copy = copies + (size_t)rank * damping->rank_stride;
        own += add_change(sum, copy, base, stride);
        if (counts_loss) lost += gain(damping, copy, before);
    }
    if (movers > 1)
        add_damped(damping, sum, own, dose, movers, base);
    else
        add_scaled(base, 1, sum, stride);
    memcpy(merged, base, stride * sizeof(float));
    return counts_loss ? lost - gain(damping, base, before) : 0;
}
