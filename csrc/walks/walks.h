/* DeepWalk's and node2vec's random walks. The caller owns every buffer and has checked every index. */
#ifndef CT_WALKS_H
#define CT_WALKS_H

#include <stdint.h>

#include "draws.h"

#define CT_NO_NODE UINT32_MAX

/* The edges of a node are those from starts[node] up to starts[node + 1], by ascending target. */
typedef struct {
    uint32_t node_count;
    const int64_t *starts;
    const uint32_t *targets;
    /* Both are NULL if all edges weigh the same. An alias here is a node, and not a place. */
    ct_alias *aliases;
    float *chances; /* each edge's part of its node's weight */
    /* For each node, a hash table of its targets, with two slots an edge. NULL if q is 1. */
    uint32_t *slots;
    int is_symmetric;
    /* node2vec's factors: on going back (1 / p), and on a node that is not next to the last (1 / q). */
    double back, away;
} ct_graph;

/* Walk number i starts from firsts[i % first_count], and depends only on i and the seed. */
typedef struct {
    const uint32_t *firsts;
    int64_t first_count;
    const uint32_t *rows; /* what is written for each node; CT_ABSENT leaves it out */
    int length;           /* the most nodes in a walk */
    uint64_t seed;
} ct_walks;

/* graph.c. `shares` and `stack` are scratch for as many values as the largest node has edges. */
void ct_weigh_edges(const ct_graph *, const double *weights, double *shares, uint32_t *stack);
void ct_hash_edges(const ct_graph *);

/* walks.c. Each walk takes length + 1 places of `ids`, and CT_LINE_END fills those that it leaves. */
void ct_draw_walks(const ct_graph *, const ct_walks *, int64_t first, int64_t count, uint32_t *ids);

/* Where the search for `target` begins, among the slots of a node with `degree` edges. */
static inline uint32_t ct_first_slot(uint32_t target, uint32_t degree) {
    return below(target * 0x9E3779B97F4A7C15u, 2 * degree);
}

#endif
