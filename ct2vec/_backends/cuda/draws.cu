// A warp turns a run of tokens into batches. From the same seed they are the very batches of
// csrc/train/batch.c, so the processor can check all that the GPU does.
//
// kernel.py joins this file to skipgram.cu, after the constants that they share with the core. No
// header is included. A block is one warp, and all its lanes make every call in both files.

typedef unsigned int u32;
typedef unsigned long long u64;

constexpr u32 ALL_LANES = 0xFFFFFFFFu;
constexpr int BATCH_CAPACITY = BATCH_WORDS + MAX_SENTENCE;
constexpr int REUSE_DISTANCE = 23;

struct Sampling {
    const u32 *keep;  // a word stays if a 32-bit draw is at most this
    const u32 *noise; // the alias table: a threshold and an alias for each word
    u32 word_count;   // any id from here up ends a sentence
    int window, shrink, shuffle, negative_reuse;
};

// In shared memory. The context of position i is first[i]..last[i], without i.
struct Batch {
    u32 words[BATCH_CAPACITY];
    short first[BATCH_CAPACITY], last[BATCH_CAPACITY];
};

// SplitMix64. Its state only counts, so each lane can look as far ahead as it needs.
struct Random {
    static constexpr u64 STEP = 0x9E3779B97F4A7C15ull;
    u64 state;

    __device__ u64 peek(int ahead) const {
        u64 bits = state + (u64)(ahead + 1) * STEP;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ull;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBull;
        return bits ^ bits >> 31;
    }
    __device__ u32 peek_below(int ahead, u32 count) const {
        return (u32)((peek(ahead) >> 32) * count >> 32);
    }
    __device__ void skip(int draws) { state += (u64)draws * STEP; }
};

// Each lane has its own copy, and they all agree.
struct Reader {
    const u32 *next, *end;
    Random random;
    Random noise_random; // where the batch's negatives begin
    int count, reuse;    // the batch's words, and the windows that each of its negatives serves
    long long tokens;    // words read, before subsampling
};

// Appends the words that subsampling leaves of the next sentence, and returns where they end.
__device__ inline int subsample(const Sampling &sampling, Reader &reader, Batch &batch) {
    const int lane = threadIdx.x;
    int end = reader.count;
    for (;;) {
        const u32 word = lane < reader.end - reader.next ? reader.next[lane] : sampling.word_count;
        const u32 stops = __ballot_sync(ALL_LANES, word >= sampling.word_count);
        const int room = MAX_SENTENCE - (end - reader.count);
        const int taken = min(stops ? __ffs(stops) - 1 : LANES, room);
        const bool stays = lane < taken && (u32)reader.random.peek(lane) <= sampling.keep[word];
        const u32 kept = __ballot_sync(ALL_LANES, stays);
        if (stays) batch.words[end + __popc(kept & ((1u << lane) - 1))] = word;
        end += __popc(kept);
        reader.next += taken;
        reader.tokens += taken;
        reader.random.skip(taken);
        if (taken < LANES && (stops >> taken & 1)) {
            if (reader.next < reader.end) reader.next++;
            return end;
        }
        if (taken == 0) return end;
    }
}

__device__ inline void add_sentence(const Sampling &sampling, Reader &reader, Batch &batch) {
    const int start = reader.count, end = subsample(sampling, reader, batch);
    __syncwarp();
    if (sampling.shuffle && end > start) {
        for (int i = 1; threadIdx.x == 0 && i < end - start; i++) {
            const int other = start + (int)reader.random.peek_below(i - 1, i + 1);
            const u32 word = batch.words[start + i];
            batch.words[start + i] = batch.words[other];
            batch.words[other] = word;
        }
        reader.random.skip(end - start - 1);
    }
    for (int i = start + threadIdx.x; i < end; i += LANES) {
        int reach = sampling.window;
        if (sampling.shrink) reach -= (int)reader.random.peek_below(i - start, reach);
        batch.first[i] = (short)max(i - reach, start);
        batch.last[i] = (short)min(i + reach, end - 1);
    }
    if (sampling.shrink) reader.random.skip(end - start);
    if (end - start > 1) reader.count = end;
    __syncwarp();
}

// Returns false once the run is spent.
__device__ inline bool read_batch(const Sampling &sampling, Reader &reader, Batch &batch) {
    __syncwarp(); // no lane still reads the last batch
    reader.count = 0;
    while (reader.count < BATCH_WORDS && reader.next < reader.end)
        add_sentence(sampling, reader, batch);
    const int reuse = sampling.negative_reuse;
    reader.reuse = reader.count > reuse * REUSE_DISTANCE ? reuse : 1;
    reader.noise_random = reader.random;
    reader.random.skip((NEGATIVE + reader.reuse - 1) / reader.reuse * reader.count);
    return reader.count > 0;
}

// The k-th negative at a position of the batch. One lane may call this alone.
__device__ inline u32 negative_at(const Sampling &sampling, const Reader &reader, int at, int k) {
    const int drawn_at = (at + reader.count - k % reader.reuse * REUSE_DISTANCE) % reader.count;
    const int draw = k / reader.reuse * reader.count + drawn_at;
    const u32 word = reader.noise_random.peek_below(draw, sampling.word_count);
    const u32 *cell = sampling.noise + 2 * (u64)word;
    return (u32)reader.noise_random.peek(draw) < cell[0] ? word : cell[1];
}
