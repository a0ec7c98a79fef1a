// The register that identifies the processor, for package internal/cpu.

#include <stdint.h>

// Linux emulates the read when it reports HWCAP_CPUID.
uint64_t fv_midr(void) {
  uint64_t value;
  __asm__ volatile("mrs %0, midr_el1" : "=r"(value));
  return value;
}
