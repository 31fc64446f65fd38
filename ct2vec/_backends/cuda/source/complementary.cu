// What complementary learning adds to the plain passes, as in csrc/train/complementary.h.

// A word's action is where the likelier branch at every node leads from its skip-gram vector. A
// descent is a chain of dependent loads, so each team of lanes steers one of several at once.
INLINE void generate_actions(const Warp &w) {
    const Model &model = w.job.skipgram;
    const int team = threadIdx.x / TEAM;
    for (int first = 0; first < w.reader.count; first += TILE) {
        const int count = min(w.reader.count - first, TILE);
        Row inputs[TILE];
        UNROLL for (int t = 0; t < TILE; t++)
            inputs[t] = compose(model, w.batch.words[first + min(t, count - 1)]);
        int node = team < count ? 0 : -1;
        while (__ballot_sync(ALL_LANES, node >= 0)) {
            const int *children = w.job.children + 2 * (u64)max(node, 0);
            const int left = children[0], right = children[1];
            Row rows[TILE] = {};
            float partial_dots[TILE];
            UNROLL for (int t = 0; t < TILE; t++)
                if (const int at = __shfl_sync(ALL_LANES, node, t * TEAM); at >= 0)
                    rows[t] = fetch(model.nodes.start_of(at));
            UNROLL for (int t = 0; t < TILE; t++) partial_dots[t] = partial_dot(inputs[t], rows[t]);
            const float dot = sum_for_team(w.shared, partial_dots);
            if (node >= 0) node = dot > 0 ? left : right;
            __syncwarp();
        }
        if (team < count && threadIdx.x % TEAM == 0) w.exchange.actions[first + team] = ~node;
    }
    __syncwarp();
}

// An action that the context already holds tells CBOW nothing, so that instance is not trained.
INLINE void skip_redundant_actions(const Warp &w) {
    for (int at = threadIdx.x; at < w.reader.count; at += LANES) {
        bool is_redundant = false;
        for (int i = w.batch.first[at]; i <= w.batch.last[at]; i++)
            is_redundant |= i != at && w.batch.words[i] == w.exchange.actions[at];
        w.exchange.weights[at] = !is_redundant;
    }
    __syncwarp();
}

// The weight that the action's own step takes. The magnitude rule gives it to the context too.
INLINE float reward_weight(Warp &w, int at, float action_log_probability) {
    const float context = (float)w.context_size(at);
    const float skipgram = w.exchange.context_log_probabilities[at] / context - action_log_probability;
    const float reward =
        REWARD_MIX * skipgram + (1 - REWARD_MIX) * w.exchange.centre_log_probabilities[at];
    if (RULE == MAGNITUDE) {
        const float weight = fminf(fabsf(reward) / (context + 1), 2);
        if (!threadIdx.x) w.exchange.weights[at] = weight;
        return weight;
    }
    // The plain mean of the first thousand rewards, and a moving one from then on.
    w.rewards++;
    w.baseline += (reward - w.baseline) / (float)(w.rewards < 1000 ? w.rewards : 1000);
    return ACTION_WEIGHT * fmaxf(fminf(reward - w.baseline, 1), -1);
}

// Each centre predicts its action, with the weight that the reward gives.
INLINE void action_pass(Warp &w, float rate) {
    const Model &model = w.job.skipgram;
    TargetQueue<false> queue = {w, model, w.exchange.actions};
    for (int at = 0; at < w.reader.count; at++) {
        const Targets path = queue.take(at);
        if (w.context_size(at) == 0 || w.weight(at) == 0) continue;
        const u32 word = w.batch.words[at];
        const Row input = compose(model, word);
        Row change = {};
        const float found = step_alone<false>(w, model, path, at, input, 0, change);
        step_alone<true>(w, model, path, at, input, rate * reward_weight(w, at, found), change);
        scatter(model, word, scaled(INPUT_GAIN * word_gain(w.job, word), change));
    }
    __syncwarp();
}
