// Copying, filling, comparing and searching bytes, for compiled code, package runtime and the C compiler's own calls.
//
// Most operands are short, so each function handles those first, without a loop: two accesses that may overlap cover
// every length from one access to two. When an address and a length are multiples of 8, so is the offset of every
// store, and another thread never sees half of a pointer.

#define WIDTH 16
#include "bytes_loops.h"

#if defined(__x86_64__)
#define PREFER_AVX2(n, call) \
  if ((n) >= AVX2_MINIMUM && fv_has_avx2) return call
#else
#define PREFER_AVX2(n, call)
#endif

#define SMALLEST_PAGE 4096

typedef uint32_t unaligned32 __attribute__((aligned(1), may_alias));
typedef uint64_t unaligned64 __attribute__((aligned(1), may_alias));

INLINE uint32_t load32(const char *p) { return *(const unaligned32 *)p; }
INLINE uint64_t load64(const char *p) { return *(const unaligned64 *)p; }
INLINE void store32(char *p, uint32_t v) { *(unaligned32 *)p = v; }
INLINE void store64(char *p, uint64_t v) { *(unaligned64 *)p = v; }

void *fv_memmove(void *destination, const void *source, size_t n) {
  char *to = destination;
  const char *from = source;
  if (n <= 16) {
    if (n >= 8) {
      uint64_t head = load64(from), tail = load64(from + n - 8);
      store64(to, head);
      store64(to + n - 8, tail);
    } else if (n >= 4) {
      uint32_t head = load32(from), tail = load32(from + n - 4);
      store32(to, head);
      store32(to + n - 4, tail);
    } else if (n > 0) {
      char head = from[0], middle = from[n / 2], tail = from[n - 1];
      to[0] = head;
      to[n / 2] = middle;
      to[n - 1] = tail;
    }
  } else if (n <= 32) {
    vector head = load(from), tail = load(from + n - 16);
    store(to, head);
    store(to + n - 16, tail);
  } else if (n <= 64) {
    block v = {load(from), load(from + 16), load(from + n - 32), load(from + n - 16)};
    store(to, v.a);
    store(to + 16, v.b);
    store(to + n - 32, v.c);
    store(to + n - 16, v.d);
  } else if (n <= 128) {
    block head = load_block(from), tail = load_block(from + n - 64);
    store_block(to, head);
    store_block(to + n - 64, tail);
  } else {
    PREFER_AVX2(n, fv_move_avx2(to, from, n));
    move_long(to, from, n);
  }
  return to;
}

void *fv_memset(void *destination, int value, size_t n) {
  char *to = destination;
  char c = (char)value;
  if (n <= 16) {
    uint64_t word = (uint8_t)c * UINT64_C(0x0101010101010101);
    if (n >= 8) {
      store64(to, word);
      store64(to + n - 8, word);
    } else if (n >= 4) {
      store32(to, (uint32_t)word);
      store32(to + n - 4, (uint32_t)word);
    } else if (n > 0) {
      to[0] = to[n / 2] = to[n - 1] = c;
    }
  } else if (n <= 64) {
    vector v = splat(c);
    store(to, v);
    store(to + n - 16, v);
    if (n > 32) {
      store(to + 16, v);
      store(to + n - 32, v);
    }
  } else {
    PREFER_AVX2(n, fv_fill_avx2(to, c, n));
    fill_long(to, c, n);
  }
  return to;
}

// Needs n >= WIDTH.
INLINE size_t mismatch(const char *a, const char *b, size_t n) {
  PREFER_AVX2(n, fv_mismatch_avx2(a, b, n));
  return mismatch_long(a, b, n);
}

// Out of line, so that the short cases of the two callers save no registers.
static __attribute__((noinline)) int64_t equal_long(const char *a, const char *b, size_t n) {
  return a == b || mismatch(a, b, n) == n;
}

static __attribute__((noinline)) int64_t compare_long(const char *a, const char *b, size_t n, int64_t tie) {
  size_t at = a == b ? n : mismatch(a, b, n);
  if (at == n) return tie;
  return (uint8_t)a[at] < (uint8_t)b[at] ? -1 : 1;
}

// The lengths of words are hard to predict. To read beyond them is cheaper than to branch, and safe within their page.
INLINE int is_near_page_end(const char *p) { return (uintptr_t)p % SMALLEST_PAGE > SMALLEST_PAGE - WIDTH; }

INLINE uint64_t first_lanes(size_t n) { return (UINT64_C(1) << n * LANE_BITS) - 1; }

int64_t fv_memequal(const char *a, const char *b, size_t n) {
  if (__builtin_expect(n - 1 < 15 && !is_near_page_end(a) && !is_near_page_end(b), 1))
    return (~lanes(equal(load(a), load(b))) & first_lanes(n)) == 0;
  if (n > 32) return equal_long(a, b, n);
  if (n >= 16) return lanes(equal(load(a), load(b)) & equal(load(a + n - 16), load(b + n - 16))) == ALL_LANES;
  if (n >= 8) return ((load64(a) ^ load64(b)) | (load64(a + n - 8) ^ load64(b + n - 8))) == 0;
  if (n >= 4) return ((load32(a) ^ load32(b)) | (load32(a + n - 4) ^ load32(b + n - 4))) == 0;
  return n == 0 || ((a[0] ^ b[0]) | (a[n / 2] ^ b[n / 2]) | (a[n - 1] ^ b[n - 1])) == 0;
}

