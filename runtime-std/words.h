// Arithmetic on a run of words, lowest first, whose length is a constant. It is assembly because C cannot keep a carry
// in the flags. Each function takes a carry and gives the next, z may be x or y, and the time depends on no word.

#pragma once
#include "vector.h"

// Repeats instructions `n` times, with .Lat as the offset of each word.
#define EACH_WORD(instructions) ".set .Lat, 0\n .rept %c[n]\n" instructions "\n .set .Lat, .Lat + 8\n .endr\n"

#if defined(__x86_64__)

#define CARRY_CHAIN(name, instruction)                                                                         \
  INLINE uint64_t name(int n, uint64_t *z, const uint64_t *x, const uint64_t *y, uint64_t carry) {             \
    uint64_t t;                                                                                                \
    __asm__ volatile("neg %[c]\n"                                                                              \
                     EACH_WORD("mov .Lat(%[x]), %[t]\n" instruction " .Lat(%[y]), %[t]\n mov %[t], .Lat(%[z])") \
                     "mov $0, %k[c]\n adc %k[c], %k[c]"                                                        \
                     : [c] "+&r"(carry), [t] "=&r"(t)                                                          \
                     : [n] "i"(n), [z] "r"(z), [x] "r"(x), [y] "r"(y)                                          \
                     : "cc", "memory");                                                                        \
    return carry;                                                                                              \
  }

CARRY_CHAIN(add_run, "adc")
CARRY_CHAIN(subtract_run, "sbb")

// z = y * m. Needs BMI2.
INLINE uint64_t multiply_run(int n, uint64_t *z, const uint64_t *y, uint64_t m, uint64_t carry) {
  uint64_t low, high;
  __asm__ volatile("xor %k[low], %k[low]\n"
                   EACH_WORD("mulx .Lat(%[y]), %[low], %[high]\n adc %[c], %[low]\n"
                             "mov %[low], .Lat(%[z])\n mov %[high], %[c]")
                   "adc $0, %[c]"
                   : [c] "+&r"(carry), [low] "=&r"(low), [high] "=&r"(high)
                   : [n] "i"(n), [z] "r"(z), [y] "r"(y), "d"(m)
                   : "cc", "memory");
  return carry;
}

// z = x + y * m. Needs BMI2, and ADX for two chains of carries at once.
INLINE uint64_t add_product_run(int n, uint64_t *z, const uint64_t *x, const uint64_t *y, uint64_t m, uint64_t carry) {
  uint64_t low, high;
  __asm__ volatile("xor %k[low], %k[low]\n"
                   EACH_WORD("mulx .Lat(%[y]), %[low], %[high]\n adcx %[c], %[low]\n adox .Lat(%[x]), %[low]\n"
                             "mov %[low], .Lat(%[z])\n mov %[high], %[c]")
                   "mov $0, %k[low]\n adcx %[low], %[c]\n adox %[low], %[c]"
                   : [c] "+&r"(carry), [low] "=&r"(low), [high] "=&r"(high)
                   : [n] "i"(n), [z] "r"(z), [x] "r"(x), [y] "r"(y), "d"(m)
                   : "cc", "memory");
  return carry;
}

#else

// The flag is set for a carry, but clear for a borrow.
#define CARRY_CHAIN(name, set_flag, instruction, condition)                                        \
  INLINE uint64_t name(int n, uint64_t *z, const uint64_t *x, const uint64_t *y, uint64_t carry) { \
    uint64_t a, b;                                                                                 \
    __asm__ volatile(set_flag "\n"                                                                 \
                     EACH_WORD("ldr %[a], [%[x], .Lat]\n ldr %[b], [%[y], .Lat]\n"                 \
                               instruction " %[a], %[a], %[b]\n str %[a], [%[z], .Lat]")           \
                     "cset %[c], " condition                                                       \
                     : [c] "+&r"(carry), [a] "=&r"(a), [b] "=&r"(b)                                \
                     : [n] "i"(n), [z] "r"(z), [x] "r"(x), [y] "r"(y)                              \
                     : "cc", "memory");                                                            \
    return carry;                                                                                  \
  }

CARRY_CHAIN(add_run, "cmp %[c], #1", "adcs", "cs")
CARRY_CHAIN(subtract_run, "cmp xzr, %[c]", "sbcs", "cc")

INLINE uint64_t multiply_run(int n, uint64_t *z, const uint64_t *y, uint64_t m, uint64_t carry) {
  uint64_t word, low;
  __asm__ volatile("cmn xzr, xzr\n"
                   EACH_WORD("ldr %[w], [%[y], .Lat]\n mul %[low], %[w], %[m]\n adcs %[low], %[low], %[c]\n"
                             "umulh %[c], %[w], %[m]\n str %[low], [%[z], .Lat]")
                   "adc %[c], %[c], xzr"
                   : [c] "+&r"(carry), [w] "=&r"(word), [low] "=&r"(low)
                   : [n] "i"(n), [z] "r"(z), [y] "r"(y), [m] "r"(m)
                   : "cc", "memory");
  return carry;
}

// There is one carry flag, so x is added first, where it does not hold up the chain from word to word.
INLINE uint64_t add_product_run(int n, uint64_t *z, const uint64_t *x, const uint64_t *y, uint64_t m, uint64_t carry) {
  uint64_t word, low, high;
  __asm__ volatile(EACH_WORD("ldr %[w], [%[y], .Lat]\n mul %[low], %[w], %[m]\n umulh %[high], %[w], %[m]\n"
                             "ldr %[w], [%[x], .Lat]\n adds %[low], %[low], %[w]\n adc %[high], %[high], xzr\n"
                             "adds %[low], %[low], %[c]\n adc %[c], %[high], xzr\n str %[low], [%[z], .Lat]")
                   : [c] "+&r"(carry), [w] "=&r"(word), [low] "=&r"(low), [high] "=&r"(high)
                   : [n] "i"(n), [z] "r"(z), [x] "r"(x), [y] "r"(y), [m] "r"(m)
                   : "cc", "memory");
  return carry;
}

#endif
