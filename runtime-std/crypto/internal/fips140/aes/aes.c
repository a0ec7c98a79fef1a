// Key expansion, single blocks and counter mode. Round keys are kept as bytes, in the standard's order.

#include "aes.h"

// With the word in every column, shifting the rows changes nothing.
INLINE uint32_t substitute(uint32_t word) {
  return ((quarters)substitute_and_shift((vector)(quarters){word, word, word, word}))[0];
}

INLINE void expand(uint32_t *w, const uint8_t *key, size_t key_words) {
  size_t total = 4 * (key_words + 7);
  uint32_t recent[8], constant = 1;
  UNROLLED for (size_t j = 0; j < key_words; j++) __builtin_memcpy(&recent[j], key + 4 * j, 4), w[j] = recent[j];
  for (size_t i = key_words; i < total; i += key_words) {
    uint32_t word = substitute(recent[key_words - 1]);
    word = (word >> 8 | word << 24) ^ constant;
    constant = constant << 1 ^ (constant >> 7) * 0x11b;
    UNROLLED for (size_t j = 0; j < key_words; j++) {
      if (j == 4 && i + j == total) return;
      if (j == 4 && key_words == 8) word = substitute(word);
      w[i + j] = word = recent[j] ^= word;
    }
  }
}

void fv_aes_expand(stored *keys, stored *inverse_keys, size_t rounds, const uint8_t *key) {
  if (rounds == 10) expand((uint32_t *)keys, key, 4);
  if (rounds == 12) expand((uint32_t *)keys, key, 6);
  if (rounds == 14) expand((uint32_t *)keys, key, 8);
  inverse_keys[0] = keys[rounds];
  for (size_t i = 1; i < rounds; i++) inverse_keys[i] = unmix_columns(keys[rounds - i]);
  inverse_keys[rounds] = keys[0];
}

void fv_aes_encrypt(const stored *keys, size_t rounds, stored *to, const stored *from) {
  *to = encrypt(*from, keys, rounds);
}

void fv_aes_decrypt(const stored *keys, size_t rounds, stored *to, const stored *from) {
  vector v = begin(*from, keys);
  UNROLLED for (size_t round = 1; round < 10; round++) v = inverse_middle(v, key_of(keys, round));
  for (size_t round = 10; round < rounds; round++) v = inverse_middle(v, key_of(keys, round));
  *to = inverse_end(v, keys, rounds);
}

INLINE void count(int n, const stored *keys, size_t rounds, stored *to, const stored *from, uint64_t low, uint64_t high) {
  vector blocks[8];
  if (__builtin_expect(low <= UINT64_MAX - 8, 1)) {
    UNROLLED for (int i = 0; i < n; i++) blocks[i] = reverse_bytes((vector){low, high} + (vector){i, 0});
  } else {
    UNROLLED for (int i = 0; i < n; i++) blocks[i] = reverse_bytes((vector){low + i, high + (low + i < low)});
  }
  encrypt_all(blocks, n, keys, rounds);
  UNROLLED for (int i = 0; i < n; i++) to[i] = from[i] ^ blocks[i];
}

// Adds the key stream of n blocks, from the counter whose halves are given.
#define COUNTER_MODE(n)                                                                                                \
  void fv_aes_counter##n(const stored *keys, size_t rounds, stored *to, const stored *from, uint64_t low, uint64_t high) { \
    count(n, keys, rounds, to, from, low, high);                                                                       \
  }

COUNTER_MODE(1)
COUNTER_MODE(2)
COUNTER_MODE(4)
COUNTER_MODE(8)
