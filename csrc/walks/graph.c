/* The tables that make a step's cost independent of its node's degree. Each grows with the edges. */
#include "walks.h"

void ct_weigh_edges(const ct_graph *graph, const double *weights, double *shares, uint32_t *stack) {
    for (uint32_t node = 0; node < graph->node_count; node++) {
        const int64_t start = graph->starts[node];
        const uint32_t degree = (uint32_t)(graph->starts[node + 1] - start);
        ct_alias *cells = graph->aliases + start;
        double total = 0;
        for (uint32_t i = 0; i < degree; i++) total += weights[start + i];
        for (uint32_t i = 0; i < degree; i++) {
            graph->chances[start + i] = (float)(weights[start + i] / total);
            shares[i] = weights[start + i] / total * degree;
        }
        ct_build_alias(shares, degree, cells, stack);
        for (uint32_t i = 0; i < degree; i++) cells[i].alias = graph->targets[start + cells[i].alias];
    }
}

void ct_hash_edges(const ct_graph *graph) {
    for (uint32_t node = 0; node < graph->node_count; node++) {
        const int64_t start = graph->starts[node];
        const uint32_t degree = (uint32_t)(graph->starts[node + 1] - start);
        uint32_t *slots = graph->slots + 2 * start;
        for (uint32_t slot = 0; slot < 2 * degree; slot++) slots[slot] = CT_NO_NODE;
        for (uint32_t i = 0; i < degree; i++) {
            uint32_t slot = ct_first_slot(graph->targets[start + i], degree);
            while (slots[slot] != CT_NO_NODE) slot = slot + 1 < 2 * degree ? slot + 1 : 0;
            slots[slot] = graph->targets[start + i];
        }
    }
}
