// The one training step, as in csrc/train/block.h: input vectors against the rows that predict a
// word, which are its targets. A tile of those stays in registers while the inputs pass.

// The steps of the word's path come first, then the word itself and its negatives.
struct Targets {
    const u32 *entries;
    int depth, count;

    INLINE bool is_node(int index) const { return TREE_GAIN != 0 && index < depth; }
};

INLINE float *start_of(const Model &model, bool is_node, u32 entry) {
    return is_node ? model.nodes.start_of(entry >> 1) : model.outputs.start_of(entry);
}

// Lists the targets of `word` at a position of the batch, and starts to fetch their rows. Positions
// take turns at two lists, so the next can be made before this one is used.
template <bool WITH_NOISE>
INLINE Targets list_targets(const Warp &w, const Model &model, u32 word, int at) {
    const long long start = TREE_GAIN != 0 ? w.job.path_starts[word] : 0;
    const int depth = TREE_GAIN != 0 ? (int)(w.job.path_starts[word + 1] - start) : 0;
    u32 *entries = w.shared.targets[at & 1];
    const Targets targets = {entries, depth, depth + WITH_NOISE * NOISE_TARGETS};
    __syncwarp();
    for (int index = threadIdx.x; index < targets.count; index += LANES) {
        u32 entry = word;
        if (targets.is_node(index)) entry = w.job.path_steps[start + index];
        else if (index > depth) entry = negative_at(w.job.sampling, w.reader, at, index - depth - 1);
        entries[index] = entry;
        if (!targets.is_node(index) || index >= X_CACHED_LEVELS)
            prefetch_row(start_of(model, targets.is_node(index), entry));
    }
    __syncwarp();
    return targets;
}

// Each team of lanes gets the sum of all the lanes' values at the team's number.
INLINE float sum_for_team(Shared &shared, const float (&partial_dots)[TILE]) {
    const int lane = threadIdx.x;
    UNROLL for (int t = 0; t < TILE; t++) shared.partial_dots[t][lane] = partial_dots[t];
    __syncwarp();
    const float *own = shared.partial_dots[min(lane / TEAM, TILE - 1)] + lane % TEAM * 4;
    float sum = 0;
    UNROLL for (int k = 0; k < 4; k++) sum += own[k] + own[k + 16];
    sum += __shfl_xor_sync(ALL_LANES, sum, 1);
    return sum + __shfl_xor_sync(ALL_LANES, sum, 2);
}

struct Tile {
    const Model &model;
    const Targets &targets;
    const int first;
    Row rows[TILE], changes[TILE];
    // Of the target that the lane's team scores. The gain is its sign times its relative rate.
    float gain = 0, damping = 0;
    bool is_reported = false;

    INLINE Tile(const Model &model, const Targets &targets, int first)
        : model(model), targets(targets), first(first), rows(), changes() {
        if (const int own = first + threadIdx.x / TEAM; own < min(first + TILE, targets.count)) {
            const u32 entry = targets.entries[own];
            if (targets.is_node(own)) {
                gain = entry & 1 ? -TREE_GAIN : TREE_GAIN;
                damping = model.nodes.dampings[entry >> 1];
            } else if (own == targets.depth || entry != targets.entries[targets.depth]) {
                gain = own == targets.depth ? 1 : -1; // a negative that is the word is passed over
                damping = model.outputs.dampings[entry];
            }
            is_reported = gain != 0 && (TREE_GAIN == 0 || targets.is_node(own));
        }
        UNROLL for (int t = 0; t < TILE; t++)
            if (first + t < targets.count) rows[t] = fetch(start_at(t));
    }

    INLINE float *start_at(int t) const {
        return start_of(model, targets.is_node(first + t), targets.entries[first + t]);
    }

    // Returns the log-probability of the targets. If it `LEARNS`, it adds to the input's `change`.
    template <bool LEARNS>
    INLINE float meet(Shared &shared, const Row &input, float rate, Row &change) {
        float partial_dots[TILE], log_probability = 0;
        UNROLL for (int t = 0; t < TILE; t++) partial_dots[t] = partial_dot(input, rows[t]);
        const float dot = sum_for_team(shared, partial_dots);
        const float z = gain < 0 ? -dot : dot, e = __expf(-fabsf(z));
        if (const int team = threadIdx.x / TEAM; threadIdx.x % TEAM == 0) {
            shared.slopes[team] = gain * rate * __fdividef(z < 0 ? 1 : e, 1 + e);
            shared.log_probabilities[team] = is_reported ? fminf(z, 0) - __logf(1 + e) : 0;
        }
        __syncwarp();
        UNROLL for (int t = 0; t < TILE; t++) {
            log_probability += shared.log_probabilities[t];
            if (!LEARNS) continue;
            add_scaled(change, shared.slopes[t], rows[t]);
            add_scaled(changes[t], shared.slopes[t], input);
        }
        return log_probability;
    }

    // Adds the changes to the rows. Warps would queue for a busy row, so a much damped one takes a
    // larger part of fewer changes, which `luck` chooses.
    INLINE void hand_on(float luck) const {
        const float chance = fminf(damping * X_THINNING, 1);
        const float own = luck < chance ? __fdividef(damping, chance) : 0;
        UNROLL for (int t = 0; t < TILE; t++)
            if (const float factor = __shfl_sync(ALL_LANES, own, t * TEAM); factor != 0)
                add_to(start_at(t), scaled(factor, changes[t]));
    }
};

// From 0 up to 1, and evenly spread over the positions of a batch.
INLINE float luck_at(const Warp &w, int at) {
    return (((u32)w.reader.noise_random.state + at * 0x9E3779B9u) >> 8) * 0x1p-24f;
}

// One input against all its targets. Returns their log-probability.
template <bool LEARNS>
INLINE float step_alone(const Warp &w, const Model &model, const Targets &targets, int at,
                        const Row &input, float rate, Row &change) {
    float log_probability = 0;
    for (int first = 0; first < targets.count; first += TILE) {
        Tile tile(model, targets, first);
        log_probability += tile.meet<LEARNS>(w.shared, input, rate, change);
        if (LEARNS) tile.hand_on(luck_at(w, at));
    }
    return log_probability;
}
