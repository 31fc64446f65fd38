// One model's walk over a batch, as in csrc/train/passes.h.

// The targets of each position in turn. They are listed one position ahead.
template <bool WITH_NOISE> struct TargetQueue {
    const Warp &w;
    const Model &model;
    const u32 *words;
    Targets next = list_targets<WITH_NOISE>(w, model, words[0], 0);

    INLINE Targets take(int at) {
        const Targets own = next;
        if (++at < w.reader.count) next = list_targets<WITH_NOISE>(w, model, words[at], at);
        return own;
    }
};

// Lists the positions whose context holds `at`, and returns their number.
INLINE int list_reaching(const Warp &w, int at) {
    const int lane = threadIdx.x, stop = min(at + WINDOW + 1, w.reader.count);
    int count = 0;
    for (int first = max(at - WINDOW, 0); first < stop; first += LANES) {
        const int own = first + lane;
        const bool reaches =
            own < stop && own != at && (w.batch.first[own] <= at) & (at <= w.batch.last[own]);
        const u32 found = __ballot_sync(ALL_LANES, reaches);
        if (reaches) w.shared.reaching[count + __popc(found & ((1u << lane) - 1))] = (short)own;
        count += __popc(found);
    }
    __syncwarp();
    return count;
}

// The `count` inputs at `positions` take one step together. Returns their log-probability.
template <bool LEARNS>
INLINE float step_together(const Warp &w, const Inputs &inputs, const Targets &targets, int at,
                           const short *positions, int count, float rate) {
    float total = 0;
    for (int first = 0; first < targets.count; first += TILE) {
        Tile tile(inputs.model, targets, first);
        for (int i = 0; i < count; i++) {
            const int position = positions[i];
            Row input = read(inputs[position]);
            // Every tile must meet the input as it was, so its change waits for the last.
            Row change = !HAS_ONE_TILE && LEARNS && first ? read(w.held.spares[i]) : Row{};
            const float found = tile.meet<LEARNS>(w.shared, input, rate * w.weight(position), change);
            total += found;
            if (IS_COMPLEMENTARY && !threadIdx.x)
                w.exchange.context_log_probabilities[position] += found;
            if (!LEARNS) continue;
            if (!HAS_ONE_TILE && first + TILE < targets.count) {
                write(w.held.spares[i], change);
                continue;
            }
            add_scaled(input, inputs.gain(position), change);
            write(inputs[position], input);
        }
        if (LEARNS) tile.hand_on(luck_at(w, at));
    }
    return total;
}

// Each word predicts its context. The pairs are grouped by the word predicted.
template <bool LEARNS> INLINE Score skipgram_pass(const Warp &w, float rate) {
    const Model &model = w.job.skipgram;
    for (int at = threadIdx.x; IS_COMPLEMENTARY && at < w.reader.count; at += LANES)
        w.exchange.context_log_probabilities[at] = 0;
    Inputs inputs = {w, model, LEARNS ? rate : 0};
    TargetQueue<true> queue = {w, model, w.batch.words};
    Score score = {};
    for (int at = 0; at < w.reader.count; at++) {
        const Targets targets = queue.take(at);
        inputs.slide(at - WINDOW, at + WINDOW + 1);
        const int count = list_reaching(w, at);
        for (int done = 0; done < count; done += BLOCK_INPUTS)
            score.log_likelihood += step_together<LEARNS>(w, inputs, targets, at,
                                                          w.shared.reaching + done,
                                                          min(count - done, BLOCK_INPUTS), rate);
        score.predictions += count;
    }
    inputs.finish();
    __syncwarp();
    return score;
}

// The rows of the position weights go by distance: -1, +1, -2, +2 and so on.
INLINE int position_row(int offset) { return offset < 0 ? -2 * offset - 2 : 2 * offset - 1; }

