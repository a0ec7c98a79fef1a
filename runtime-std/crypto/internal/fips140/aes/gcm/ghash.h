// GHASH (NIST SP 800-38D) by carry-less multiplication. With its bytes reversed, a block is an element of POLYVAL's field
// (RFC 8452, appendix A), where a product is a * b / x^128 and reduces in two more multiplications. Blocks are taken in
// groups: each is multiplied by its own power of the key, and their sum is reduced once.

#include "vector.h"

#define GROUP 8

// x^127 + x^126 + x^121, over x^64. The modulus also has x^128 and 1.
#define MODULUS UINT64_C(0xc200000000000000)

// Entry i has the key to the power i+1, and the sum of its halves for Karatsuba's method.
typedef struct {
  stored whole, halves;
} power;

typedef struct {
  vector low, middle, high;
} product;

INLINE void accumulate(product *sum, vector v, const power *by) {
  sum->middle ^= multiply_low(v ^ swap_halves(v), by->halves);
  sum->low ^= multiply_low(v, by->whole);
  sum->high ^= multiply_high(v, by->whole);
#if defined(__x86_64__)
  // Otherwise the compiler puts off the additions, and the terms overflow the sixteen registers.
  __asm__("" : "+x"(sum->low), "+x"(sum->middle), "+x"(sum->high));
#endif
}

INLINE vector divide_by_x64(vector v) { return swap_halves(v) ^ multiply_low(v, (vector){MODULUS, 0}); }

INLINE vector reduce(product p) { return divide_by_x64(divide_by_x64(p.low) ^ p.middle ^ p.low ^ p.high) ^ p.high; }

INLINE void fill_powers(power *powers, vector key) {
  vector h = reverse_bytes(key);
  uint64_t overflow = -(h[1] >> 63);
  h = (vector){h[0] << 1 ^ (overflow & 1), (h[1] << 1 | h[0] >> 63) ^ (overflow & MODULUS)};
  for (int i = 0; i < GROUP; i++) {
    powers[i].whole = h;
    powers[i].halves = h ^ swap_halves(h);
    product next = {0};
    accumulate(&next, h, &powers[0]);
    h = reduce(next);
  }
}

// The n bytes at p, with zeros after them. Needs n < 16.
INLINE vector load_part(const uint8_t *p, size_t n) {
  uint64_t first = 0, rest = 0;
  if (n & 8) __builtin_memcpy(&first, p, 8);
  for (size_t i = n; i > (n & 8); i--) rest = rest << 8 | p[i - 1];
  return n & 8 ? (vector){first, rest} : (vector){rest, 0};
}

// Hashes n bytes, padded with zeros to whole blocks.
static vector absorb(vector hash, const power *powers, const uint8_t *p, size_t n) {
  while (n > 0) {
    size_t left = n < 16 * GROUP ? (n + 15) / 16 : GROUP;
    product sum = {0};
    for (; left > 0 && n >= 16; p += 16, n -= 16, hash = (vector){0}) {
      accumulate(&sum, reverse_bytes(load(p)) ^ hash, &powers[--left]);
    }
    if (left > 0) accumulate(&sum, reverse_bytes(load_part(p, n)) ^ hash, &powers[0]), n = 0;
    hash = reduce(sum);
  }
  return hash;
}
