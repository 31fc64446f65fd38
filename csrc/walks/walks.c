/* Draws walks by rejection sampling.

   node2vec goes from a node to a target with a chance in proportion to the edge's weight times a
   factor: `back` if the target is the last node, 1 if the last node has an edge to it, and `away`
   otherwise. So a try proposes an edge by its weight, and keeps it if a random height is under its
   factor. The heights reach only to the larger of 1 and `away`. Whatever `back` has above that is
   drawn apart, or a small p would have nearly every other proposal refused.

   In a large graph each try waits for memory three times. So many walks advance together, a stage
   at a time, and each stage fetches what the next one reads. */
#include "walks.h"

#include "../text/bits.h"
#include "../text/token_ids.h"
#include "../text/word_table.h"

enum { WALKS_AT_ONCE = 32, FEWEST_TRIES = 4 };

typedef struct {
    int64_t start;
    uint32_t node, degree;
} place;

typedef struct {
    uint64_t random;
    uint32_t *out;
    int nodes_left;
    uint32_t tries;
    place last, here;
    double excess; /* the part of the way back that lies above the ceiling */
    /* The current try. */
    int64_t edge;
    uint32_t coin, target;
} walk;

static inline double uniform(uint64_t *random) { return (double)(int64_t)(draw(random) >> 11) * 0x1p-53; }

static inline double ceiling_of(const ct_graph *graph) { return graph->away > 1 ? graph->away : 1; }

static inline int has_edge(const ct_graph *graph, place from, uint32_t target) {
    const uint32_t *slots = graph->slots + 2 * from.start;
    uint32_t slot = ct_first_slot(target, from.degree);
    while (slots[slot] != target && slots[slot] != CT_NO_NODE)
        slot = slot + 1 < 2 * from.degree ? slot + 1 : 0;
    return slots[slot] == target;
}

static inline double factor_of(const ct_graph *graph, const walk *w, uint32_t target) {
    if (target == w->last.node) return graph->back;
    return graph->slots && !has_edge(graph, w->last, target) ? graph->away : 1;
}

/* The chance that a try proposes the last node. */
static inline double chance_of_back(const ct_graph *graph, const walk *w) {
    if (graph->is_symmetric && !graph->chances) return 1.0 / w->here.degree;
    int64_t edge = w->here.start;
    for (uint32_t span = w->here.degree; span > 1; span -= span / 2)
        edge += graph->targets[edge + span / 2] <= w->last.node ? span / 2 : 0;
    if (graph->targets[edge] != w->last.node) return 0;
    return graph->chances ? graph->chances[edge] : 1.0 / w->here.degree;
}

/* Goes through all of a node's edges. That bounds the cost where p and q refuse most proposals,
   and it changes no chance, since a try that fails says nothing about the next. */
static uint32_t draw_directly(const ct_graph *graph, walk *w) {
    uint32_t chosen = graph->targets[w->here.start];
    double total = 0;
    for (int64_t edge = w->here.start; edge < w->here.start + w->here.degree; edge++) {
        const uint32_t target = graph->targets[edge];
        const double weight = factor_of(graph, w, target) * (graph->chances ? graph->chances[edge] : 1);
        total += weight;
        if (uniform(&w->random) * total < weight) chosen = target;
    }
    return chosen;
}

static inline void arrive(const ct_graph *graph, const ct_walks *walks, walk *w, uint32_t node) {
    const int64_t start = graph->starts[node];
    w->last = w->here;
    w->here = (place){start, node, (uint32_t)(graph->starts[node + 1] - start)};
    *w->out = walks->rows[node];
    w->out += *w->out != CT_ABSENT;
    w->nodes_left = w->here.degree ? w->nodes_left - 1 : 0;
    w->tries = 0;
    w->excess = 0;
    if (graph->back > ceiling_of(graph) && w->nodes_left && w->last.node != CT_NO_NODE)
        w->excess = (graph->back - ceiling_of(graph)) * chance_of_back(graph, w);
}

static inline void propose(const ct_graph *graph, walk *w) {
    const uint64_t bits = draw(&w->random);
    w->edge = w->here.start + below(bits, w->here.degree);
    w->coin = (uint32_t)bits;
    PREFETCH(graph->targets + w->edge);
    if (graph->aliases) PREFETCH(graph->aliases + w->edge);
}

static inline void find_target(const ct_graph *graph, const ct_walks *walks, walk *w) {
    w->target = graph->targets[w->edge];
    if (graph->aliases && w->coin >= graph->aliases[w->edge].threshold)
        w->target = graph->aliases[w->edge].alias;
    PREFETCH(graph->starts + w->target);
    PREFETCH(walks->rows + w->target);
    if (graph->slots)
        PREFETCH(graph->slots + 2 * w->last.start + ct_first_slot(w->target, w->last.degree));
}

/* The node to go to, or CT_NO_NODE if the try fails. */
static inline uint32_t judge(const ct_graph *graph, walk *w) {
    if (w->last.node == CT_NO_NODE || w->here.degree == 1) return w->target;
    const double height = uniform(&w->random) * (ceiling_of(graph) + w->excess);
    if (height >= ceiling_of(graph)) return w->last.node;
    const int is_under_all = height < 1 && height < graph->away && w->target != w->last.node;
    if (is_under_all || height < factor_of(graph, w, w->target)) return w->target;
    return ++w->tries < w->here.degree + FEWEST_TRIES ? CT_NO_NODE : draw_directly(graph, w);
}

static void draw_together(const ct_graph *graph, const ct_walks *walks, walk **going, int count) {
    const int is_biased = graph->back != 1 || graph->away != 1;
    while (count) {
        for (int i = 0; i < count; i++) propose(graph, going[i]);
        for (int i = 0; i < count; i++) find_target(graph, walks, going[i]);
        int left = 0;
        for (int i = 0; i < count; i++) {
            walk *w = going[left] = going[i];
            const uint32_t node = is_biased ? judge(graph, w) : w->target;
            if (node != CT_NO_NODE) arrive(graph, walks, w, node);
            left += w->nodes_left > 0;
        }
        count = left;
    }
}

void ct_draw_walks(const ct_graph *shared, const ct_walks *asked, int64_t first, int64_t count,
                   uint32_t *ids) {
    /* Copies, which the compiler knows that no store changes. */
    const ct_graph graph = *shared;
    const ct_walks walks = *asked;
    const int64_t stride = walks.length + 1;
    for (int64_t done = 0; done < count; done += WALKS_AT_ONCE) {
        const int size = count - done < WALKS_AT_ONCE ? (int)(count - done) : WALKS_AT_ONCE;
        walk all[WALKS_AT_ONCE], *going[WALKS_AT_ONCE];
        int going_count = 0;
        for (int i = 0; i < size; i++) {
            const int64_t number = first + done + i;
            uint64_t seed = walks.seed + (uint64_t)number;
            all[i] = (walk){.random = draw(&seed), .out = ids + (done + i) * stride,
                            .nodes_left = walks.length, .here.node = CT_NO_NODE};
            arrive(&graph, &walks, all + i, walks.firsts[number % walks.first_count]);
            if (all[i].nodes_left) going[going_count++] = all + i;
        }
        draw_together(&graph, &walks, going, going_count);
        for (int i = 0; i < size; i++)
            while (all[i].out < ids + (done + i + 1) * stride) *all[i].out++ = CT_LINE_END;
    }
}
