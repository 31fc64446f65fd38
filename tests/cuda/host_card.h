// Lets the CUDA source run on the processor. It is included before that source.
//
// Each lane is a coroutine, which runs until it waits for its warp. The warps take turns at those
// points, so all of a grid's windows are in flight at once. Lanes go in rising and falling order by
// turns, and shared memory starts as NaN, so that a missing barrier is likely to show.
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define __device__
#define __global__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __syncwarp() host::wait_at(__LINE__)
#define __ballot_sync(mask, vote) host::ballot(mask, vote, __LINE__)
#define __shfl_sync(mask, value, lane) host::shuffle(value, lane, __LINE__)
#define __shfl_xor_sync(mask, value, bits) host::shuffle(value, threadIdx.x ^ (bits), __LINE__)
#define __popc __builtin_popcount
#define __ffs __builtin_ffs
// Reading math.h would take longer than compiling the kernel.
#define __expf __builtin_expf
#define __logf __builtin_logf
#define __fdividef(a, b) ((float)(a) / (float)(b))
#define fabsf __builtin_fabsf
#define fminf __builtin_fminf
#define fmaxf __builtin_fmaxf

static struct { unsigned x; } threadIdx, blockIdx;

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

template <class T> T atomicAdd(T *place, T change) {
    T old = *place;
    *place += change;
    return old;
}

template <int COUNT> void load_fresh(const float *from, float (&to)[COUNT]) {
    if ((size_t)from % sizeof to) abort(); // as a card does
    memcpy(to, from, sizeof to);
}

template <int COUNT> void add_atomically(float *to, const float (&change)[COUNT]) {
    for (int k = 0; k < COUNT; k++) to[k] += change[k];
}

static inline void prefetch(const float *) {}

namespace host {

enum { WARP = 32, STACK = 1 << 16, SHARED = 48 << 10, NEW = 0, DONE = -1 };
enum Status { FINE, WRONG_ARGUMENTS, LANES_DIVERGED };

struct Lane {
    jmp_buf place;
    int line; // where it waits, or NEW or DONE
    alignas(16) char stack[STACK];
};

struct Warp {
    alignas(16) char shared[SHARED];
    unsigned votes, last_votes, offers[WARP], last_offers[WARP];
    Lane lanes[WARP];
};

static Warp *warp;
static jmp_buf scheduler;
static const void *argument;

// swapcontext would do, but it makes a system call each time.
__attribute__((noinline)) static void wait_at(int line) {
    Lane &lane = warp->lanes[threadIdx.x];
    lane.line = line;
    if (!_setjmp(lane.place)) _longjmp(scheduler, 1);
}

static unsigned ballot(unsigned mask, bool vote, int line) {
    warp->votes |= (unsigned)vote << threadIdx.x;
    wait_at(line);
    return warp->last_votes & mask;
}

template <class T> T shuffle(T value, int lane, int line) {
    static_assert(sizeof value == sizeof(unsigned));
    memcpy(warp->offers + threadIdx.x, &value, sizeof value);
    wait_at(line);
    memcpy(&value, warp->last_offers + lane, sizeof value);
    return value;
}

__attribute__((noinline)) static void resume(Lane &lane, void (*body)()) {
    static ucontext_t start;
    if (_setjmp(scheduler)) return;
    if (lane.line != NEW) _longjmp(lane.place, 1);
    getcontext(&start);
    start.uc_stack.ss_sp = lane.stack;
    start.uc_stack.ss_size = STACK;
    makecontext(&start, body, 0);
    setcontext(&start);
}

// Takes the current warp to its next barrier, and says whether all its lanes came to the same one.
static bool advance(void (*body)(), bool falling) {
    for (int i = 0; i < WARP; i++) {
        threadIdx.x = falling ? WARP - 1 - i : i;
        resume(warp->lanes[threadIdx.x], body);
    }
    warp->last_votes = warp->votes;
    warp->votes = 0;
    memcpy(warp->last_offers, warp->offers, sizeof warp->offers);
    for (Lane &lane : warp->lanes)
        if (lane.line != warp->lanes[0].line) return false;
    return true;
}

static Status run(void (*body)(), int blocks) {
    Warp *warps = (Warp *)calloc(blocks, sizeof(Warp));
    for (int i = 0; i < blocks; i++) memset(warps[i].shared, 0xFF, SHARED);
    bool together = true;
    for (unsigned running = blocks, turn = 1; together && running; turn++)
        for (warp = warps; together && warp < warps + blocks; warp++) {
            if (warp->lanes[0].line == DONE) continue;
            blockIdx.x = warp - warps;
            together = advance(body, __builtin_parity(turn)); // no loop keeps step with that
            running -= warp->lanes[0].line == DONE;
        }
    free(warps);
    return together ? FINE : LANES_DIVERGED;
}

template <auto kernel, class Struct>
Status launch(void (*)(Struct), int blocks, int threads, const void *value, int size) {
    if (blocks < 1 || threads != WARP || size != sizeof(Struct)) return WRONG_ARGUMENTS;
    argument = value;
    auto body = [] {
        kernel(*(const Struct *)argument);
        wait_at(DONE);
    };
    return run(body, blocks);
}

} // namespace host

template <class T> T &shared_memory() {
    static_assert(sizeof(T) <= host::SHARED, "more than a block gets without asking");
    return *(T *)host::warp->shared;
}

#define EXPORT_LAUNCH(kernel)                                                     \
    extern "C" int launch(int blocks, int threads, const void *value, int size) { \
        return host::launch<kernel>(kernel, blocks, threads, value, size);        \
    }
