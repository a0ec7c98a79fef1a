// 128-bit vectors and carry-less multiplication on both targets. Instructions are written as inline assembly, since the
// compilers' intrinsic headers take longer to parse than a kernel takes to compile. Callers check for the features.

#pragma once
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

typedef uint64_t vector __attribute__((vector_size(16)));
typedef uint32_t quarters __attribute__((vector_size(16)));
// A vector as it lies in Go's memory.
typedef vector stored __attribute__((aligned(1), may_alias));

INLINE vector load(const void *p) { return *(const stored *)p; }
INLINE void store(void *p, vector v) { *(stored *)p = v; }

#if defined(__x86_64__)

#define BINARY(name, instruction)                       \
  INLINE vector name(vector a, vector b) {              \
    __asm__(instruction " %1, %0" : "+x"(a) : "x"(b));  \
    return a;                                           \
  }

BINARY(multiply_low, "pclmulqdq $0x00,")
BINARY(multiply_high, "pclmulqdq $0x11,")
BINARY(shuffle_bytes, "pshufb")

INLINE vector reverse_bytes(vector v) { return shuffle_bytes(v, (vector){0x08090a0b0c0d0e0f, 0x0001020304050607}); }
// Reverses the bytes within each 32-bit lane.
INLINE vector swap_endian32(vector v) { return shuffle_bytes(v, (vector){0x0405060700010203, 0x0c0d0e0f08090a0b}); }

INLINE vector swap_halves(vector v) {
  __asm__("pshufd $0x4e, %1, %0" : "=x"(v) : "x"(v));
  return v;
}

#else

#define WITH_AES ".arch_extension aes\n"

INLINE vector multiply_low(vector a, vector b) {
  __asm__(WITH_AES "pmull %0.1q, %1.1d, %2.1d" : "=w"(a) : "w"(a), "w"(b));
  return a;
}

INLINE vector multiply_high(vector a, vector b) {
  __asm__(WITH_AES "pmull2 %0.1q, %1.2d, %2.2d" : "=w"(a) : "w"(a), "w"(b));
  return a;
}

INLINE vector swap_halves(vector v) {
  __asm__("ext %0.16b, %1.16b, %1.16b, #8" : "=w"(v) : "w"(v));
  return v;
}

INLINE vector reverse_bytes(vector v) {
  __asm__("rev64 %0.16b, %1.16b" : "=w"(v) : "w"(v));
  return swap_halves(v);
}

INLINE vector swap_endian32(vector v) {
  __asm__("rev32 %0.16b, %1.16b" : "=w"(v) : "w"(v));
  return v;
}

#endif
