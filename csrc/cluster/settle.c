#include "settle.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Sums are kept lane by lane, since the compiler may not reorder one sum to vectorise it. */
enum { LANES = CT_ROW_ALIGNMENT, HALF = LANES / 2, QUARTER = LANES / 4 };

static float sum_of(const float *lanes) {
    float halves[HALF], sum = 0;
    for (int i = 0; i < HALF; i++) halves[i] = lanes[i] + lanes[HALF + i];
    for (int i = 0; i < QUARTER; i++) sum += halves[i] + halves[QUARTER + i];
    return sum;
}

static float dot(const float *a, const float *b, size_t size) {
    float lanes[LANES] = {0};
    for (; size >= LANES; size -= LANES, a += LANES, b += LANES)
        for (int i = 0; i < LANES; i++) lanes[i] += a[i] * b[i];
    float sum = sum_of(lanes);
    for (size_t i = 0; i < size; i++) sum += a[i] * b[i];
    return sum;
}

static void add_scaled(float *restrict to, float factor, const float *restrict row, size_t size) {
    for (size_t at = 0; at < size; at++) to[at] += factor * row[at];
}

/* Adds a copy's change to `sum`, and returns its squared length. */
static float add_change(float *restrict sum, const float *restrict copy, const float *restrict base,
                        size_t size) {
    float lanes[LANES] = {0};
    size_t at = 0;
    for (; at + LANES <= size; at += LANES)
        for (size_t i = 0; i < LANES; i++) {
            float change = copy[at + i] - base[at + i];
            sum[at + i] += change;
            lanes[i] += change * change;
        }
    float squares = sum_of(lanes);
    for (; at < size; at++) {
        float change = copy[at] - base[at];
        sum[at] += change;
        squares += change * change;
    }
    return squares;
}

static float weight(float strength, float rate_sum, float movers) {
    float each = expm1f(-strength * rate_sum / movers);
    return each < -FLT_EPSILON ? expm1f(-strength * rate_sum) / (movers * each) : 1;
}

static void add_damped(const ct_damping *damping, const float *sum, float own, float rate_sum,
                       float movers, float *base) {
    size_t size = damping->size;
    int count = damping->direction_count;
    float rest = weight(damping->strengths[count], rate_sum, movers), extras[CT_MAX_DIRECTIONS];
    /* If the ranks agree exactly, reach / own is how many times as far as one of them the row goes. */
    float reach = rest * dot(sum, sum, size);
    for (int k = 0; k < count; k++) {
        float along = dot(sum, damping->directions + (size_t)k * size, size);
        extras[k] = along * (weight(damping->strengths[k], rate_sum, movers) - rest);
        reach += along * extras[k];
    }
    float allowed = damping->max_overshoot * own, limit = reach > allowed ? allowed / reach : 1;
    add_scaled(base, limit * rest, sum, size);
    for (int k = 0; k < count; k++)
        add_scaled(base, limit * extras[k], damping->directions + (size_t)k * size, size);
}

/* The squared length along the axis that a row has gained, having been at `before` on it. */
static float gain(const ct_damping *damping, const float *row, float before) {
    float after = dot(row, damping->axis, damping->size);
    return (after - before) * (after + before);
}

float ct_settle_row(const ct_damping *damping, const float *copies, float rate_sum, float *base,
                    float *merged) {
    size_t size = damping->size;
    float *sum = memset(merged, 0, size * sizeof(float));
    float lost = 0, before = damping->axis ? dot(base, damping->axis, size) : 0;
    double own = 0, own_squares = 0;
    for (int rank = 0; rank < damping->ranks; rank++) {
        const float *copy = copies + (size_t)rank * damping->rank_stride;
        double moved = add_change(sum, copy, base, size);
        own += moved;
        own_squares += moved * moved;
        if (damping->axis && moved > 0) lost += gain(damping, copy, before);
    }
    int is_shared = own * own > own_squares;
    if (is_shared)
        add_damped(damping, sum, (float)own, rate_sum, (float)(own * own / own_squares), base);
    else
        add_scaled(base, 1, sum, size);
    memcpy(merged, base, size * sizeof(float));
    return damping->axis && is_shared ? lost - gain(damping, base, before) : 0;
}
