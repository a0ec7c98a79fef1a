// The byte loops with 32-byte vectors, for processors that have AVX2.

#define WIDTH 32
#include "bytes_loops.h"

int fv_has_avx2;

void fv_enable_avx2(void) { fv_has_avx2 = 1; }

TARGET void *fv_move_avx2(char *to, const char *from, size_t n) {
  move_long(to, from, n);
  return to;
}

TARGET void *fv_fill_avx2(char *to, char c, size_t n) {
  // This instruction writes whole lines without reading them first, which pays once they are not in the cache.
  enum { LONG_FILL = 256 << 10 };
  char *next = to;
  if (n >= LONG_FILL) __asm__ volatile("rep stosb" : "+D"(next), "+c"(n) : "a"(c) : "memory");
  else fill_long(to, c, n);
  return to;
}

TARGET size_t fv_mismatch_avx2(const char *a, const char *b, size_t n) { return mismatch_long(a, b, n); }
TARGET int64_t fv_find_avx2(const char *p, size_t n, char c) { return find_long(p, n, c); }
TARGET int64_t fv_count_avx2(const char *p, size_t n, char c) { return count_long(p, n, c); }

TARGET int64_t fv_search_avx2(const char *text, size_t starts, const char *pattern, size_t length) {
  return search_long(text, starts, pattern, length);
}
