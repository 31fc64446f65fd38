// Skip-gram with negative sampling, as tests/reference.py defines it. The inputs that reach one
// word take a step together, on that word and its negatives, which are the targets.
//
// A lane owns every 32nd column of the matrices, so it never needs another lane's writes to them.
// Every write is an atomic add, so that no warp loses another's update to a frequent row.

constexpr int TARGETS = 1 + NEGATIVE;
// The pairs of an input and a target that are scored at once. Each gets a lane to finish its sum.
constexpr int TILE_TARGETS = LANES / BLOCK_INPUTS, TILE_PAIRS = TILE_TARGETS * BLOCK_INPUTS;

struct Model {
    float *inputs, *outputs;
    const float *gains;  // for each word, a factor on the rate of its input vector
    const float *decays; // for each word, what a use takes off its rows at a rate of 1
    int size;
};

// A warp's shared memory.
struct Workspace {
    Batch batch;
    float *inputs[BLOCK_INPUTS], *targets[TARGETS];
    float gains[BLOCK_INPUTS];
    float slopes[TARGETS][BLOCK_INPUTS];
    float partial_sums[TILE_PAIRS][LANES + 1]; // padded, so that a column spans all the banks
    u32 run;
};

// One lane's part.
struct Totals {
    double log_likelihood;
    long long predictions;
};

#ifdef __CUDACC__ // The tests' stand-in for a GPU has its own.
template <class T> __device__ inline T &shared_memory() {
    __shared__ T memory;
    return memory;
}
#endif

// Volatile, because a multiprocessor's own cache would hide what the others have learnt.
__device__ inline float fresh(const float *value) { return *(const volatile float *)value; }

__device__ inline float *row_of(const Model &model, float *matrix, u32 word) {
    return matrix + (u64)word * model.size;
}

// Fills in the slopes of `count` inputs on the targets from `first` on. Other inputs get 0.
__device__ inline void score_tile(const Model &model, Workspace &w, int count, int first,
                                  float rate, Totals &totals) {
    const int lane = threadIdx.x;
    float sums[TILE_TARGETS][BLOCK_INPUTS] = {};
    for (int column = lane; column < model.size; column += LANES) {
        float x[BLOCK_INPUTS];
#pragma unroll
        for (int i = 0; i < BLOCK_INPUTS; i++) x[i] = i < count ? fresh(w.inputs[i] + column) : 0;
#pragma unroll
        for (int t = 0; t < TILE_TARGETS; t++) {
            const float y = first + t < TARGETS ? fresh(w.targets[first + t] + column) : 0;
#pragma unroll
            for (int i = 0; i < BLOCK_INPUTS; i++) sums[t][i] += x[i] * y;
        }
    }
#pragma unroll
    for (int pair = 0; pair < TILE_PAIRS; pair++)
        w.partial_sums[pair][lane] = sums[pair / BLOCK_INPUTS][pair % BLOCK_INPUTS];
    __syncwarp();

    const int target = first + lane / BLOCK_INPUTS, input = lane % BLOCK_INPUTS;
    if (lane < TILE_PAIRS && target < TARGETS) {
        float slope = 0;
        // A negative that is the word itself is passed over.
        if (input < count && (target == 0 || w.targets[target] != w.targets[0])) {
            float dot = 0;
            for (int other = 0; other < LANES; other++) dot += w.partial_sums[lane][other];
            const float sign = target == 0 ? 1 : -1, z = sign * dot, e = expf(-fabsf(z));
            slope = sign * rate * (z < 0 ? 1 : e) / (1 + e);
            totals.log_likelihood += fminf(z, 0) - log1pf(e);
            totals.predictions += target == 0;
        }
        w.slopes[target][input] = slope;
    }
    __syncwarp();
}

