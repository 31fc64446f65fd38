// The input vectors around the window. Each is fetched once, trains in the warp's own memory for
// all its pairs, and then hands on its change. The processor treats words with subwords so.

// Positions ahead of the window at which an input row starts to be fetched.
constexpr int INPUT_LOOKAHEAD = 2;

INLINE Row compose(const Model &model, u32 word) {
    if (!HAS_SUBWORDS || !model.word_starts) return fetch(model.inputs.start_of(word));
    constexpr int AT_ONCE = TILE;
    const long long start = model.word_starts[word], stop = model.word_starts[word + 1];
    Row sum = {};
    for (long long next = start; next < stop; next += AT_ONCE) {
        Row rows[AT_ONCE] = {};
        UNROLL for (int k = 0; k < AT_ONCE; k++)
            if (next + k < stop) rows[k] = fetch(model.inputs.start_of(model.word_rows[next + k]));
        UNROLL for (int k = 0; k < AT_ONCE; k++) add_scaled(sum, 1, rows[k]);
    }
    return scaled(1 / (float)(stop - start), sum);
}

// Each of the word's rows takes the whole change, and only once.
INLINE void scatter(const Model &model, u32 word, const Row &change) {
    const Matrix &inputs = model.inputs;
    if (!HAS_SUBWORDS || !model.word_starts)
        return add_to(inputs.start_of(word), scaled(inputs.dampings[word], change));
    const long long start = model.word_starts[word], stop = model.word_starts[word + 1];
    for (long long first = start; first < stop; first += LANES) {
        const long long own = first + threadIdx.x;
        const u32 row = own < stop ? model.word_rows[own] : 0;
        const bool is_new = own < stop && (own == start || row != model.word_rows[own - 1]);
        const float damping = is_new ? inputs.dampings[row] : 0;
        for (u32 left = __ballot_sync(ALL_LANES, is_new); left; left &= left - 1) {
            const int lane = __ffs(left) - 1;
            const float factor = __shfl_sync(ALL_LANES, damping, lane);
            add_to(inputs.start_of(__shfl_sync(ALL_LANES, row, lane)), scaled(factor, change));
        }
    }
}

INLINE float word_gain(const Job &job, u32 word) { return HAS_GAINS ? job.word_gains[word] : 1; }

struct Inputs {
    const Warp &w;
    const Model &model;
    const float decay_rate; // vectors shrink as they are handed on, unless this is 0
    int opened = 0, closed = 0;

    INLINE Copy &operator[](int at) const { return w.held.inputs[(u32)at % SLOTS]; }

    INLINE float gain(int at) const {
        return INPUT_GAIN * (HAS_GAINS ? w.shared.gains[(u32)at % SLOTS] : 1);
    }

    // Holds the vectors from `first` up to `stop`. Both only grow during a pass.
    INLINE void slide(int first, int stop) {
        for (; closed < min(first, opened); closed++) {
            const u32 word = w.batch.words[closed];
            const float decay =
                HAS_DECAY ? decay_rate * w.job.decays[word] * word_gain(w.job, word) : 0;
            Row change = scaled(1 / (1 + decay), read((*this)[closed]));
            add_scaled(change, -1, read(w.bases[(u32)closed % SLOTS]));
            scatter(model, word, change);
        }
        if (HAS_GAINS) __syncwarp();
        for (; opened < min(stop, w.reader.count); opened++) {
            const u32 word = w.batch.words[opened];
            if (const int ahead = opened + INPUT_LOOKAHEAD; !threadIdx.x && ahead < w.reader.count)
                prefetch_row(model.inputs.start_of(w.batch.words[ahead]));
            if (HAS_GAINS && !threadIdx.x) w.shared.gains[opened % SLOTS] = word_gain(w.job, word);
            const Row row = compose(model, word);
            write((*this)[opened], row);
            write(w.bases[(u32)opened % SLOTS], row);
        }
        if (HAS_GAINS) __syncwarp();
    }

    INLINE void finish() { slide(w.reader.count, 0); }
};
