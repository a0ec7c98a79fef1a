// Bitmaps as arrays of words, lowest bit first. Ranges include their start and exclude their end.
#ifndef FV_BITMAP_H
#define FV_BITMAP_H

#include "system/os.h"

// A word with its lowest n bits set, for n from 1 to 64.
static inline uint64_t low_bits(size_t n) { return ~(uint64_t)0 >> (64 - n); }

static inline bool test_bit(const uint64_t *bits, size_t i) { return bits[i / 64] >> (i % 64) & 1; }

// The first bit in the range that has the given value, or its end.
static inline size_t find_bit(const uint64_t *bits, size_t from, size_t end, bool value) {
  for (; from < end; from = (from | 63) + 1) {
    uint64_t word = (value ? bits[from / 64] : ~bits[from / 64]) >> (from % 64);
    if (word) return fv_min(from + __builtin_ctzll(word), end);
  }
  return end;
}

static inline void fill_bits(uint64_t *bits, size_t from, size_t end, bool value) {
  for (; from < end; from = (from | 63) + 1) {
    uint64_t range = low_bits(fv_min(end - from, 64)) << (from % 64);
    bits[from / 64] = value ? bits[from / 64] | range : bits[from / 64] & ~range;
  }
}

// The built-in would call libgcc on amd64, whose baseline has no such instruction.
static inline size_t count_ones(uint64_t word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

static inline size_t count_bits(const uint64_t *bits, size_t from, size_t end) {
  size_t count = 0;
  for (; from < end; from = (from | 63) + 1)
    count += count_ones(bits[from / 64] >> (from % 64) & low_bits(fv_min(end - from, 64)));
  return count;
}

#endif
