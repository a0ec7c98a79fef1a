// Chooses the heap's address at random. Its range is not reserved, as that would count towards `ulimit -v`. Instead the
// address space is cut into plots, and a runtime claims one by mapping its first page. So the heaps of several libraries
// in one process keep clear of each other.
#include "heap.h"

#ifdef RACE

// The detector has shadow memory for no other.
uintptr_t fv_place_heap(void) { return (uintptr_t)0xc0 << 32; }

#else

// Kernels give a process at least 39 address bits, and put their own mappings in the upper half.
enum { MOST_BITS = 46, FEWEST_BITS = 38, FEWEST_PLOTS = 16, ATTEMPTS = 32, ALIGNMENT = 4 << 20 };

uintptr_t fv_place_heap(void) {
  // If the kernel refuses random bytes, it has still put the stack at a random address.
  uint64_t random = (uintptr_t)__builtin_frame_address(0);
  fv_kernel_random(&random, sizeof random);
  for (int bits = MOST_BITS; bits >= FEWEST_BITS; bits--) {
    size_t space = (size_t)1 << bits, plot_size = fv_min(2 * HEAP_LIMIT, space / FEWEST_PLOTS);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      random = (random ^ random >> 29) * UINT64_C(0x9e3779b97f4a7c15) + 1;
      // The first plot has the program itself.
      uintptr_t plot = (1 + (random >> 48) % (space / plot_size - 1)) * plot_size;
      if (fv_claim_page(plot)) return plot + (1 + (uint32_t)(random >> 16) % (plot_size / 2 / ALIGNMENT)) * ALIGNMENT;
    }
  }
  fv_die("runtime: out of memory: no address range is free for the heap");
}

#endif
