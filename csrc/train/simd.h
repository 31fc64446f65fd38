/* The few vector operations that the kernel is written in, once per instruction set.
   The including file defines one of CT_AVX512, CT_AVX2 and CT_NEON, or none for plain C. */
#ifndef CT_SIMD_H
#define CT_SIMD_H

#if defined(_MSC_VER) && !defined(__clang__)
#define INLINE static __forceinline
#define NOINLINE static __declspec(noinline)
#define UNROLL
#define UNROLL_BY(times)
#if defined(_M_X64)
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define prefetch(address) __prefetch(address)
#endif
#else
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))
#define PRAGMA(words) _Pragma(#words)
#if defined(__clang__)
#define UNROLL _Pragma("unroll")
#define UNROLL_BY(times) PRAGMA(unroll times)
#else
#define UNROLL _Pragma("GCC unroll 16")
#define UNROLL_BY(times) PRAGMA(GCC unroll times)
#endif
#define prefetch(address) __builtin_prefetch(address)
#endif

/* v_fma(a, b, c) is a * b + c.
   v_if_negative(z, a, b) is a where z < 0, else b.
   v_scale(a, n) is a * 2^n, for small whole n.
   v_sum4(out, a, b, c, d) stores the sums of the four vectors' lanes.
   v_load_few and v_store_few touch only the first `count` floats, from 1 to LANES - 1. The other
   lanes load as zero. */

#if defined(CT_AVX512) || defined(CT_AVX2)
INLINE float sum_of_four(__m128 a) {
    a = _mm_add_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_add_ss(a, _mm_movehdup_ps(a)));
}
INLINE __m128 fold_256(__m256 a) {
    return _mm_add_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
}
#endif

#if defined(CT_AVX512)

enum { LANES = 16, REGISTERS = 32 };
typedef __m512 vec;
#define X86(operation) _mm512_##operation##_ps
INLINE __m128 fold(vec a) {
    __m256 high = _mm256_castpd_ps(_mm512_extractf64x4_pd(_mm512_castps_pd(a), 1));
    return fold_256(_mm256_add_ps(_mm512_castps512_ps256(a), high));
}
INLINE vec v_abs(vec a) { return _mm512_abs_ps(a); }
INLINE vec v_round(vec a) { return _mm512_roundscale_ps(a, _MM_FROUND_NO_EXC); }
INLINE vec v_scale(vec a, vec n) { return _mm512_scalef_ps(a, n); }
INLINE vec v_if_negative(vec z, vec a, vec b) {
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(z, _mm512_setzero_ps(), _CMP_LT_OQ), b, a);
}
/* The lanes that a mask leaves out still reach into the next cache line, which nothing has fetched.
   So what 100, 200 and 300 dimensions leave goes without one. */
INLINE vec v_load_few(const float *from, int count) {
    if (count == 8) return _mm512_zextps256_ps512(_mm256_loadu_ps(from));
    if (count == 4) return _mm512_zextps128_ps512(_mm_loadu_ps(from));
    if (count == 12)
        return _mm512_insertf32x4(_mm512_zextps256_ps512(_mm256_loadu_ps(from)),
                                  _mm_loadu_ps(from + 8), 2);
    return _mm512_maskz_loadu_ps((__mmask16)((1 << count) - 1), from);
}
INLINE void v_store_few(float *to, vec a, int count) {
    if (count == 8) _mm256_storeu_ps(to, _mm512_castps512_ps256(a));
    else if (count == 4) _mm_storeu_ps(to, _mm512_castps512_ps128(a));
    else if (count == 12) {
        _mm256_storeu_ps(to, _mm512_castps512_ps256(a));
        _mm_storeu_ps(to + 8, _mm512_extractf32x4_ps(a, 2));
    } else
        _mm512_mask_storeu_ps(to, (__mmask16)((1 << count) - 1), a);
}

#elif defined(CT_AVX2)

