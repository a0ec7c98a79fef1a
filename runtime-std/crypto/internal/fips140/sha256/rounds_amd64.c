// The compression function of FIPS 180-4, for processors that lack the SHA instructions. The rounds are scalar, and the
// vector unit extends the message schedule beside them. AVX and BMI2 save the copies that two operands would need.

#include "vector.h"

#define TARGET __attribute__((target("avx2,bmi2")))

#if defined(__clang__)
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

INLINE TARGET uint32_t rotate(uint32_t x, int n) { return x >> n | x << (32 - n); }

// Takes each of two words twice, since shifting such a pair rotates its low half. The results are lanes 0 and 2.
INLINE TARGET quarters sigma1(quarters twice) {
  return (quarters)((vector)twice >> 17 ^ (vector)twice >> 19) ^ twice >> 10;
}

// The four words that follow these sixteen. The last two depend on the first two.
INLINE TARGET quarters extend(quarters a, quarters b, quarters c, quarters d) {
  quarters x = PICK(a, b, 1, 2, 3, 4);
  quarters rest = a + PICK(c, d, 1, 2, 3, 4) + (x >> 7 ^ x << 25 ^ x >> 18 ^ x << 14 ^ x >> 3);
  quarters low = sigma1(PICK(d, d, 2, 2, 3, 3));
  quarters first = rest + PICK(low, low, 0, 2, 0, 2);
  quarters high = sigma1(PICK(first, first, 0, 0, 1, 1));
  return rest + PICK(low, high, 0, 2, 4, 6);
}

// The variables stay where they are, and their roles move on by one in each round.
#define ROLE(n) v[((n) - round) & 7]

INLINE TARGET void one_round(uint32_t v[8], int round, uint32_t input) {
  uint32_t a = ROLE(0), b = ROLE(1), c = ROLE(2), e = ROLE(4), f = ROLE(5), g = ROLE(6);
  uint32_t t = ROLE(7) + input + (((f ^ g) & e) ^ g) + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25));
  ROLE(3) += t;
  ROLE(7) = t + (((a ^ b) & (b ^ c)) ^ b) + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22));
}

INLINE TARGET void sixteen_rounds(uint32_t v[8], quarters w[4], const stored constants[4], int extends) {
  UNROLLED for (int i = 0; i < 4; i++) {
    quarters inputs = w[i] + (quarters)constants[i];
    __asm__("" : "+m"(inputs)); // Reading a word from memory costs less than taking it out of a vector.
    if (extends) w[i] = extend(w[i], w[(i + 1) % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
    UNROLLED for (int j = 0; j < 4; j++) one_round(v, 4 * i + j, inputs[j]);
  }
}

TARGET void fv_sha256_avx2(uint32_t h[8], const stored *p, size_t blocks, const stored constants[16]) {
  for (; blocks > 0; blocks--, p += 4) {
    uint32_t v[8];
    quarters w[4];
    UNROLLED for (int i = 0; i < 8; i++) v[i] = h[i];
    UNROLLED for (int i = 0; i < 4; i++) w[i] = (quarters)swap_endian32(p[i]);
    for (int i = 0; i < 12; i += 4) sixteen_rounds(v, w, constants + i, 1);
    sixteen_rounds(v, w, constants + 12, 0);
    UNROLLED for (int i = 0; i < 8; i++) h[i] += v[i];
  }
}