__device__ inline void update(const Model &model, const Workspace &w, int count) {
    for (int column = threadIdx.x; column < model.size; column += LANES) {
        float x[BLOCK_INPUTS], changes[BLOCK_INPUTS] = {};
#pragma unroll
        for (int i = 0; i < BLOCK_INPUTS; i++) x[i] = i < count ? fresh(w.inputs[i] + column) : 0;
        for (int t = 0; t < TARGETS; t++) {
            const float y = fresh(w.targets[t] + column);
            float change = 0;
#pragma unroll
            for (int i = 0; i < BLOCK_INPUTS; i++) {
                change += w.slopes[t][i] * x[i];
                changes[i] += w.slopes[t][i] * y;
            }
            atomicAdd(w.targets[t] + column, change);
        }
#pragma unroll
        for (int i = 0; i < BLOCK_INPUTS; i++)
            if (i < count) atomicAdd(w.inputs[i] + column, w.gains[i] * changes[i]);
    }
}

// Trains all the pairs that predict the word at position `at`.
__device__ inline void train_window(const Sampling &sampling, const Reader &reader,
                                    const Model &model, Workspace &w, int at, float rate,
                                    Totals &totals) {
    const int lane = threadIdx.x, end = min(at + sampling.window + 1, reader.count);
    const Batch &batch = w.batch;
    for (int next = max(at - sampling.window, 0); next < end;) {
        int count = 0;
        u32 own_input = 0;
        for (; next < end && count < BLOCK_INPUTS; next++) {
            if (next == at || at < batch.first[next] || batch.last[next] < at) continue;
            if (lane == count) own_input = batch.words[next];
            count++;
        }
        if (count == 0) return;
        if (lane < count) {
            w.inputs[lane] = row_of(model, model.inputs, own_input);
            w.gains[lane] = model.gains[own_input];
        }
        for (int t = lane; t < TARGETS; t += LANES) {
            const u32 word = t == 0 ? batch.words[at] : negative_at(sampling, reader, at, t - 1);
            w.targets[t] = row_of(model, model.outputs, word);
        }
        __syncwarp();
        for (int first = 0; first < TARGETS; first += TILE_TARGETS)
            score_tile(model, w, count, first, rate, totals);
        update(model, w, count);
        __syncwarp();
    }
}

// Divides a row by 1 + decay.
__device__ inline void decay_row(const Model &model, float *row, float decay) {
    for (int column = threadIdx.x; decay != 0 && column < model.size; column += LANES)
        atomicAdd(row + column, -decay / (1 + decay) * fresh(row + column));
}

// Each warp takes the next run until none is left, so the grid's size bounds the windows in flight.
// `sums` gain the words read, the log-likelihood and the predictions.
extern "C" __global__ void __launch_bounds__(LANES)
skipgram(float *inputs, float *outputs, const float *gains, const float *decays, const u32 *keep,
         const u32 *noise, int word_count, int size, int window, int shrink,
         int shuffle, int negative_reuse, const u32 *ids, const long long *starts,
         const long long *stops, const u64 *seeds, const float *rates, int run_count,
         u32 *runs_taken, double *sums) {
    const Sampling sampling = {keep, noise, (u32)word_count, window, shrink, shuffle,
                               negative_reuse};
    const Model model = {inputs, outputs, gains, decays, size};
    Workspace &w = shared_memory<Workspace>();
    Reader reader = {};
    Totals totals = {};
    for (;;) {
        if (threadIdx.x == 0) w.run = atomicAdd(runs_taken, 1u);
        __syncwarp();
        const u32 run = w.run;
        if (run >= (u32)run_count) break;
        const float rate = rates[run];
        reader.next = ids + starts[run];
        reader.end = ids + stops[run];
        reader.random.state = Random{seeds[run]}.peek(0);
        while (read_batch(sampling, reader, w.batch)) {
            for (int at = 0; at < reader.count + window; at++) {
                if (at < reader.count) train_window(sampling, reader, model, w, at, rate, totals);
                if (at < window) continue;
                const u32 word = w.batch.words[at - window]; // which no later window reaches
                decay_row(model, row_of(model, inputs, word), rate * decays[word] * gains[word]);
                decay_row(model, row_of(model, outputs, word), rate * decays[word]);
            }
        }
    }
    if (threadIdx.x == 0) atomicAdd(sums, (double)reader.tokens);
    atomicAdd(sums + 1, totals.log_likelihood);
    atomicAdd(sums + 2, (double)totals.predictions);
}