enum { LANES = 8, REGISTERS = 16 };
typedef __m256 vec;
#define X86(operation) _mm256_##operation##_ps
INLINE __m128 fold(vec a) { return fold_256(a); }
INLINE vec v_abs(vec a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a); }
INLINE vec v_round(vec a) { return _mm256_round_ps(a, _MM_FROUND_NO_EXC); }
INLINE vec v_scale(vec a, vec n) {
    __m256i exponent = _mm256_slli_epi32(_mm256_cvtps_epi32(n), 23);
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(a), exponent));
}
INLINE vec v_if_negative(vec z, vec a, vec b) { return _mm256_blendv_ps(b, a, z); }
/* Half a vector is what 100 and 300 dimensions leave, so that has the short way. */
INLINE vec v_load_few(const float *from, int count) {
    static const int32_t edge[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    if (count == 4) return _mm256_zextps128_ps256(_mm_loadu_ps(from));
    return _mm256_maskload_ps(from, _mm256_loadu_si256((const __m256i *)(edge + 8 - count)));
}
/* In pieces, since a masked store takes AMD's processors a dozen cycles. */
INLINE void v_store_few(float *to, vec a, int count) {
    __m128 rest = _mm256_castps256_ps128(a);
    if (count & 4) {
        _mm_storeu_ps(to, rest);
        if (count == 4) return;
        rest = _mm256_extractf128_ps(a, 1), to += 4;
    }
    if (count & 2) {
        _mm_storel_pi((__m64 *)to, rest);
        rest = _mm_movehl_ps(rest, rest), to += 2;
    }
    if (count & 1) _mm_store_ss(to, rest);
}

#endif

#if defined(X86)

INLINE vec v_load(const float *from) { return X86(loadu)(from); }
INLINE void v_store(float *to, vec a) { X86(storeu)(to, a); }
INLINE vec v_all(float value) { return X86(set1)(value); }
INLINE vec v_add(vec a, vec b) { return X86(add)(a, b); }
INLINE vec v_sub(vec a, vec b) { return X86(sub)(a, b); }
INLINE vec v_mul(vec a, vec b) { return X86(mul)(a, b); }
INLINE vec v_div(vec a, vec b) { return X86(div)(a, b); }
INLINE vec v_min(vec a, vec b) { return X86(min)(a, b); }
INLINE vec v_fma(vec a, vec b, vec c) { return X86(fmadd)(a, b, c); }
INLINE float v_sum(vec a) { return sum_of_four(fold(a)); }
INLINE void v_sum4(float *out, vec a, vec b, vec c, vec d) {
    vec ab = v_add(X86(unpacklo)(a, b), X86(unpackhi)(a, b));
    vec cd = v_add(X86(unpacklo)(c, d), X86(unpackhi)(c, d));
    _mm_storeu_ps(out, fold(v_add(X86(shuffle)(ab, cd, 0x44), X86(shuffle)(ab, cd, 0xEE))));
}

#elif defined(CT_NEON)

enum { LANES = 4, REGISTERS = 32 };
typedef float32x4_t vec;
INLINE vec v_load(const float *from) { return vld1q_f32(from); }
INLINE void v_store(float *to, vec a) { vst1q_f32(to, a); }
INLINE vec v_load_few(const float *from, int count) {
    vec a = vld1q_lane_f32(from, vdupq_n_f32(0), 0);
    if (count > 1) a = vld1q_lane_f32(from + 1, a, 1);
    return count > 2 ? vld1q_lane_f32(from + 2, a, 2) : a;
}
INLINE void v_store_few(float *to, vec a, int count) {
    vst1q_lane_f32(to, a, 0);
    if (count > 1) vst1q_lane_f32(to + 1, a, 1);
    if (count > 2) vst1q_lane_f32(to + 2, a, 2);
}
INLINE vec v_all(float value) { return vdupq_n_f32(value); }
INLINE vec v_add(vec a, vec b) { return vaddq_f32(a, b); }
INLINE vec v_sub(vec a, vec b) { return vsubq_f32(a, b); }
INLINE vec v_mul(vec a, vec b) { return vmulq_f32(a, b); }
INLINE vec v_div(vec a, vec b) { return vdivq_f32(a, b); }
INLINE vec v_min(vec a, vec b) { return vminq_f32(a, b); }
INLINE vec v_fma(vec a, vec b, vec c) { return vfmaq_f32(c, a, b); }
INLINE vec v_abs(vec a) { return vabsq_f32(a); }
INLINE vec v_round(vec a) { return vrndnq_f32(a); }
INLINE vec v_scale(vec a, vec n) {
    int32x4_t exponent = vshlq_n_s32(vcvtq_s32_f32(n), 23);
    return vreinterpretq_f32_s32(vaddq_s32(vreinterpretq_s32_f32(a), exponent));
}
INLINE vec v_if_negative(vec z, vec a, vec b) { return vbslq_f32(vcltzq_f32(z), a, b); }
INLINE float v_sum(vec a) { return vaddvq_f32(a); }
INLINE void v_sum4(float *out, vec a, vec b, vec c, vec d) {
    vst1q_f32(out, vpaddq_f32(vpaddq_f32(a, b), vpaddq_f32(c, d)));
}

#else

enum { LANES = 4, REGISTERS = 16 };
typedef struct {
    float lane[LANES];
} vec;
#define EACH_LANE(value) \
    vec result; \
    for (int i = 0; i < LANES; i++) result.lane[i] = (value); \
    return result
INLINE float power_of_two(float n) {
    union {
        uint32_t bits;
        float value;
    } power = {(uint32_t)((int32_t)n + 127) << 23};
    return power.value;
}
INLINE vec v_load(const float *from) { EACH_LANE(from[i]); }
INLINE void v_store(float *to, vec a) { memcpy(to, &a, sizeof a); }
INLINE vec v_load_few(const float *from, int count) {
    return (vec){{from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0}};
}
INLINE void v_store_few(float *to, vec a, int count) {
    to[0] = a.lane[0];
    if (count > 1) to[1] = a.lane[1];
    if (count > 2) to[2] = a.lane[2];
}
INLINE vec v_all(float value) { EACH_LANE(value); }
INLINE vec v_add(vec a, vec b) { EACH_LANE(a.lane[i] + b.lane[i]); }
INLINE vec v_sub(vec a, vec b) { EACH_LANE(a.lane[i] - b.lane[i]); }
INLINE vec v_mul(vec a, vec b) { EACH_LANE(a.lane[i] * b.lane[i]); }
INLINE vec v_div(vec a, vec b) { EACH_LANE(a.lane[i] / b.lane[i]); }
INLINE vec v_min(vec a, vec b) { EACH_LANE(a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]); }
INLINE vec v_fma(vec a, vec b, vec c) { EACH_LANE(a.lane[i] * b.lane[i] + c.lane[i]); }
INLINE vec v_abs(vec a) { EACH_LANE(fabsf(a.lane[i])); }
/* Only ever given values of at most zero. */
INLINE vec v_round(vec a) { EACH_LANE((float)(int32_t)(a.lane[i] - 0.5f)); }
INLINE vec v_scale(vec a, vec n) { EACH_LANE(a.lane[i] * power_of_two(n.lane[i])); }
INLINE vec v_if_negative(vec z, vec a, vec b) { EACH_LANE(z.lane[i] < 0 ? a.lane[i] : b.lane[i]); }
INLINE float v_sum(vec a) { return (a.lane[0] + a.lane[2]) + (a.lane[1] + a.lane[3]); }
INLINE void v_sum4(float *out, vec a, vec b, vec c, vec d) {
    out[0] = v_sum(a), out[1] = v_sum(b), out[2] = v_sum(c), out[3] = v_sum(d);
}

