// Which regions of the heap may have huge pages. The kernel fills in a region that is partly given back, even while the
// program sleeps, unless it is told not to. One that is given back whole it leaves alone.
#include "heap.h"

enum { SMALL, HUGE, SPLIT };

static uint8_t regions[HEAP_LIMIT / HUGE_PAGE];

static uint8_t *region_of(uintptr_t address) { return &regions[(address - HEAP_BASE) / HUGE_PAGE]; }

static void change(uintptr_t address, uint8_t from, uint8_t to) {
  if (*region_of(address) != from) return;
  *region_of(address) = to;
  fv_advise_huge_pages(address & -(uintptr_t)HUGE_PAGE, HUGE_PAGE, to == HUGE);
}

void fv_map_regions(uintptr_t start, size_t size, bool are_huge) {
  fv_advise_huge_pages(start, size, are_huge);
  __builtin_memset(region_of(start), are_huge ? HUGE : SMALL, size / HUGE_PAGE);
}

void fv_split_region(uintptr_t address) { change(address, HUGE, SPLIT); }
bool fv_is_region_split(uintptr_t address) { return *region_of(address) == SPLIT; }
void fv_mend_region(uintptr_t address) { change(address, SPLIT, HUGE); }
