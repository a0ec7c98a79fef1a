// Byte vectors for both targets, through the vector extension that gcc and clang share. The includer defines WIDTH:
// 16 for SSE2 and NEON, or 32 for AVX2.

#include <stddef.h>
#include <stdint.h>

#if WIDTH == 32
#define TARGET __attribute__((target("avx2")))
#else
#define TARGET
#endif
#define INLINE static inline __attribute__((always_inline)) TARGET

typedef char vector __attribute__((vector_size(WIDTH), aligned(1), may_alias));
typedef uint8_t counters __attribute__((vector_size(WIDTH)));
typedef uint64_t words __attribute__((vector_size(WIDTH)));

INLINE vector load(const char *p) { return *(const vector *)p; }
INLINE void store(char *p, vector v) { *(vector *)p = v; }
INLINE vector splat(char c) { return (vector){0} + c; }

// All ones in each lane where the two agree.
INLINE vector equal(vector a, vector b) { return (vector)(a == b); }

// Packs the result of a comparison into LANE_BITS bits for each lane, lowest lane first.
#if defined(__aarch64__)
#define LANE_BITS 4
#define ALL_LANES UINT64_MAX
INLINE uint64_t lanes(vector v) {
  typedef uint16_t pairs __attribute__((vector_size(16)));
  typedef uint8_t narrowed __attribute__((vector_size(8)));
  return (uint64_t)__builtin_convertvector((pairs)v >> 4, narrowed);
}
#elif WIDTH == 16
#define LANE_BITS 1
#define ALL_LANES 0xffffu
INLINE uint64_t lanes(vector v) { return (uint32_t)__builtin_ia32_pmovmskb128(v); }
#else
#define LANE_BITS 1
#define ALL_LANES 0xffffffffu
INLINE uint64_t lanes(vector v) { return (uint32_t)__builtin_ia32_pmovmskb256(v); }
#endif

INLINE size_t first_lane(uint64_t mask) { return (size_t)__builtin_ctzll(mask) / LANE_BITS; }
INLINE size_t last_lane(uint64_t mask) { return (size_t)(63 - __builtin_clzll(mask)) / LANE_BITS; }

#if defined(__x86_64__)
// The loops of bytes_loops.h at twice the width, for inputs of at least AVX2_MINIMUM bytes.
#define AVX2_MINIMUM 256
extern int fv_has_avx2;
void *fv_move_avx2(char *to, const char *from, size_t n);
void *fv_fill_avx2(char *to, char c, size_t n);
size_t fv_mismatch_avx2(const char *a, const char *b, size_t n);
int64_t fv_find_avx2(const char *p, size_t n, char c);
int64_t fv_count_avx2(const char *p, size_t n, char c);
int64_t fv_search_avx2(const char *text, size_t starts, const char *pattern, size_t length);
#endif
