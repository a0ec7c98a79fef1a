// Both polynomials have instructions of their own, for each size of operand.

#include "unaligned.h"
#include "vector.h"

#define STEP(instruction, operand, value) \
  __asm__(".arch_extension crc\n" instruction " %w0, %w0, " operand : "+r"(crc) : "r"((uint64_t)(value)))

#define CRC(name, instruction)                                                    \
  uint32_t name(uint32_t crc, const uint8_t *p, size_t n) {                       \
    for (; n >= 32; p += 32, n -= 32) {                                           \
      UNROLLED for (int i = 0; i < 32; i += 8) STEP(instruction "x", "%x1", LOAD(64, p + i)); \
    }                                                                             \
    for (; n >= 8; p += 8, n -= 8) STEP(instruction "x", "%x1", LOAD(64, p));     \
    if (n & 4) STEP(instruction "w", "%w1", LOAD(32, p));                         \
    if (n & 2) STEP(instruction "h", "%w1", LOAD(16, p + (n & 4)));               \
    if (n & 1) STEP(instruction "b", "%w1", p[n - 1]);                            \
    return crc;                                                                   \
  }

CRC(fv_crc32_ieee, "crc32")
CRC(fv_crc32_castagnoli, "crc32c")
