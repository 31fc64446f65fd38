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
#define __launch_bounds__(threads)
#define __syncwarp() host::wait_at(__LINE__)
#define __ballot_sync(mask, vote) host::ballot(mask, vote, __LINE__)
#define __popc __builtin_popcount
#define __ffs __builtin_ffs
// Reading math.h would take longer than compiling the kernel.
#define expf __builtin_expf
#define fabsf __builtin_fabsf
#define fminf __builtin_fminf
#define log1pf __builtin_log1pf

static struct { unsigned x; } threadIdx;

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

template <class T> T atomicAdd(T *place, T change) {
    T old = *place;
    *place += change;
    return old;
}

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
    unsigned votes, last_votes;
    Lane lanes[WARP];
};

static Warp *warp;
static jmp_buf scheduler;
static void **arguments;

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
            together = advance(body, __builtin_parity(turn)); // no loop keeps step with that
            running -= warp->lanes[0].line == DONE;
        }
    free(warps);
    return together ? FINE : LANES_DIVERGED;
}

// A type as one number: P if it is a pointer, then NumPy's kind and size.
template <class T> struct Code {
    static constexpr int value = (T(0.5) ? 'f' : T(-1) < 0 ? 'i' : 'u') << 8 | sizeof(T);
};
template <class T> struct Code<T *> {
    static constexpr int value = 'P' << 16 | Code<T>::value;
};

// As the driver does, it takes the address of each argument. It also checks their types.
template <auto kernel, class... Types>
Status launch(void (*)(Types...), int blocks, int threads, int count, void **values, int *codes) {
    if (blocks < 1 || threads != WARP || count != sizeof...(Types)) return WRONG_ARGUMENTS;
    if (((*codes++ != Code<Types>::value) || ...)) return WRONG_ARGUMENTS;
    arguments = values;
    struct Call { // whose braces fix the order in which the arguments are taken
        Call(Types... each) { kernel(each...); }
    };
    auto body = [] {
        void **next = arguments;
        Call{*(Types *)*next++...};
        wait_at(DONE);
    };
    return run(body, blocks);
}

} // namespace host

template <class T> T &shared_memory() {
    static_assert(sizeof(T) <= host::SHARED, "more than a block gets without asking");
    return *(T *)host::warp->shared;
}

#define EXPORT_LAUNCH(kernel)                                                             \
    extern "C" int launch(int blocks, int threads, int count, void **values, int *codes) { \
        return host::launch<kernel>(kernel, blocks, threads, count, values, codes);        \
    }
