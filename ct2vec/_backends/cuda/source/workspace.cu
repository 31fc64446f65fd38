// What a launch is given, and what each warp keeps to itself.

constexpr int NOISE_TARGETS = NEGATIVE ? 1 + NEGATIVE : 0;
constexpr int MOST_TARGETS = (TREE_GAIN != 0) * MAX_DEPTH + NOISE_TARGETS;
[[maybe_unused]] constexpr bool HAS_ONE_TILE = MOST_TARGETS <= TILE;
constexpr bool IS_COMPLEMENTARY = RULE == ADVANTAGE || RULE == MAGNITUDE;
// Four lanes finish the sum of each target of a tile.
constexpr int TEAM = 4, TEAMS = LANES / TEAM;

struct Model {
    Matrix inputs, nodes, outputs, positions;
    // A word's input is the mean of word_rows[word_starts[word]] up to that of the next word.
    // A row's repeats follow it. Both are null if it is the one row of the word's number.
    const long long *word_starts;
    const u32 *word_rows;
};

struct Run {
    long long start, stop;
    u64 seed;
    float skipgram_rate, cbow_rate;
};

// The results of a launch. Those of the rewards are summed over the warps that had any.
struct Sums {
    double tokens, skipgram_log_likelihood, skipgram_predictions;
    double cbow_log_likelihood, cbow_predictions;
    double baselines, rewards, rewarded_warps;
    u64 runs_taken;
};

// model.py lists these fields in the same order. Each is eight bytes long.
struct Job {
    Model skipgram, cbow;
    Sampling sampling;
    const int *children; // two for each node of the tree: a node, or ~word
    const long long *path_starts;
    const u32 *path_steps;
    const float *word_gains; // for each word, a factor on the rate of its input vector
    const float *decays;     // for each word, what a use takes off its rows at a rate of 1
    char *scratch;
    const u32 *ids;
    const Run *runs;
    u64 run_count;
    Sums *sums;
    double baseline;
    long long rewards;
};

// The rows that a warp keeps while its window slides.
struct Held {
    Copy inputs[SLOTS];
#if !X_FAR_BASES
    Copy bases[SLOTS];
#endif
    Copy spares[SPARES]; // CBOW's position weights, or skip-gram's pending changes
};

// What complementary learning knows of each position of a batch.
struct Exchange {
    u32 actions[BATCH_CAPACITY];
    float weights[BATCH_CAPACITY];
    float context_log_probabilities[BATCH_CAPACITY], centre_log_probabilities[BATCH_CAPACITY];
};

template <bool IS_THERE> struct MaybeHeld {
    Held held;
};
template <> struct MaybeHeld<false> {};

// A warp's part of the card's main memory.
struct Scratch : MaybeHeld<!HELD_IS_SHARED> {
    Copy bases[SLOTS]; // each input vector as it came
    Batch batch;
    Exchange exchange;
};
static_assert(sizeof(Scratch) <= SCRATCH_BYTES);

struct Shared : MaybeHeld<HELD_IS_SHARED> {
    alignas(16) float partial_dots[TILE][LANES + 16]; // padded, so that teams read other banks
    alignas(16) float slopes[TEAMS], log_probabilities[TEAMS];
    u32 targets[2][MOST_TARGETS];
    float gains[SLOTS];
    short reaching[SLOTS];
    u32 run;
};

template <class Near, class Far> INLINE Held &held_in(Near &shared, Far &scratch) {
    if constexpr (HELD_IS_SHARED) return shared.held;
    else return scratch.held;
}

// Each lane has its own copy, and they all agree.
struct Warp {
    const Job &job;
    Shared &shared;
    Held &held;
    Copy *bases;
    Batch &batch;
    Exchange &exchange;
    Reader reader;
    float baseline; // the running mean of the reward
    long long rewards;

    INLINE float weight(int at) const { return IS_COMPLEMENTARY ? exchange.weights[at] : 1; }
    INLINE int context_size(int at) const { return batch.last[at] - batch.first[at]; }
};

// What a pass adds to a model's loss.
struct Score {
    float log_likelihood;
    int predictions;
};
