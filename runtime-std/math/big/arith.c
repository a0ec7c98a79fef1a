// The loops under math/big's natural numbers, for any number of words.

#include "words.h"

// Covers n words with runs of constant lengths. RUN(length) works at index i.
#define IN_RUNS(RUN)                             \
  size_t i = 0;                                  \
  for (; i + 16 <= n; i += 16) carry = RUN(16);  \
  if (n & 8) carry = RUN(8), i += 8;             \
  if (n & 4) carry = RUN(4), i += 4;             \
  if (n & 2) carry = RUN(2), i += 2;             \
  if (n & 1) carry = RUN(1);                     \
  return carry

#define ADD(length) add_run(length, z + i, x + i, y + i, carry)
#define SUBTRACT(length) subtract_run(length, z + i, x + i, y + i, carry)
#define MULTIPLY(length) multiply_run(length, z + i, y + i, m, carry)
#define ADD_PRODUCT(length) add_product_run(length, z + i, x + i, y + i, m, carry)

uint64_t fv_big_add(uint64_t *z, const uint64_t *x, const uint64_t *y, size_t n, uint64_t carry) { IN_RUNS(ADD); }

uint64_t fv_big_subtract(uint64_t *z, const uint64_t *x, const uint64_t *y, size_t n, uint64_t carry) {
  IN_RUNS(SUBTRACT);
}

uint64_t fv_big_multiply(uint64_t *z, const uint64_t *y, size_t n, uint64_t m, uint64_t carry) { IN_RUNS(MULTIPLY); }

uint64_t fv_big_add_product(uint64_t *z, const uint64_t *x, const uint64_t *y, size_t n, uint64_t m, uint64_t carry) {
  IN_RUNS(ADD_PRODUCT);
}

// The shifts need n > 0 and 0 < s < 64, and give the bits that leave. Each goes in the direction that lets z overlap x
// on the side towards which the number moves.

uint64_t fv_big_shift_left(uint64_t *z, const uint64_t *x, size_t n, uint64_t s) {
  uint64_t out = x[n - 1] >> (64 - s);
  for (; n > 4; n -= 4) {
    vector high = load(x + n - 2) << s | load(x + n - 3) >> (64 - s);
    vector low = load(x + n - 4) << s | load(x + n - 5) >> (64 - s);
    store(z + n - 2, high);
    store(z + n - 4, low);
  }
  for (; n > 1; n--) z[n - 1] = x[n - 1] << s | x[n - 2] >> (64 - s);
  z[0] = x[0] << s;
  return out;
}

uint64_t fv_big_shift_right(uint64_t *z, const uint64_t *x, size_t n, uint64_t s) {
  uint64_t out = x[0] << (64 - s);
  for (; n > 4; n -= 4, z += 4, x += 4) {
    vector low = load(x) >> s | load(x + 1) << (64 - s);
    vector high = load(x + 2) >> s | load(x + 3) << (64 - s);
    store(z, low);
    store(z + 2, high);
  }
  for (; n > 1; n--, z++, x++) z[0] = x[0] >> s | x[1] << (64 - s);
  z[0] = x[0] >> s;
  return out;
}
