// Rows of the matrices. A lane owns some columns of every row, so it never needs another lane's
// writes to them.
//
// program.py joins these files, after the settings as constants. No header is included. A block is
// one warp, and all its lanes make every call unless a comment says otherwise.

typedef unsigned int u32;
typedef unsigned long long u64;

#define INLINE __device__ __forceinline__
#define UNROLL _Pragma("unroll")

constexpr u32 ALL_LANES = 0xFFFFFFFFu;
constexpr int PIECES_IN_A_ROW = (SIZE + WIDTH - 1) / WIDTH;
constexpr int OWN_PIECES = (PIECES_IN_A_ROW + LANES - 1) / LANES;

// The floats that one instruction moves.
struct alignas(4 * WIDTH) Piece {
    float values[WIDTH];
};

// A lane's part of a row, in registers.
struct Row {
    Piece pieces[OWN_PIECES];
};

// A whole row that only this warp uses.
struct Copy {
    Piece pieces[PIECES_IN_A_ROW];
};

#ifdef __CUDACC__ // The tests' stand-in for a card has its own.
template <class T> INLINE T &shared_memory() {
    __shared__ T memory;
    return memory;
}

// It reads past the multiprocessor's own cache, which would hide what the others have learnt.
template <int COUNT> INLINE void load_fresh(const float *from, float (&to)[COUNT]) {
    if constexpr (COUNT == 4)
        asm volatile("ld.relaxed.gpu.global.v4.f32 {%0, %1, %2, %3}, [%4];"
                     : "=f"(to[0]), "=f"(to[1]), "=f"(to[2]), "=f"(to[3])
                     : "l"(from));
    else
        asm volatile("ld.relaxed.gpu.global.f32 %0, [%1];" : "=f"(to[0]) : "l"(from));
}

// Atomic, so that no warp loses another's change to a frequent row.
template <int COUNT> INLINE void add_atomically(float *to, const float (&change)[COUNT]) {
    if constexpr (COUNT == 4)
        asm volatile("red.relaxed.gpu.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(to),
                     "f"(change[0]), "f"(change[1]), "f"(change[2]), "f"(change[3]));
    else
        asm volatile("red.relaxed.gpu.global.add.f32 [%0], %1;" ::"l"(to), "f"(change[0]));
}

INLINE void prefetch(const float *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}
#endif

// Runs a statement for each `piece` of the lane's that the row has, which is the row's `place`-th.
#define EACH_PIECE \
    UNROLL for (int piece = 0; piece < OWN_PIECES; piece++) \
        if (const int place = piece * LANES + threadIdx.x; \
            (piece + 1) * LANES <= PIECES_IN_A_ROW || place < PIECES_IN_A_ROW)

#define EACH_VALUE \
    UNROLL for (int piece = 0; piece < OWN_PIECES; piece++) UNROLL for (int k = 0; k < WIDTH; k++)
#define VALUE(row) (row).pieces[piece].values[k]

INLINE void add_scaled(Row &sum, float factor, const Row &row) {
    EACH_VALUE VALUE(sum) += factor * VALUE(row);
}

INLINE Row scaled(float factor, Row row) {
    EACH_VALUE VALUE(row) *= factor;
    return row;
}

INLINE Row product(Row row, const Row &other) {
    EACH_VALUE VALUE(row) *= VALUE(other);
    return row;
}

INLINE float partial_dot(const Row &row, const Row &other) {
    float sum = 0;
    EACH_VALUE sum += VALUE(row) * VALUE(other);
    return sum;
}

INLINE Row read(const Copy &copy) {
    Row row = {};
    EACH_PIECE row.pieces[piece] = copy.pieces[place];
    return row;
}

INLINE void write(Copy &copy, const Row &row) { EACH_PIECE copy.pieces[place] = row.pieces[piece]; }

INLINE void add_scaled(Copy &copy, float factor, const Row &change) {
    Row row = read(copy);
    add_scaled(row, factor, change);
    write(copy, row);
}

// A matrix that all the warps train.
struct Matrix {
    float *values;
    const float *dampings; // for each row, the part of a change that it takes; see damping.py

    INLINE float *start_of(u32 row) const { return values + (u64)row * STRIDE; }
};

INLINE Row fetch(const float *start) {
    Row row = {};
    EACH_PIECE load_fresh(start + place * WIDTH, row.pieces[piece].values);
    return row;
}

INLINE void add_to(float *start, const Row &change) {
#if X_STORES
    Row now = fetch(start);
    add_scaled(now, 1, change);
    EACH_PIECE __stcg((float4 *)(start + place * WIDTH), *(float4 *)&now.pieces[piece]);
#elif X_NO_WRITES
    if (change.pieces[0].values[0] + partial_dot(change, change) == 12345.f) *start = 0;
#else
    EACH_PIECE add_atomically(start + place * WIDTH, change.pieces[piece].values);
#endif
}

// One lane may call this alone.
INLINE void prefetch_row(const float *start) {
    constexpr int LINE = 32;
    if (X_PREFETCH) UNROLL for (int at = 0; at < SIZE; at += LINE) prefetch(start + at);
}
