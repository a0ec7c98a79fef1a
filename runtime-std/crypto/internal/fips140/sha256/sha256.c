// The compression function of FIPS 180-4. Each target's instructions do four rounds, and extend the message schedule by
// four words, in their own way and with the working variables in their own order.

#include "vector.h"

typedef struct {
  vector first, second;
} variables;

INLINE vector add(vector a, vector b) { return (vector)((quarters)a + (quarters)b); }

#if defined(__x86_64__)

BINARY(schedule_start, "sha256msg1")
BINARY(schedule_finish, "sha256msg2")
BINARY(shift_in_word, "palignr $4,")

INLINE variables arrange(const uint32_t h[8]) {
  return (variables){(vector)(quarters){h[5], h[4], h[1], h[0]}, (vector)(quarters){h[7], h[6], h[3], h[2]}};
}

INLINE void put_back(uint32_t h[8], variables v) {
  quarters feba = (quarters)v.first, hgdc = (quarters)v.second;
  store(h, (vector)(quarters){feba[3], feba[2], hgdc[3], hgdc[2]});
  store(h + 4, (vector)(quarters){feba[1], feba[0], hgdc[1], hgdc[0]});
}

INLINE variables four_rounds(variables v, vector input) {
  __asm__("sha256rnds2 %2, %1, %0" : "+x"(v.second) : "x"(v.first), "Yz"(input));
  __asm__("sha256rnds2 %2, %1, %0" : "+x"(v.first) : "x"(v.second), "Yz"(swap_halves(input)));
  return v;
}

// The four words that follow these sixteen.
INLINE vector extend(vector a, vector b, vector c, vector d) {
  return schedule_finish(add(schedule_start(a, b), shift_in_word(d, c)), d);
}

#else

#define WITH_SHA2 ".arch_extension sha2\n"

INLINE variables arrange(const uint32_t h[8]) { return (variables){load(h), load(h + 4)}; }
INLINE void put_back(uint32_t h[8], variables v) { store(h, v.first), store(h + 4, v.second); }

INLINE variables four_rounds(variables v, vector input) {
  variables next = v;
  __asm__(WITH_SHA2 "sha256h %q0, %q1, %2.4s" : "+w"(next.first) : "w"(v.second), "w"(input));
  __asm__(WITH_SHA2 "sha256h2 %q0, %q1, %2.4s" : "+w"(next.second) : "w"(v.first), "w"(input));
  return next;
}

INLINE vector extend(vector a, vector b, vector c, vector d) {
  __asm__(WITH_SHA2 "sha256su0 %0.4s, %1.4s" : "+w"(a) : "w"(b));
  __asm__(WITH_SHA2 "sha256su1 %0.4s, %1.4s, %2.4s" : "+w"(a) : "w"(c), "w"(d));
  return a;
}

#endif

void fv_sha256(uint32_t h[8], const stored *p, size_t blocks, const stored constants[16]) {
  variables sum = arrange(h);
  for (; blocks > 0; blocks--, p += 4) {
    variables v = sum;
    vector w[4];
    UNROLLED for (int i = 0; i < 16; i++) {
      w[i % 4] = i < 4 ? swap_endian32(p[i]) : extend(w[i % 4], w[(i + 1) % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
      v = four_rounds(v, add(w[i % 4], constants[i]));
    }
    sum = (variables){add(sum.first, v.first), add(sum.second, v.second)};
  }
  put_back(h, sum);
}