INLINE int64_t order(uint64_t x, uint64_t y) { return (int64_t)(x > y) - (int64_t)(x < y); }

static __attribute__((noinline)) int64_t compare_singly(const char *a, const char *b, size_t n, int64_t tie) {
  for (size_t i = 0; i < n; i++)
    if (a[i] != b[i]) return order((uint8_t)a[i], (uint8_t)b[i]);
  return tie;
}

// Lexicographic order: -1, 0 or 1.
int64_t fv_compare(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t n = a_length < b_length ? a_length : b_length;
  if (__builtin_expect(n == 0 || ((is_near_page_end(a) || is_near_page_end(b)) && n < 8), 0))
    return compare_singly(a, b, n, order(a_length, b_length));
  size_t beyond = 64 - 8 * (n < 8 ? n : 8);
  uint64_t x = __builtin_bswap64(load64(a)) >> beyond, y = __builtin_bswap64(load64(b)) >> beyond;
  if (x != y) return x < y ? -1 : 1;
  if (n <= 8) return order(a_length, b_length);
  if (n > 16) return compare_long(a, b, n, order(a_length, b_length));
  x = __builtin_bswap64(load64(a + n - 8)), y = __builtin_bswap64(load64(b + n - 8));
  return x == y ? order(a_length, b_length) : order(x, y);
}

int fv_memcmp(const void *a, const void *b, size_t n) { return (int)fv_compare(a, n, b, n); }

// The lanes among the first n that hold c. Needs 0 < n < WIDTH. The load reaches beyond the n bytes, on the side where
// it stays within their pages.
INLINE uint64_t matches_short(const char *p, size_t n, char c) {
  if (is_near_page_end(p)) return lanes(equal(load(p + n - WIDTH), splat(c))) >> (WIDTH - n) * LANE_BITS;
  return lanes(equal(load(p), splat(c))) & first_lanes(n);
}

int64_t fv_index_byte(const char *p, size_t n, int value) {
  char c = (char)value;
  if (n < WIDTH) {
    uint64_t found = n == 0 ? 0 : matches_short(p, n, c);
    return found ? (int64_t)first_lane(found) : -1;
  }
  // A separator is usually near, however long the rest of the text is.
  uint64_t found = lanes(equal(load(p), splat(c)));
  if (found) return (int64_t)first_lane(found);
  PREFER_AVX2(n, fv_find_avx2(p, n, c));
  return find_long(p, n, c);
}

int64_t fv_last_index_byte(const char *p, size_t n, int value) {
  char c = (char)value;
  for (; n >= WIDTH; n -= WIDTH) {
    uint64_t found = lanes(equal(load(p + n - WIDTH), splat(c)));
    if (found) return (int64_t)(n - WIDTH + last_lane(found));
  }
  uint64_t found = n == 0 ? 0 : matches_short(p, n, c);
  return found ? (int64_t)last_lane(found) : -1;
}

int64_t fv_count_byte(const char *p, size_t n, int value) {
  char c = (char)value;
  if (n < WIDTH) {
    int64_t total = 0;
    for (size_t i = 0; i < n; i++) total += p[i] == c;
    return total;
  }
  PREFER_AVX2(n, fv_count_avx2(p, n, c));
  return count_long(p, n, c);
}

// Out of line, like the next, so that each saves only the registers that it needs.
static __attribute__((noinline)) int64_t index_short(const char *text, size_t starts, const char *pattern, size_t length) {
  uint64_t candidates = matches_short(text, starts, pattern[0]);
  candidates &= matches_short(text + length / 2, starts, pattern[length / 2]);
  candidates &= matches_short(text + length - 1, starts, pattern[length - 1]);
  return confirm(text, 0, candidates, pattern, length);
}

static __attribute__((noinline)) int64_t index_long(const char *text, size_t starts, const char *pattern, size_t length) {
  return search_long(text, starts, pattern, length);
}

// The index of the first occurrence of a pattern that is not empty, or -1. Only places where a few of its bytes match
// are compared in full. Callers keep patterns short, which bounds the worst case.
int64_t fv_index(const char *text, size_t n, const char *pattern, size_t length) {
  if (length > n) return -1;
  size_t starts = n - length + 1;
  if (starts < WIDTH) return index_short(text, starts, pattern, length);
  if (starts <= 2 * WIDTH && 2 * WIDTH * LANE_BITS <= 64) {
    // The lanes of two vectors fit in one word.
    uint64_t late = candidates_at(text + starts - WIDTH, pattern, length) << (starts - WIDTH);
    return confirm(text, 0, candidates_at(text, pattern, length) | late, pattern, length);
  }
  PREFER_AVX2(starts, fv_search_avx2(text, starts, pattern, length));
  return index_long(text, starts, pattern, length);
}