#endif

/* The first `count` floats, from 1 to LANES. A row's end may be that of the user's array. */
INLINE vec v_load_first(const float *from, int count) {
    return count == LANES ? v_load(from) : v_load_few(from, count);
}
INLINE void v_store_first(float *to, vec a, int count) {
    if (count == LANES) v_store(to, a);
    else v_store_few(to, a, count);
}

/* Neither changes its argument. They stop the compiler from keeping a register for each offset
   from a pointer, and from loading a vector again for each use. */
INLINE float *opaque(float *pointer) {
#if defined(__GNUC__)
    __asm__("" : "+r"(pointer));
#endif
    return pointer;
}
INLINE vec v_held(vec a) {
#if defined(__GNUC__) && defined(X86)
    __asm__("" : "+v"(a));
#endif
    return a;
}

/* Runs `statement` with `name` as a compile-time constant equal to `value`, which is 1..limit,
   and limit is at most 16. Loops bounded by it unroll, and their arrays become registers. */
#define CONSTANT_CASE(name, number, limit, statement) \
    case number: \
        if (number <= (limit)) { \
            enum { name = number }; \
            statement; \
        } \
        break;
#define CONSTANT_CASES(name, a, b, c, d, limit, statement) \
    CONSTANT_CASE(name, a, limit, statement) \
    CONSTANT_CASE(name, b, limit, statement) \
    CONSTANT_CASE(name, c, limit, statement) \
    CONSTANT_CASE(name, d, limit, statement)
#define AS_CONSTANT(name, value, limit, statement) \
    switch (value) { \
        CONSTANT_CASES(name, 1, 2, 3, 4, limit, statement) \
        CONSTANT_CASES(name, 5, 6, 7, 8, limit, statement) \
        CONSTANT_CASES(name, 9, 10, 11, 12, limit, statement) \
        CONSTANT_CASES(name, 13, 14, 15, 16, limit, statement) \
    }

INLINE int smaller(int a, int b) { return a < b ? a : b; }

INLINE int larger(int a, int b) { return a > b ? a : b; }

INLINE float clip(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

#endif
