// Where the program's image lies. See "Position-independent code" in docs/runtime-interface.md.
#include "system/os.h"

#ifdef RELOCATABLE
struct offsets {
  int32_t first;
  uint32_t mask;
};

#pragma GCC visibility push(hidden)
extern char __ehdr_start[];
extern const struct offsets __start_fv_offsets[], __stop_fv_offsets[];
#pragma GCC visibility pop

// Turns each listed word from a distance from itself into a distance from the image's start, which is the result.
uintptr_t fv_place_image(void) {
  uintptr_t base = (uintptr_t)__ehdr_start;
  for (const struct offsets *run = __start_fv_offsets; run < __stop_fv_offsets; run++) {
    uintptr_t first = (uintptr_t)run + run->first;
    for (uint32_t mask = run->mask; mask; mask &= mask - 1) {
      uintptr_t address = first + 4 * __builtin_ctz(mask);
      // The word that ends a name is not aligned.
      uint32_t word;
      __builtin_memcpy(&word, (void *)address, 4);
      word += address - base;
      __builtin_memcpy((void *)address, &word, 4);
    }
  }
  return base;
}
#else
uintptr_t fv_place_image(void) { return 0; }
#endif
