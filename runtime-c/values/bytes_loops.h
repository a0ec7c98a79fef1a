// The loops over long runs of bytes, written once for any vector width. None touches memory outside its operands: a
// ragged end is covered by one more vector that overlaps the previous one.

#include "bytes_vector.h"

#define BLOCK (4 * WIDTH)

typedef struct {
  vector a, b, c, d;
} block;

INLINE block load_block(const char *p) {
  return (block){load(p), load(p + WIDTH), load(p + 2 * WIDTH), load(p + 3 * WIDTH)};
}

INLINE void store_block(char *p, block v) {
  store(p, v.a);
  store(p + WIDTH, v.b);
  store(p + 2 * WIDTH, v.c);
  store(p + 3 * WIDTH, v.d);
}

// Needs n > BLOCK. The two ends are read first and written last, so that the loop between them can align its stores
// whichever way the operands overlap.
INLINE void move_long(char *to, const char *from, size_t n) {
  if ((uintptr_t)to - (uintptr_t)from >= n) {
    vector head = load(from);
    block tail = load_block(from + n - BLOCK);
    for (size_t i = WIDTH - (uintptr_t)to % WIDTH; i < n - BLOCK; i += BLOCK) store_block(to + i, load_block(from + i));
    store_block(to + n - BLOCK, tail);
    store(to, head);
  } else {
    block head = load_block(from);
    vector tail = load(from + n - WIDTH);
    for (size_t end = n - (uintptr_t)(to + n) % WIDTH; end > BLOCK; end -= BLOCK) {
      store_block(to + end - BLOCK, load_block(from + end - BLOCK));
    }
    store_block(to, head);
    store(to + n - WIDTH, tail);
  }
}

// Needs n >= BLOCK.
INLINE void fill_long(char *to, char c, size_t n) {
  vector v = splat(c);
  block filled = {v, v, v, v};
  store(to, v);
  for (size_t i = WIDTH - (uintptr_t)to % WIDTH; i < n - BLOCK; i += BLOCK) store_block(to + i, filled);
  store_block(to + n - BLOCK, filled);
}

// The index of the first byte that differs, or n. Needs n >= WIDTH.
INLINE size_t mismatch_long(const char *a, const char *b, size_t n) {
  size_t i = 0;
  for (; i + BLOCK < n; i += BLOCK) {
    block x = load_block(a + i), y = load_block(b + i);
    if (lanes(equal(x.a, y.a) & equal(x.b, y.b) & equal(x.c, y.c) & equal(x.d, y.d)) != ALL_LANES) break;
  }
  for (; i + WIDTH < n; i += WIDTH) {
    uint64_t different = lanes(equal(load(a + i), load(b + i))) ^ ALL_LANES;
    if (different) return i + first_lane(different);
  }
  uint64_t different = lanes(equal(load(a + n - WIDTH), load(b + n - WIDTH))) ^ ALL_LANES;
  return different ? n - WIDTH + first_lane(different) : n;
}

// The index of the first c, or -1. Needs n >= WIDTH.
INLINE int64_t find_long(const char *p, size_t n, char c) {
  vector wanted = splat(c);
  size_t i = 0;
  for (; i + BLOCK < n; i += BLOCK) {
    block x = load_block(p + i);
    if (lanes(equal(x.a, wanted) | equal(x.b, wanted) | equal(x.c, wanted) | equal(x.d, wanted))) break;
  }
  for (; i + WIDTH < n; i += WIDTH) {
    uint64_t found = lanes(equal(load(p + i), wanted));
    if (found) return (int64_t)(i + first_lane(found));
  }
  uint64_t found = lanes(equal(load(p + n - WIDTH), wanted));
  return found ? (int64_t)(n - WIDTH + first_lane(found)) : -1;
}

INLINE uint64_t sum_lanes(counters v) {
  words pairs = ((words)v & 0x00ff00ff00ff00ff) + ((words)v >> 8 & 0x00ff00ff00ff00ff);
  uint64_t sum = 0;
  for (int i = 0; i < WIDTH / 8; i++) sum += pairs[i];
  return sum * 0x0001000100010001 >> 48;
}

// How often c occurs. Needs n >= WIDTH. A match is -1 in its lane, and lanes are summed before they can overflow.
INLINE int64_t count_long(const char *p, size_t n, char c) {
  static const char lane_numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
  vector wanted = splat(c);
  uint64_t total = 0;
  size_t i = 0;
  while (i + BLOCK <= n) {
    counters seen = {0};
    for (unsigned round = 0; round < UINT8_MAX / 4 && i + BLOCK <= n; round++, i += BLOCK) {
      block x = load_block(p + i);
      seen -= (counters)equal(x.a, wanted) + (counters)equal(x.b, wanted);
      seen -= (counters)equal(x.c, wanted) + (counters)equal(x.d, wanted);
    }
    total += sum_lanes(seen);
  }
  counters seen = {0};
  for (; i + WIDTH <= n; i += WIDTH) seen -= (counters)equal(load(p + i), wanted);
  vector uncounted = (vector)(load(lane_numbers) >= splat((char)(WIDTH - (n - i))));
  seen -= (counters)(equal(load(p + n - WIDTH), wanted) & uncounted);
  return (int64_t)(total + sum_lanes(seen));
}

#define DIFFER(type, a, b) (*(const type *)(a) != *(const type *)(b))
typedef uint32_t loose32 __attribute__((aligned(1), may_alias));
typedef uint64_t loose64 __attribute__((aligned(1), may_alias));

// Needs the first, middle and last bytes to be the same.
INLINE int is_match(const char *a, const char *b, size_t n) {
  if (n < 4) return 1;
  if (n < 8) return !DIFFER(loose32, a, b) && !DIFFER(loose32, a + n - 4, b + n - 4);
  for (size_t i = 0; i + 8 < n; i += 8) {
    if (DIFFER(loose64, a + i, b + i)) return 0;
  }
  return !DIFFER(loose64, a + n - 8, b + n - 8);
}

// The first of the candidate lanes, counted from text + base, at which the pattern starts; or -1.
INLINE int64_t confirm(const char *text, size_t base, uint64_t candidates, const char *pattern, size_t length) {
  candidates &= UINT64_MAX / ((1 << LANE_BITS) - 1); // one bit for each lane
  for (; candidates; candidates &= candidates - 1) {
    size_t at = base + first_lane(candidates);
    if (is_match(text + at, pattern, length)) return (int64_t)at;
  }
  return -1;
}

// The lanes at which the pattern's first, middle and last bytes match.
INLINE uint64_t candidates_at(const char *text, const char *pattern, size_t length) {
  vector first = equal(load(text), splat(pattern[0]));
  vector middle = equal(load(text + length / 2), splat(pattern[length / 2]));
  return lanes(first & middle & equal(load(text + length - 1), splat(pattern[length - 1])));
}

// The first of `starts` places at which the pattern starts, or -1. Needs starts >= WIDTH.
INLINE int64_t search_long(const char *text, size_t starts, const char *pattern, size_t length) {
  for (size_t i = 0, final = starts - WIDTH;; i = i + WIDTH < final ? i + WIDTH : final) {
    uint64_t candidates = candidates_at(text + i, pattern, length);
    if (__builtin_expect(candidates != 0, 0)) {
      int64_t at = confirm(text, i, candidates, pattern, length);
      if (at >= 0) return at;
    }
    if (i == final) return -1;
  }
}
