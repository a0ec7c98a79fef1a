// A CRC is the message times x^32, modulo a polynomial P. It is linear, so any part of the message can be carried d bits
// onwards by multiplying it with x^d mod P, and added there.
//
// Polynomials are bit-reflected: the lowest bit is the highest power. A carry-less product with a 32-bit constant, read
// in that way, has gained a factor of x^33, which the constants leave out.

#include "unaligned.h"
#include "vector.h"

// IEEE. For a vector's two halves: x^(d+31) and x^(d-33) mod P, where d is the distance in bits.
static const vector by_16_bytes = {0xae689191, 0xccaa009e};
static const vector by_64_bytes = {0x8f352d95, 0x1d9513d7};
static const vector by_256_bytes = {0xce3371cb, 0xe95c1271};

static const vector ieee = {0x1db710641, 0};
static const vector ieee_reciprocal = {0xb4e5b025f7011641, 0}; // x^95 / P

INLINE vector fold(vector v, vector distance) { return multiply_low(v, distance) ^ multiply_high(v, distance); }

// The CRC of 8 bytes, by Barrett's reduction.
INLINE uint32_t reduce(uint64_t word) {
  vector quotient = multiply_low((vector){word, 0}, ieee_reciprocal);
  return (uint32_t)multiply_low(quotient, ieee)[1];
}

// Needs n < 16.
INLINE uint32_t ieee_short(uint32_t crc, const uint8_t *p, size_t n) {
  if (n & 8) crc = reduce(crc ^ LOAD(64, p)), p += 8, n -= 8;
  if (n == 0) return crc;
  uint64_t word = n >= 4 ? LOAD(32, p) | (uint64_t)LOAD(32, p + n - 4) << 8 * (n - 4)
                         : p[0] | (uint64_t)p[n / 2] << 8 * (n / 2) | (uint64_t)p[n - 1] << 8 * (n - 1);
  word ^= crc;
  return reduce(word << (64 - 8 * n)) ^ (uint32_t)(word >> 8 * n);
}

// `sum` stands for all that came before p.
INLINE uint32_t ieee_rest(vector sum, const uint8_t *p, size_t n) {
  for (; n >= 16; p += 16, n -= 16) sum = fold(sum, by_16_bytes) ^ load(p);
  return ieee_short(reduce(reduce(sum[0]) ^ sum[1]), p, n);
}

INLINE vector join(const vector lanes[4]) {
  vector sum = lanes[0];
  UNROLLED for (int i = 1; i < 4; i++) sum = fold(sum, by_16_bytes) ^ lanes[i];
  return sum;
}

uint32_t fv_crc32_ieee(uint32_t crc, const uint8_t *p, size_t n) {
  if (n < 16) return ieee_short(crc, p, n);
  vector first = load(p) ^ (vector){crc, 0};
  if (n < 128) return ieee_rest(first, p + 16, n - 16);
  vector lanes[4] = {first, load(p + 16), load(p + 32), load(p + 48)};
  for (p += 64, n -= 64; n >= 64; p += 64, n -= 64) {
    UNROLLED for (int i = 0; i < 4; i++) lanes[i] = fold(lanes[i], by_64_bytes) ^ load(p + 16 * i);
  }
  return ieee_rest(join(lanes), p, n);
}

#define AVX512 __attribute__((target("avx512f")))
typedef uint64_t wide __attribute__((vector_size(64), aligned(1), may_alias));

INLINE AVX512 wide fold_wide(wide v, vector d) {
  wide low, high, distance = {d[0], d[1], d[0], d[1], d[0], d[1], d[0], d[1]};
  __asm__("vpclmulqdq $0x00, %2, %1, %0" : "=v"(low) : "v"(v), "v"(distance));
  __asm__("vpclmulqdq $0x11, %2, %1, %0" : "=v"(high) : "v"(v), "v"(distance));
  return low ^ high;
}

// Folds a multiple of 64 bytes, at least 256, into 64. It is a function apart so that the upper halves of the registers
// are cleared before any SSE instruction runs.
static AVX512 __attribute__((noinline)) void fold_avx512(vector out[4], uint32_t crc, const wide *p, size_t count) {
  wide lanes[4] = {p[0] ^ (wide){crc}, p[1], p[2], p[3]};
  for (p += 4, count -= 4; count >= 4; p += 4, count -= 4) {
    UNROLLED for (int i = 0; i < 4; i++) lanes[i] = fold_wide(lanes[i], by_256_bytes) ^ p[i];
  }
  wide sum = lanes[0];
  UNROLLED for (int i = 1; i < 4; i++) sum = fold_wide(sum, by_64_bytes) ^ lanes[i];
  for (size_t i = 0; i < count; i++) sum = fold_wide(sum, by_64_bytes) ^ p[i];
  *(wide *)out = sum;
}

// Needs n >= 256.
uint32_t fv_crc32_ieee_avx512(uint32_t crc, const uint8_t *p, size_t n) {
  vector lanes[4];
  fold_avx512(lanes, crc, (const wide *)p, n / 64);
  return ieee_rest(join(lanes), p + n / 64 * 64, n % 64);
}

// Castagnoli has an instruction. It takes three cycles and can start in each, so long inputs go in three stripes.

INLINE uint64_t step(uint64_t crc, uint64_t word) {
  __asm__("crc32q %1, %0" : "+r"(crc) : "r"(word));
  return crc;
}

// `twice` and `once` are x^(d-33) mod P for two stripes and for one.
INLINE uint64_t stripes(uint64_t a, const uint8_t *p, size_t length, uint32_t twice, uint32_t once) {
  uint64_t b = 0, c = 0;
  _Pragma("GCC unroll 8") for (size_t i = 0; i < length; i += 8) {
    a = step(a, LOAD(64, p + i));
    b = step(b, LOAD(64, p + length + i));
    c = step(c, LOAD(64, p + 2 * length + i));
  }
  return step(0, fold((vector){a, b}, (vector){twice, once})[0]) ^ c;
}

uint32_t fv_crc32_castagnoli(uint32_t remainder, const uint8_t *p, size_t n) {
  uint64_t sum = remainder;
  for (; n >= 3 * 1024; p += 3 * 1024, n -= 3 * 1024) sum = stripes(sum, p, 1024, 0xa51b6135, 0x170076fa);
  for (; n >= 3 * 256; p += 3 * 256, n -= 3 * 256) sum = stripes(sum, p, 256, 0xdd7e3b0c, 0xb9e02b86);
  for (; n >= 3 * 64; p += 3 * 64, n -= 3 * 64) sum = stripes(sum, p, 64, 0x0d3b6092, 0x9e4addf8);
  for (; n >= 8; p += 8, n -= 8) sum = step(sum, LOAD(64, p));
  uint32_t crc = (uint32_t)sum;
  if (n & 4) __asm__("crc32l %1, %0" : "+r"(crc) : "r"(LOAD(32, p)));
  if (n & 2) __asm__("crc32w %1, %0" : "+r"(crc) : "r"(LOAD(16, p + (n & 4))));
  if (n & 1) __asm__("crc32b %1, %0" : "+r"(crc) : "q"(p[n - 1]));
  return crc;
}
