// The rounds of AES (FIPS 197), cut so that both targets look alike: `begin`, then `middle` for each round from 1 to
// rounds-1, then `end`. amd64 adds a round's key last, and arm64 adds it first. Decryption is the equivalent inverse
// cipher. No branch or address depends on a secret.

#pragma once
#include "vector.h"

#if defined(__x86_64__)

BINARY(aesenc, "aesenc")
BINARY(aesenclast, "aesenclast")
BINARY(aesdec, "aesdec")
BINARY(aesdeclast, "aesdeclast")

INLINE vector begin(vector v, const stored *keys) { return v ^ keys[0]; }
INLINE vector key_of(const stored *keys, size_t round) { return keys[round]; }
INLINE vector middle(vector v, vector key) { return aesenc(v, key); }
INLINE vector end(vector v, const stored *keys, size_t rounds) { return aesenclast(v, keys[rounds]); }
INLINE vector inverse_middle(vector v, vector key) { return aesdec(v, key); }
INLINE vector inverse_end(vector v, const stored *keys, size_t rounds) { return aesdeclast(v, keys[rounds]); }
INLINE vector substitute_and_shift(vector v) { return aesenclast(v, (vector){0}); }

INLINE vector unmix_columns(vector v) {
  __asm__("aesimc %1, %0" : "=x"(v) : "x"(v));
  return v;
}

#else

// A pair stays in one statement, because processors fuse it only when it is adjacent.
#define KEYED(name, instructions)                        \
  INLINE vector name(vector v, vector key) {             \
    __asm__(WITH_AES instructions : "+w"(v) : "w"(key)); \
    return v;                                            \
  }

KEYED(aese, "aese %0.16b, %1.16b")
KEYED(aesd, "aesd %0.16b, %1.16b")
KEYED(middle, "aese %0.16b, %1.16b\n aesmc %0.16b, %0.16b")
KEYED(inverse_middle, "aesd %0.16b, %1.16b\n aesimc %0.16b, %0.16b")

INLINE vector begin(vector v, const stored *keys __attribute__((unused))) { return v; }
INLINE vector key_of(const stored *keys, size_t round) { return keys[round - 1]; }
INLINE vector end(vector v, const stored *keys, size_t rounds) { return aese(v, keys[rounds - 1]) ^ keys[rounds]; }
INLINE vector inverse_end(vector v, const stored *keys, size_t rounds) { return aesd(v, keys[rounds - 1]) ^ keys[rounds]; }
INLINE vector substitute_and_shift(vector v) { return aese(v, (vector){0}); }

INLINE vector unmix_columns(vector v) {
  __asm__(WITH_AES "aesimc %0.16b, %1.16b" : "=w"(v) : "w"(v));
  return v;
}

#endif

// The functions below work on a constant number of blocks side by side, which hides the latency of a round.

INLINE void round_all(vector *blocks, int count, const stored *keys, size_t round) {
  vector key = key_of(keys, round);
  UNROLLED for (int i = 0; i < count; i++) blocks[i] = middle(blocks[i], key);
}

// Round 9 and the rest, of 10, 12 or 14.
INLINE void finish_all(vector *blocks, int count, const stored *keys, size_t rounds) {
  round_all(blocks, count, keys, 9);
  for (size_t round = 10; round < rounds; round += 2) {
    round_all(blocks, count, keys, round);
    round_all(blocks, count, keys, round + 1);
  }
  UNROLLED for (int i = 0; i < count; i++) blocks[i] = end(blocks[i], keys, rounds);
}

INLINE void encrypt_all(vector *blocks, int count, const stored *keys, size_t rounds) {
  UNROLLED for (int i = 0; i < count; i++) blocks[i] = begin(blocks[i], keys);
  UNROLLED for (size_t round = 1; round < 9; round++) round_all(blocks, count, keys, round);
  finish_all(blocks, count, keys, rounds);
}

INLINE vector encrypt(vector block, const stored *keys, size_t rounds) {
  encrypt_all(&block, 1, keys, rounds);
  return block;
}
