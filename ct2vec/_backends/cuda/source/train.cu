// The kernel. Each warp takes the next run of text until none is left, so the size of the grid is
// the number of windows in flight.

INLINE void count(double *sums, const Score &score) {
    if (threadIdx.x) return;
    atomicAdd(sums, (double)score.log_likelihood);
    atomicAdd(sums + 1, (double)score.predictions);
}

INLINE void train_batch(Warp &w, const Run &run) {
    double *skipgram = &w.job.sums->skipgram_log_likelihood, *cbow = &w.job.sums->cbow_log_likelihood;
    if constexpr (IS_COMPLEMENTARY) {
        generate_actions(w);
        skip_redundant_actions(w);
    }
    if constexpr (HAS_CBOW) count(cbow, cbow_pass<true>(w, run.cbow_rate));
    if constexpr (RULE == FULL_GRADIENT) cbow_pass<false>(w, run.skipgram_rate);
    if constexpr (RULE == MAGNITUDE) { // the context's step has to wait for the reward
        skipgram_pass<false>(w, run.skipgram_rate);
        action_pass(w, run.skipgram_rate);
    }
    if constexpr (HAS_SKIPGRAM) count(skipgram, skipgram_pass<true>(w, run.skipgram_rate));
    if constexpr (RULE == ADVANTAGE) action_pass(w, run.skipgram_rate);
    if constexpr (HAS_SKIPGRAM) decay_pass(w, w.job.skipgram.outputs, run.skipgram_rate);
    if constexpr (HAS_CBOW) decay_pass(w, w.job.cbow.outputs, run.cbow_rate / (WINDOW + 1));
}

extern "C" __global__ void __launch_bounds__(LANES, X_MIN_BLOCKS) train(const __grid_constant__ Job job) {
    Shared &shared = shared_memory<Shared>();
    Scratch &scratch = *(Scratch *)(job.scratch + (u64)blockIdx.x * SCRATCH_BYTES);
#if X_FAR_BASES
    Copy *bases = scratch.bases;
#else
    Copy *bases = held_in(shared, scratch).bases;
#endif
    Warp w = {job, shared, held_in(shared, scratch), bases, scratch.batch, scratch.exchange};
    w.baseline = (float)job.baseline, w.rewards = job.rewards;
    for (;;) {
        if (!threadIdx.x) shared.run = (u32)atomicAdd(&job.sums->runs_taken, 1ull);
        __syncwarp();
        if (shared.run >= job.run_count) break;
        const Run run = job.runs[shared.run];
        w.reader.next = job.ids + run.start;
        w.reader.end = job.ids + run.stop;
        w.reader.random.state = Random{run.seed}.peek(0);
        while (read_batch(job.sampling, w.reader, w.batch)) train_batch(w, run);
    }
    if (threadIdx.x) return;
    atomicAdd(&job.sums->tokens, (double)w.reader.tokens);
    if (w.rewards == job.rewards) return;
    atomicAdd(&job.sums->baselines, (double)w.baseline);
    atomicAdd(&job.sums->rewards, (double)w.rewards);
    atomicAdd(&job.sums->rewarded_warps, 1.0);
}
