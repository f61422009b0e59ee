/* The stream of docs/stream.md, vectorised by hand: the bar for Numba's kernel.
 *
 * It uses the widest of AVX-512, AVX2 and NEON that the processor has.
 * It is a kernel for code/fast_stream.py, loaded with ctypes, so both get the same states.
 */
#include <stdint.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define WIDTH 8
#define VECTORS 4
typedef __m512i vector;
#define load _mm512_loadu_si512
#define store _mm512_storeu_si512
#define every_lane _mm512_set1_epi64
#define add _mm512_add_epi64
#define xor _mm512_xor_si512
#define left _mm512_slli_epi64
#define right _mm512_srli_epi64

static inline vector rotate_24(vector v) { return _mm512_rol_epi64(v, 24); }

static inline vector radius_squared(vector t) {
    vector x = right(t, 33), y = _mm512_and_si512(t, every_lane(0x7FFFFFFF));
    return add(_mm512_mul_epu32(x, x), _mm512_mul_epu32(y, y));
}

#elif defined(__AVX2__)
#include <immintrin.h>
#define WIDTH 4
#define VECTORS 3 /* independent vectors in flight, with their states in registers */
typedef __m256i vector;
#define load(words) _mm256_loadu_si256((const vector *)(words))
#define store(words, v) _mm256_storeu_si256((vector *)(words), v)
#define every_lane _mm256_set1_epi64x
#define add _mm256_add_epi64
#define xor _mm256_xor_si256
#define left _mm256_slli_epi64
#define right _mm256_srli_epi64

static inline vector rotate_24(vector v) { /* whole bytes, so one shuffle does it */
    const int64_t low = 0x0403020100070605, high = 0x0c0b0a09080f0e0d;
    return _mm256_shuffle_epi8(v, _mm256_set_epi64x(high, low, high, low));
}

static inline vector radius_squared(vector t) {
    vector x = right(t, 33), y = _mm256_and_si256(t, every_lane(0x7FFFFFFF));
    return add(_mm256_mul_epu32(x, x), _mm256_mul_epu32(y, y));
}

#elif defined(__aarch64__)
#include <arm_neon.h>
#define WIDTH 2
#define VECTORS 4
typedef uint64x2_t vector;
#define load vld1q_u64
#define store vst1q_u64
#define every_lane vdupq_n_u64
#define add vaddq_u64
#define xor veorq_u64
#define left vshlq_n_u64
#define right vshrq_n_u64

static inline vector rotate_24(vector v) { return vsriq_n_u64(left(v, 24), v, 40); }

static inline vector radius_squared(vector t) {
    uint32x2_t x = vshr_n_u32(vshrn_n_u64(t, 32), 1);
    uint32x2_t y = vand_u32(vmovn_u64(t), vdup_n_u32(0x7FFFFFFF));
    return vmlal_u32(vmull_u32(x, x), y, y);
}

#else
#error "this processor has neither AVX2 nor 64-bit NEON"
#endif

#define LANES (WIDTH * VECTORS)

/* The hits of up to LANES blocks. Spare lanes run too, and are not counted. */
static int64_t group_hits(const uint64_t (*states)[3], int64_t blocks, int64_t darts) {
    uint64_t words[3][LANES] = {{0}}, missed[LANES];
    for (int lane = 0; lane < blocks; lane++)
        for (int word = 0; word < 3; word++) words[word][lane] = states[lane][word];

    vector a[VECTORS], b[VECTORS], c[VECTORS], misses[VECTORS], counter = every_lane(0);
    for (int v = 0; v < VECTORS; v++) {
        a[v] = load(words[0] + v * WIDTH);
        b[v] = load(words[1] + v * WIDTH);
        c[v] = load(words[2] + v * WIDTH);
        misses[v] = every_lane(0);
    }
#pragma GCC unroll 4
    for (int64_t dart = 0; dart < darts; dart++) {
        counter = add(counter, every_lane(1));
        for (int v = 0; v < VECTORS; v++) {
            vector t = add(add(a[v], counter), b[v]);
            a[v] = xor(b[v], right(b[v], 11));
            b[v] = add(c[v], left(c[v], 3));
            c[v] = add(rotate_24(c[v]), t);
            misses[v] = add(misses[v], right(radius_squared(t), 62));
        }
    }

    int64_t hits = 0;
    for (int v = 0; v < VECTORS; v++) store(missed + v * WIDTH, misses[v]);
    for (int lane = 0; lane < blocks; lane++) hits += darts - (int64_t)missed[lane];
    return hits;
}

int64_t simd_kernel(const uint64_t (*states)[3], int64_t blocks, int64_t darts) {
    int64_t hits = 0;
    for (int64_t first = 0; first < blocks; first += LANES)
        hits += group_hits(states + first, blocks - first < LANES ? blocks - first : LANES, darts);
    return hits;
}
