// A warp turns a run of tokens into batches. From the same seed they are the very batches of
// csrc/train/batch.c, so the reference can check all that the card does.

constexpr int BATCH_CAPACITY = BATCH_WORDS + MAX_SENTENCE;
constexpr int REUSE_DISTANCE = 23;

struct Sampling {
    const u32 *keep;  // a word stays if a 32-bit draw is at most this
    const u32 *noise; // the alias table: a threshold and an alias for each word
    const long long *link_starts;
    const u32 *link_words;
    u64 word_count; // any id from here up ends a sentence
};

// The context of position i is first[i]..last[i], without i.
struct Batch {
    u32 words[BATCH_CAPACITY];
    short first[BATCH_CAPACITY], last[BATCH_CAPACITY];
    u32 linked[MAX_SENTENCE]; // the last sentence, while its links are being handed out
};

// SplitMix64. Its state only counts, so each lane can look as far ahead as it needs.
struct Random {
    static constexpr u64 STEP = 0x9E3779B97F4A7C15ull;
    u64 state;

    INLINE u64 peek(int ahead) const {
        u64 bits = state + (u64)(ahead + 1) * STEP;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ull;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBull;
        return bits ^ bits >> 31;
    }
    INLINE u32 peek_below(int ahead, u32 count) const {
        return (u32)((peek(ahead) >> 32) * count >> 32);
    }
    INLINE void skip(int draws) { state += (u64)draws * STEP; }
};

// Each lane has its own copy, and they all agree.
struct Reader {
    const u32 *next, *end;
    Random random;
    Random noise_random; // where the batch's negatives begin
    int count, reuse;    // the batch's words, and the windows that each of its negatives serves
    long long tokens;    // words read, before subsampling
    int linked_count, linked_next;
    long long link_next, link_end;
};

// Appends the words that subsampling leaves of the next sentence, and returns where they end.
INLINE int subsample(const Sampling &sampling, Reader &reader, Batch &batch) {
    const int lane = threadIdx.x;
    int end = reader.count;
    for (;;) {
        const u32 word = lane < reader.end - reader.next ? reader.next[lane] : ~0u;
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

INLINE void add_sentence(const Sampling &sampling, Reader &reader, Batch &batch) {
    const int start = reader.count, end = subsample(sampling, reader, batch);
    __syncwarp();
    if (SHUFFLE && end > start) {
        for (int i = 1; threadIdx.x == 0 && i < end - start; i++) {
            const int other = start + (int)reader.random.peek_below(i - 1, i + 1);
            const u32 word = batch.words[start + i];
            batch.words[start + i] = batch.words[other];
            batch.words[other] = word;
        }
        reader.random.skip(end - start - 1);
    }
    for (int i = start + threadIdx.x; i < end; i += LANES) {
        int reach = WINDOW;
        if (SHRINK) reach -= (int)reader.random.peek_below(i - start, reach);
        if (FIRST_WORD_ONLY && i > start) reach = 0;
        batch.first[i] = (short)max(i - reach, start);
        batch.last[i] = (short)min(i + reach, end - 1);
    }
    if (SHRINK) reader.random.skip(end - start);
    if (end - start > 1) reader.count = end;
    __syncwarp();
    if constexpr (LINKS != NO_LINKS) {
        for (int i = threadIdx.x; i < end - start; i += LANES)
            batch.linked[i] = batch.words[start + i];
        reader.linked_count = end - start;
        reader.linked_next = 0;
        __syncwarp();
    }
}

// Appends the last sentence's next link, as two positions of which only the first is a centre.
// Returns false if it has no more.
INLINE bool add_link(const Sampling &sampling, Reader &reader, Batch &batch) {
    while (reader.link_next == reader.link_end) {
        if (reader.linked_next == reader.linked_count) return false;
        const long long *start = sampling.link_starts + batch.linked[reader.linked_next++];
        reader.link_next = start[0];
        reader.link_end = start[1];
        if (LINKS == SAMPLED_LINKS && start[0] < start[1]) {
            reader.link_next += reader.random.peek_below(0, (u32)(start[1] - start[0]));
            reader.random.skip(1);
            reader.link_end = reader.link_next + 1;
        }
    }
    if (const int at = reader.count; threadIdx.x == 0) {
        batch.words[at] = batch.linked[reader.linked_next - 1];
        batch.words[at + 1] = sampling.link_words[reader.link_next];
        batch.first[at] = (short)at;
        batch.last[at] = batch.first[at + 1] = batch.last[at + 1] = (short)(at + 1);
    }
    reader.link_next++;
    reader.count += 2;
    __syncwarp();
    return true;
}

// Returns false once the run is spent.
INLINE bool read_batch(const Sampling &sampling, Reader &reader, Batch &batch) {
    __syncwarp(); // no lane still reads the last batch
    reader.count = 0;
    while (reader.count < BATCH_WORDS) {
        if (LINKS != NO_LINKS && add_link(sampling, reader, batch)) continue;
        if (reader.next == reader.end) break;
        add_sentence(sampling, reader, batch);
    }
    reader.reuse = reader.count > NEGATIVE_REUSE * REUSE_DISTANCE ? NEGATIVE_REUSE : 1;
    reader.noise_random = reader.random;
    reader.random.skip((NEGATIVE + reader.reuse - 1) / reader.reuse * reader.count);
    return reader.count > 0;
}

// The k-th negative at a position of the batch. One lane may call this alone.
INLINE u32 negative_at(const Sampling &sampling, const Reader &reader, int at, int k) {
    const bool reuses = reader.reuse > 1;
    const int drawn_at = reuses ? at - k % NEGATIVE_REUSE * REUSE_DISTANCE : at;
    const int draw = ((reuses ? k / NEGATIVE_REUSE : k) + (drawn_at < 0)) * reader.count + drawn_at;
    const u32 word = reader.noise_random.peek_below(draw, (u32)sampling.word_count);
    const u32 *cell = sampling.noise + 2 * (u64)word;
    return (u32)reader.noise_random.peek(draw) < cell[0] ? word : cell[1];
}
