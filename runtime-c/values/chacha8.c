// The block function of ChaCha8Rand (https://c2sp.org/chacha8rand). It makes four blocks at once, one in each lane of
// 16 vectors, which is also the order that the output has.
#include <stdint.h>

typedef uint32_t lanes __attribute__((vector_size(16)));
typedef lanes stored_lanes __attribute__((aligned(8), may_alias));

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

INLINE lanes repeated(uint32_t word) { return (lanes){word, word, word, word}; }

INLINE void mix(lanes *sum, lanes addend, lanes *turned, int bits) {
  *sum += addend;
  lanes both = *turned ^ *sum;
  *turned = both << bits | both >> (32 - bits);
}

INLINE void quarter_round(lanes *a, lanes *b, lanes *c, lanes *d) {
  mix(a, *b, d, 16);
  mix(c, *d, b, 12);
  mix(a, *b, d, 8);
  mix(c, *d, b, 7);
}

void fv_chacha8_blocks(const uint32_t key[8], stored_lanes out[16], uint32_t counter) {
  static const uint32_t expand_32_byte_k[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  lanes x[16];
  UNROLLED for (int i = 0; i < 16; i++) x[i] = repeated(i < 4 ? expand_32_byte_k[i] : i < 12 ? key[i - 4] : 0);
  x[12] = (lanes){0, 1, 2, 3} + counter;
  for (int double_round = 0; double_round < 4; double_round++) {
    UNROLLED for (int i = 0; i < 4; i++) quarter_round(&x[i], &x[4 + i], &x[8 + i], &x[12 + i]);
    UNROLLED for (int i = 0; i < 4; i++)
      quarter_round(&x[i], &x[4 + (i + 1) % 4], &x[8 + (i + 2) % 4], &x[12 + (i + 3) % 4]);
  }
  // Unlike ChaCha's own, it adds back only the key.
  UNROLLED for (int i = 0; i < 16; i++) out[i] = i >= 4 && i < 12 ? x[i] + key[i - 4] : x[i];
}
