"""Checks the training core's buffers, and runs its loop over a range of tokens without the GIL.

The C code trusts every index, so each one that comes from outside is checked here.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memset

import numpy as np

ROW_ALIGNMENT = CT_ROW_ALIGNMENT
MAX_DEPTH = CT_MAX_DEPTH
PATH_PADDING = CT_PATH_PADDING
MAX_NEGATIVE = CT_MAX_NEGATIVE
MAX_SENTENCE = CT_MAX_SENTENCE
BATCH_WORDS = CT_BATCH_WORDS
BATCH_BAGS = CT_BATCH_BAGS
POINTS_AT_ONCE = CT_POINTS_AT_ONCE
BLOCK_INPUTS = CT_BLOCK_INPUTS
MAX_TILE = CT_MAX_TILE
GROUP_WINDOWS = CT_GROUP_WINDOWS
WINDOWS_PER_POSITION_STEP = CT_WINDOWS_PER_POSITION_STEP
KEPT_ACTIONS = CT_KEPT_ACTIONS

_RULES = {
    "plain": CT_PLAIN,
    "advantage": CT_ADVANTAGE,
    "magnitude": CT_MAGNITUDE,
    "full-gradient": CT_FULL_GRADIENT,
}
_LINK_RULES = {"sampled": CT_LINKS_SAMPLED, "all": CT_LINKS_ALL}
_BAG_LOSSES = {"sampled": CT_SAMPLED, "softmax": CT_BAG_SOFTMAX, "ova": CT_ONE_VS_ALL}


cdef require(bint condition, str what):
    if not condition:
        raise ValueError(f"the training core was given {what}")


cdef require_below(values, limit, str what):
    require(not len(values) or np.max(values) < limit, f"{what} out of range")


cdef require_starts(starts, Py_ssize_t word_count, Py_ssize_t total, lengths, str what):
    """``starts`` cuts ``total`` items into a piece for each word, of a length within ``lengths``."""
    require(len(starts) == word_count + 1, f"{what} for another vocabulary")
    require(np.min(starts) == 0 and np.max(starts) == total, f"{what} out of range")
    found = np.diff(starts)
    require(lengths[0] <= found.min() and found.max() <= lengths[1], f"{what} of a wrong length")


def kernel_names():
    """The kernels that this processor runs, widest first."""
    names = []
    while ct_kernel_at(len(names)) != NULL:
        names.append(ct_kernel_at(len(names)).name.decode())
    return names


def build_huffman(const int64_t[::1] counts):
    """The two children of each node, for ``counts`` in descending order."""
    require(2 <= counts.shape[0] < 2**31, "too few or too many words for a tree")
    children = np.empty((counts.shape[0] - 1, 2), np.int32)
    cdef int32_t[:, ::1] cells = children
    cdef int64_t[::1] weights = np.empty(len(children), np.int64)
    ct_build_huffman(&counts[0], <int32_t>counts.shape[0], &cells[0, 0], &weights[0])
    return children


def build_alias(weights):
    """A threshold and an alias for each word, for drawing words in proportion to ``weights``."""
    require(0 < len(weights) < 2**31 and 0 < weights.sum() < np.inf, "no noise distribution")
    table = np.empty((len(weights), 2), np.uint32)
    cdef uint32_t[:, ::1] cells = table
    cdef double[::1] shares = weights / weights.mean(dtype=np.float64)
    cdef uint32_t[::1] stack = np.empty(len(weights), np.uint32)
    ct_build_alias(&shares[0], <uint32_t>len(weights), <ct_alias *>&cells[0, 0], &stack[0])
    return table


def nearest_centroids(str kernel, const float[:, ::1] points, const float[:, ::1] centroids):
    """The number of the centroid that is nearest to each column of ``points``."""
    cdef const ct_kernel *chosen = ct_kernel_at(kernel_names().index(kernel))
    cdef Py_ssize_t width = points.shape[0], count = points.shape[1]
    require(width > 0 and np.shape(centroids) == (CT_CENTROIDS, width), "misshapen centroids")
    require(count > 0 and count % CT_POINTS_AT_ONCE == 0, "points without their padding")
    codes = np.empty(count, np.uint8)
    cdef uint8_t[::1] cells = codes
    with nogil:
        chosen.nearest(&points[0, 0], count, <int>width, &centroids[0, 0], &cells[0])
    return codes


def aligned_zeros(Py_ssize_t rows, Py_ssize_t size):
    """A C-contiguous float32 matrix that starts on a cache line."""
    # NumPy asks for huge pages in empty(), but in zeros() only in its later releases.
    flat = np.empty(rows * size + CT_ROW_ALIGNMENT, np.float32)
    for start in range(0, len(flat), 1 << 24):  # in pieces, between which Ctrl-C lands
        flat[start : start + (1 << 24)].fill(0)
        PyErr_CheckSignals()
    skip = -(flat.ctypes.data // flat.itemsize) % CT_ROW_ALIGNMENT
    return flat[skip : skip + rows * size].reshape(rows, size)


include "train_examples.pxi"


@cython.final
cdef class Plan:
    """What all threads do: a ``Step`` with its tables. Nothing here changes but the stop flag."""

    cdef ct_sampling sampling
    cdef ct_objective objective
    cdef const ct_kernel *kernel
    cdef volatile int stopped
    cdef bint has_positions, has_tags
    cdef object tag_gains
    cdef Py_ssize_t gained_rows
    cdef list buffers

    def __cinit__(
        self, str kernel, int size, step, const uint32_t[::1] keep, noise, decays, tree
    ):
        require(size > 0 and 2 <= keep.shape[0] < 2**31, "no model")
        require(-step.has_tags < step.window <= CT_MAX_SENTENCE, "a window out of range")
        require(0 <= step.negative <= CT_MAX_NEGATIVE, "negatives out of range")
        require(0 < step.negative_reuse <= CT_MAX_NEGATIVE, "a reuse out of range")
        self.kernel = ct_kernel_at(kernel_names().index(kernel))
        self.buffers = [keep]
        self.sampling.word_count = <uint32_t>keep.shape[0]
        self.sampling.keep = &keep[0]
        differing = np.flatnonzero(np.asarray(keep) != keep[keep.shape[0] - 1])
        self.sampling.keep_limit = differing.max(initial=-1) + 1
        self.sampling.window = self.objective.window = step.window
        self.sampling.shrink = step.shrink
        self.sampling.shuffle = step.shuffle
        self.sampling.first_word_only = step.first_word_only
        self.sampling.negative = self.objective.negative = step.negative
        self.sampling.negative_reuse = step.negative_reuse
        self.sampling.has_cbow = "cbow" in step.architectures
        self.sampling.shares_negatives = step.architectures == ("cbow",) and not step.tree_gain
        self.sampling.has_tree = step.tree_gain != 0
        self.has_tags, self.tag_gains = step.has_tags, step.tag_gains
        self.objective.frozen = step.is_inference
        require(step.has_tags or not step.is_inference, "inference without tags")
        require(not step.has_tags or (len(step.architectures), step.bags) == (1, None), "odd tags")
        self.has_positions = step.position_gain > 0
        self.objective.position_gain = step.position_gain
        self.objective.sums_context = not step.cbow_mean
        self.objective.stopped = &self.stopped
        self.objective.size = size
        self.objective.tree_gain = step.tree_gain
        self.objective.input_gain = step.input_gain
        self.objective.rule = _RULES[step.rule]
        self.objective.reward_mix = step.reward_mix
        self.objective.action_weight = step.action_weight
        if step.bags is not None:
            self.use_bags(step, step.bags)
        if self.objective.tree_gain:
            self.use_tree(tree.children, tree.path_starts, tree.path_steps)
        elif self.objective.bag_loss in (CT_NO_BAGS, CT_SAMPLED):
            require(step.negative > 0, "no objective")
            require(step.rule not in ("advantage", "magnitude"), "no tree to generate words from")
        if step.negative:
            self.use_noise(noise)
        if step.weight_decay:
            self.objective.decays = self.per_word(decays)
        if step.word_gains is not None:
            self.objective.word_gains = self.per_word(step.word_gains)
        if step.links is not None and len(step.links.words):
            self.use_links(step.links.starts, step.links.words, step.links.rule)

    cdef use_bags(self, step, bags):
        is_sampled = bags.loss == "sampled"
        require(step.architectures == ("cbow",) and step.rule == "plain", "bags for skip-gram")
        require(not (step.weight_decay or step.position_gain or step.sample), "bags of words")
        require(is_sampled or not (step.tree_gain or step.negative), "two losses")
        require(not is_sampled or bags.targets != "all", "a sampled loss of all targets at once")
        if bags.rows_are_scores:
            require(self.objective.size == <int>self.sampling.word_count, "rows for other targets")
            require(not is_sampled, "a sampled loss without outputs")
        self.objective.bag_loss = _BAG_LOSSES[bags.loss]
        self.objective.target_count = self.sampling.word_count
        self.objective.takes_all_targets = bags.targets == "all"
        self.objective.rows_are_scores = bags.rows_are_scores
        self.objective.margin, self.objective.output_gain = bags.margin, bags.output_gain
        self.sampling.needs_target = (bags.loss, bags.targets) != ("ova", "all")
        cdef const float[::1] gains = bags.row_gains
        if gains is not None and gains.shape[0]:
            self.buffers.append(gains)
            self.objective.row_gains, self.gained_rows = &gains[0], gains.shape[0]

    cdef use_tree(
        self, const int32_t[:, ::1] children, const int64_t[::1] starts, const uint32_t[::1] steps
    ):
        cdef Py_ssize_t words = self.sampling.word_count
        cells = np.asarray(children)
        require(cells.shape == (words - 1, 2), "a tree for another vocabulary")
        # That a node comes after its parent is what ends every descent.
        later = cells > np.arange(words - 1)[:, None]
        require(np.where(cells < 0, cells >= -words, later & (cells < words - 1)).all(), "no tree")
        require_starts(starts, words, steps.shape[0] - CT_PATH_PADDING, (1, CT_MAX_DEPTH), "paths")
        require_below(steps, 2 * (words - 1), "nodes")
        self.buffers += [children, starts, steps]
        self.objective.tree = ct_tree(&children[0, 0], &starts[0], &steps[0])

    cdef use_noise(self, const uint32_t[:, ::1] table):
        require(np.shape(table) == (self.sampling.word_count, 2), "noise for another vocabulary")
        require_below(table[:, 1], self.sampling.word_count, "noise")
        self.buffers.append(table)
        self.sampling.noise = <const ct_alias *>&table[0, 0]

    cdef const float *per_word(self, const float[::1] values) except NULL:
        require(values.shape[0] == self.sampling.word_count, "factors for another vocabulary")
        self.buffers.append(values)
        return &values[0]

    cdef use_links(self, const int64_t[::1] starts, const uint32_t[::1] words, str rule):
        require_starts(starts, self.sampling.word_count, words.shape[0], (0, 2**31), "links")
        require_below(words, self.sampling.word_count, "links")
        self.buffers += [starts, words]
        self.sampling.link_rule = _LINK_RULES[rule]
        self.sampling.link_starts = &starts[0]
        self.sampling.link_words = &words[0]

    def stop(self):
        """Make every worker return at once, now and from now on."""
        self.stopped = True


@cython.final
cdef class Worker:
    """One thread's private state. ``skipgram`` and ``cbow`` are ``SharedModel``s, or None."""

    cdef Plan plan
    cdef ct_sampling sampling
    cdef list buffers
    cdef Examples examples
    cdef Py_ssize_t feature_count
    # The large members go around the busy one, so that it shares no cache line with a neighbour.
    cdef ct_reader reader
    cdef ct_worker state
    cdef ct_batch batch

    def __cinit__(self, Plan plan not None, skipgram, cbow):
        self.plan = plan
        self.sampling = plan.sampling
        require(plan.sampling.has_cbow == (cbow is not None), "the models of another step")
        self.buffers = []
        if plan.objective.rule != CT_PLAIN:
            require(skipgram is not None and cbow is not None, "one model where two are needed")
        if skipgram is not None:
            self.view_model(&self.state.skipgram, skipgram)
        if cbow is not None:
            self.view_model(&self.state.cbow, cbow)
            if plan.has_positions:
                count = max(2 * plan.sampling.window, len(cbow.positions.matrix))
                self.view_rows(&self.state.cbow.positions, cbow.positions, count)
            self.sampling.word_starts = self.state.cbow.word_starts
            self.sampling.word_rows = self.state.cbow.word_rows
        has_hidden = cbow is not None or plan.objective.bag_loss != CT_NO_BAGS
        self.state.hidden = self.own_rows(CT_MAX_TILE + 1 if has_hidden else 0)
        if self.state.skipgram.word_starts or self.state.cbow.word_starts:
            slots = CT_SPARE_SLOTS + CT_HELD_SPAN + CT_MAX_TILE + 2 * plan.sampling.window
            self.state.composed = self.own_rows(2 * slots)
        cdef uint32_t[::1] negatives = np.zeros(
            CT_BATCH_CAPACITY * plan.sampling.negative + 1, np.uint32
        )
        self.buffers.append(negatives)
        self.batch.negatives = &negatives[0]

    cdef float *own_rows(self, Py_ssize_t count) except NULL:
        # The spare row keeps other threads' allocations out of the last cache line.
        cdef float[:, ::1] rows = aligned_zeros(count + 1, ct_padded(self.plan.objective.size))
        self.buffers.append(rows)
        return &rows[0, 0]

    cdef void *own_cells(self, Py_ssize_t count) except NULL:
        """Room for so many floats or pointers, and some to spare."""
        cdef float[:, ::1] cells = aligned_zeros(2, ct_padded(count) + 2 * CT_ROW_ALIGNMENT)
        self.buffers.append(cells)
        return &cells[0, 0]

    def use_examples(self, Examples examples not None):
        """From now on, the ids of ``train`` and ``batches`` are the numbers of these examples."""
        require(self.feature_count == examples.feature_count, "examples of other features")
        require(self.sampling.word_count == examples.target_count, "examples of other targets")
        self.examples = examples
        self.sampling.examples = &examples.ids[0] if len(examples) else NULL
        self.sampling.example_starts = &examples.places[0]
        for i in range(2):
            self.state.bags[i].rows = <float **>self.own_cells(examples.longest)
            self.state.bags[i].steps = <float *>self.own_cells(examples.longest)
        if self.plan.objective.bag_loss != CT_SAMPLED:
            self.state.scores = <float *>self.own_cells(examples.target_count)
            self.state.target_rows = <float **>self.own_cells(examples.target_count)

    cdef start_reading(self, const uint32_t[::1] ids, uint64_t seed):
        if self.plan.objective.bag_loss != CT_NO_BAGS:
            require(self.examples is not None, "bags without examples")
            if ids.shape[0]:
                require(highest(&ids[0], ids.shape[0], 0) < len(self.examples), "no such example")
        ct_start_reading(&self.reader, &ids[0] if ids.shape[0] else NULL, ids.shape[0], seed)

    cdef bint read_batch(self, float rate) noexcept nogil:
        if self.plan.objective.bag_loss != CT_NO_BAGS:
            return ct_read_bags(&self.sampling, &self.reader, &self.batch)
        return ct_read_batch(&self.sampling, &self.reader, rate, &self.batch)

    cdef view_model(self, ct_model *model, shared):
        cdef Py_ssize_t words = self.plan.sampling.word_count
        if shared.word_rows is None:
            self.view_rows(&model.inputs, shared.inputs, words)
        else:
            count = words + len(shared.word_rows.buckets)
            self.view_rows(&model.inputs, shared.inputs, count)
            self.view_word_rows(model, shared.word_rows.starts, shared.word_rows.rows, count)
        if self.plan.objective.tree_gain:
            self.view_rows(&model.nodes, shared.nodes, words - 1)
        scores_all = self.plan.objective.bag_loss in (CT_BAG_SOFTMAX, CT_ONE_VS_ALL)
        if self.plan.objective.negative or (scores_all and not self.plan.objective.rows_are_scores):
            self.view_rows(&model.outputs, shared.outputs, words)
        if self.plan.objective.bag_loss != CT_NO_BAGS:
            self.feature_count = len(shared.features.matrix)
            require(self.feature_count > 0, "no features")
            require(self.plan.gained_rows in (0, self.feature_count), "gains of other features")
            self.view_rows(&model.features, shared.features, self.feature_count)
        if self.plan.has_tags:
            require(shared.word_rows is None, "tags beside subwords")
            model.tags.first_id, self.sampling.tag_count = <uint32_t>words, 1
            model.tags.rows = self.own_rows(1)  # for a model without tags
            if shared.tags is not None:
                self.view_tags(&model.tags, shared.tags, self.plan.tag_gains)

    cdef view_tags(self, ct_tags *view, float[:, ::1] rows, const float[::1] gains):
        require(0 < rows.shape[0] < 2**31, "too few or too many tags")
        require(rows.shape[1] == self.plan.objective.size, "a misshapen matrix")
        require(gains is None or len(gains) == len(rows), "factors for other tags")
        self.buffers += [rows, gains]
        self.sampling.tag_count = <uint32_t>rows.shape[0]
        view.rows = &rows[0, 0]
        if gains is not None:
            view.gains = &gains[0]

    cdef view_word_rows(
        self, ct_model *model, const int64_t[::1] starts, const uint32_t[::1] rows, Py_ssize_t count
    ):
        require_starts(starts, self.plan.sampling.word_count, rows.shape[0], (1, 2**31), "subwords")
        require_below(rows, count, "subwords")
        self.buffers += [starts, rows]
        model.word_starts, model.word_rows = &starts[0], &rows[0]

    cdef view_rows(self, ct_rows *view, shared, Py_ssize_t count):
        cdef const float[:, ::1] matrix = shared.matrix
        cdef const uint32_t[::1] masks = shared.merge_masks
        cdef const uint32_t[::1] hot_rows = shared.hot_rows
        cdef const uint32_t[::1] places = shared.places
        require(np.shape(matrix) == (count, self.plan.objective.size), "a misshapen matrix")
        require(len(masks) == len(hot_rows) <= count, "hot rows without their turns")
        require(places is None or len(places) == count, "hot rows of another matrix")
        require_below(hot_rows, count, "hot rows")
        self.buffers += [matrix, masks, hot_rows, places]
        is_only_read = self.plan.objective.frozen and not len(masks)
        require(is_only_read or shared.matrix.flags.writeable, "a read-only matrix")
        view.shared, view.adds_changes = <float *>&matrix[0, 0], shared.adds_changes
        view.hot_count = <uint32_t>masks.shape[0]
        if view.hot_count:
            view.hot_masks, view.hot_rows = &masks[0], &hot_rows[0]
            if places is not None:
                view.places = &places[0]
            # Both start at zero, so the first merge hands on nothing and takes the row in.
            view.copies = self.own_rows(view.hot_count)
            view.bases = self.own_rows(view.hot_count)

    def train(self, const uint32_t[::1] ids, uint64_t seed, float skipgram_rate, float cbow_rate):
        """Train on ``ids``. Returns the words read, then each model's log-likelihood and count."""
        cdef ct_worker *state = &self.state
        cdef float rate = cbow_rate if self.sampling.has_cbow else skipgram_rate
        require(not self.plan.objective.frozen, "inference to train")
        state.skipgram.rate, state.cbow.rate = skipgram_rate, cbow_rate
        state.skipgram.log_likelihood = state.cbow.log_likelihood = 0
        state.skipgram.predictions = state.cbow.predictions = 0
        memset(state.kept_actions, 0, sizeof(state.kept_actions))
        self.start_reading(ids, seed)
        with nogil:
            while not self.plan.stopped and self.read_batch(rate):
                self.plan.kernel.train(&self.plan.objective, state, &self.batch)
        return (
            self.reader.tokens,
            state.skipgram.log_likelihood,
            state.skipgram.predictions,
            state.cbow.log_likelihood,
            state.cbow.predictions,
        )

    def merge(self):
        """Hand on the changes to all hot rows, and take the other threads' in."""
        self.plan.kernel.merge_all(&self.plan.objective, &self.state)

    def batches(self, const uint32_t[::1] ids, uint64_t seed, float cbow_rate):
        """The draws that ``train`` makes, as the fields of each ``ct_batch``."""
        found = []
        cdef ct_batch *batch = &self.batch
        cdef ct_sentence each
        negative = self.sampling.negative
        self.start_reading(ids, seed)
        while self.read_batch(cbow_rate):
            count = sets = batch.count
            if batch.has_groups:
                sets = -(-count // batch.tile) * batch.tile // CT_GROUP_WINDOWS
            negatives = np.array(<uint32_t[: sets * negative + 1]>batch.negatives)
            found.append({
                "words": np.array(<uint32_t[:count]>batch.words),
                "first": np.array(<int32_t[:count]>batch.first),
                "last": np.array(<int32_t[:count]>batch.last),
                "negatives": negatives[: sets * negative].reshape(sets, negative),
                "tile": batch.tile,
                "has_groups": bool(batch.has_groups),
                "held_span": batch.held_span,
                "stride": batch.stride,
                "documents": [
                    (each.start, each.end, [each.tags[i] for i in range(each.tag_count)])
                    for each in batch.sentences[: batch.sentence_count]
                ],
            })
            if self.examples is not None:  # where each starts in the stream
                found[len(found) - 1]["bags"] = [
                    <const uint32_t *>batch.bags[i] - self.sampling.examples for i in range(count)
                ]
        return found

    @property
    def reward_baseline(self):
        """The running mean of the reward, and the number of rewards so far."""
        return self.state.baseline, self.state.rewards

    @reward_baseline.setter
    def reward_baseline(self, mean_and_count):
        self.state.baseline, self.state.rewards = mean_and_count


include "train_inference.pxi"