// Gives the hidden vector's gradient to the context of `at`, and now and then to its weights.
template <bool IS_WEIGHTED>
INLINE void spread(const Warp &w, const Inputs &inputs, int at, const Row &gradient) {
    const Matrix &positions = inputs.model.positions;
    for (int i = w.batch.first[at], last = w.batch.last[at]; i <= last; i++) {
        if (i == at) continue;
        Row change = gradient;
        if (IS_WEIGHTED) {
            const int row = position_row(i - at);
            if (at % WINDOWS_PER_POSITION_STEP == 0) {
                const float gain = POSITION_GAIN * positions.dampings[row];
                const Row moved = scaled(gain, product(read(inputs[i]), gradient));
                add_scaled(w.held.spares[row], 1, moved);
                add_to(positions.start_of(row), moved);
            }
            change = product(change, read(w.held.spares[row]));
        }
        add_scaled(inputs[i], inputs.gain(i), change);
    }
}

// The mean of each context predicts its centre, and every vector of the context gets the whole of
// the mean's gradient. Complementary learning adds the centre's action to its context. `IS_OWN` is
// false where skip-gram's rows take CBOW's step.
template <bool IS_OWN> INLINE Score cbow_pass(const Warp &w, float rate) {
    constexpr bool IS_WEIGHTED = IS_OWN && POSITION_GAIN != 0;
    const Model &model = IS_OWN ? w.job.cbow : w.job.skipgram;
    // Every window reads these, so the warp takes a copy for the batch.
    for (int row = 0; IS_WEIGHTED && row < 2 * WINDOW; row++)
        write(w.held.spares[row], fetch(model.positions.start_of(row)));
    Inputs inputs = {w, model, IS_OWN ? rate : 0};
    TargetQueue<true> queue = {w, model, w.batch.words};
    Score score = {};
    for (int at = 0; at < w.reader.count; at++) {
        const Targets targets = queue.take(at);
        inputs.slide(at - WINDOW, at + WINDOW + 1);
        if (w.context_size(at) == 0 || w.weight(at) == 0) continue;
        Row sum = IS_COMPLEMENTARY ? compose(model, w.exchange.actions[at]) : Row{}, gradient = {};
        for (int i = w.batch.first[at], last = w.batch.last[at]; i <= last; i++) {
            if (i == at) continue;
            Row input = read(inputs[i]);
            if (IS_WEIGHTED) input = product(input, read(w.held.spares[position_row(i - at)]));
            add_scaled(sum, 1, input);
        }
        const float share = __fdividef(1, w.context_size(at) + IS_COMPLEMENTARY);
        const Row hidden = scaled(CBOW_MEAN ? share : 1, sum);
        const float found = step_alone<true>(w, model, targets, at, hidden, rate, gradient);
        gradient = scaled(CBOW_MEAN ? 1 : share, gradient);
        spread<IS_WEIGHTED>(w, inputs, at, gradient);
        if (IS_COMPLEMENTARY) {
            const u32 action = w.exchange.actions[at];
            scatter(model, action, scaled(INPUT_GAIN * word_gain(w.job, action), gradient));
            if (!threadIdx.x) w.exchange.centre_log_probabilities[at] = found;
        }
        score.log_likelihood += found;
        score.predictions++;
    }
    inputs.finish();
    __syncwarp();
    return score;
}

// Weight decay of the output rows: each use of a word shrinks its row.
INLINE void decay_pass(const Warp &w, const Matrix &outputs, float rate) {
    for (int first = 0; HAS_DECAY && NEGATIVE && first < w.reader.count; first += TILE) {
        Row rows[TILE];
        u32 words[TILE];
        float factors[TILE];
        UNROLL for (int t = 0; t < TILE; t++) {
            const u32 word = words[t] = w.batch.words[min(first + t, w.reader.count - 1)];
            const float decay = rate * w.job.decays[word];
            const float once = -__fdividef(decay, 1 + decay) * outputs.dampings[word];
            factors[t] = once; // a repeat shrinks what the earlier uses leave
            UNROLL for (int before = 0; before < t; before++)
                if (words[before] == word) factors[t] *= 1 + once;
            rows[t] = fetch(outputs.start_of(word));
        }
        UNROLL for (int t = 0; t < TILE; t++)
            if (first + t < w.reader.count)
                add_to(outputs.start_of(words[t]), scaled(factors[t], rows[t]));
    }
}
