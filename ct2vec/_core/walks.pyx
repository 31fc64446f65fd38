"""Checks a graph once, and draws its walks without the GIL. See the .pyi for what each call does."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

import numpy as np

cdef extern from "walks/walks.h" nogil:
    ctypedef struct ct_alias:
        pass

    ctypedef struct ct_graph:
        uint32_t node_count
        const int64_t *starts
        const uint32_t *targets
        ct_alias *aliases
        float *chances
        uint32_t *slots
        int is_symmetric
        double back, away

    ctypedef struct ct_walks:
        const uint32_t *firsts
        int64_t first_count
        const uint32_t *rows
        int length
        uint64_t seed

    void ct_weigh_edges(const ct_graph *, const double *weights, double *shares, uint32_t *stack)
    void ct_hash_edges(const ct_graph *)
    void ct_draw_walks(const ct_graph *, const ct_walks *, int64_t first, int64_t count, uint32_t *)


cdef require(bint condition, str what):
    if not condition:
        raise ValueError(f"the walker was given {what}")


@cython.final
cdef class Graph:
    cdef ct_graph graph
    cdef list buffers

    def __cinit__(
        self,
        const int64_t[::1] starts not None,
        const uint32_t[::1] targets not None,
        const double[::1] weights,
        bint is_symmetric,
        double p,
        double q,
    ):
        require(1 < len(starts) <= 2**31 and len(targets), "no graph")
        degrees = np.diff(starts)
        require(np.min(starts) == 0 and np.max(starts) == len(targets), "edges out of range")
        require(0 <= degrees.min() and degrees.max() < 2**31, "starts that do not ascend")
        require(np.max(targets) < len(degrees), "targets out of range")
        require(0 < p < np.inf and 0 < q < np.inf, "p or q out of range")
        self.buffers = [starts, targets]
        self.graph = ct_graph(
            len(degrees), &starts[0], &targets[0], NULL, NULL, NULL, is_symmetric, 1 / p, 1 / q
        )
        if weights is not None:
            self.weigh(weights, degrees.max())
        if q != 1:
            self.hash()

    cdef weigh(self, const double[::1] weights, Py_ssize_t most_edges):
        require(len(weights) == self.graph.starts[self.graph.node_count], "other edges' weights")
        require(np.min(weights) > 0 and np.sum(weights) < np.inf, "weights out of range")
        cdef uint32_t[:, ::1] aliases = np.empty((len(weights), 2), np.uint32)
        cdef float[::1] chances = np.empty(len(weights), np.float32)
        cdef double[::1] shares = np.empty(most_edges)
        cdef uint32_t[::1] stack = np.empty(most_edges, np.uint32)
        self.buffers += [aliases, chances]
        self.graph.aliases, self.graph.chances = <ct_alias *>&aliases[0, 0], &chances[0]
        with nogil:
            ct_weigh_edges(&self.graph, &weights[0], &shares[0], &stack[0])

    cdef hash(self):
        cdef uint32_t[::1] slots = np.empty(2 * self.graph.starts[self.graph.node_count], np.uint32)
        self.buffers.append(slots)
        self.graph.slots = &slots[0]
        with nogil:
            ct_hash_edges(&self.graph)


@cython.final
cdef class Walker:
    cdef Graph graph
    cdef ct_walks walks
    cdef list buffers

    def __cinit__(
        self,
        Graph graph not None,
        const uint32_t[::1] firsts not None,
        const uint32_t[::1] rows not None,
        int length,
        uint64_t seed,
    ):
        require(len(rows) == graph.graph.node_count, "rows for another graph")
        require(not len(firsts) or np.max(firsts) < len(rows), "first nodes out of range")
        require(0 < length < 2**30, "a length out of range")
        self.graph, self.buffers = graph, [firsts, rows]
        self.walks = ct_walks(NULL, len(firsts), &rows[0], length, seed)
        if len(firsts):
            self.walks.firsts = &firsts[0]

    def draw(self, int64_t first, int64_t count):
        require(0 <= first < 2**62 and (self.walks.first_count or not count), "walks out of range")
        walks = np.empty((count, self.walks.length + 1), np.uint32)
        cdef uint32_t[:, ::1] ids = walks
        if count:
            with nogil:
                ct_draw_walks(&self.graph.graph, &self.walks, first, count, &ids[0, 0])
        return walks
