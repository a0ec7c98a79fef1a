// Runs the page allocator against a model, on a system that refuses to take back locked pages.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "heap/huge_pages.c"
#include "heap/pages.c"

enum { PAGES = 32768, RUNS = 256, LOCKED_EVERY = 300 };

static bool in_use[PAGES];
static size_t refusals;

static void check(bool holds, const char *claim) {
  if (holds) return;
  printf("untrue: %s\n", claim);
  exit(1);
}

void fv_die(const char *message) {
  puts(message);
  exit(1);
}

void *fv_reserve(size_t size) { return calloc(size, 1); }
void *fv_reserve_addresses(size_t size) { return mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }
void fv_make_usable(uintptr_t address, size_t size) { mprotect((void *)address, size, PROT_READ | PROT_WRITE); }
void fv_populate(uintptr_t address, size_t size) { (void)address, (void)size; }
void fv_advise_huge_pages(uintptr_t address, size_t size, bool are_wanted) { (void)address, (void)size, (void)are_wanted; }
void fv_lock(uint32_t *lock) { (void)lock; }
void fv_unlock(uint32_t *lock) { (void)lock; }

uintptr_t fv_place_heap(void) { return (uintptr_t)0x40 << 32; }

void fv_map_at(uintptr_t address, size_t size) {
  void *got = mmap((void *)address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  check(got == (void *)address, "the heap's addresses are free");
}

// The first byte of a page stands for all of it.
static char *byte_of(size_t page) { return (char *)page_address(page); }

bool fv_discard(uintptr_t address, size_t size) {
  check((address | size) % 65536 == 0, "whole system pages are returned");
  for (size_t page = page_index(address); page < page_index(address + size); page++) {
    check(!in_use[page], "only free pages are returned");
    if (page % LOCKED_EVERY == LOCKED_EVERY - 1) return refusals++, false;
    *byte_of(page) = 0;
  }
  return true;
}

static size_t lowest_gap(size_t count) {
  size_t first = 0;
  for (size_t page = 0; page < first + count; page++)
    if (in_use[page]) first = page + 1;
  return first;
}

static size_t take(size_t count) {
  size_t first = page_index(fv_take_pages(count, &(size_t){1}, false));
  check(first == lowest_gap(count), "the lowest gap is taken");
  fv_zero_pages(page_address(first), count * PAGE_SIZE);
  for (size_t page = first; page < first + count; page++) {
    check(*byte_of(page) == 0, "new pages are zero");
    *byte_of(page) = in_use[page] = true;
  }
  return first;
}

int main(void) {
  struct { size_t first, count; } runs[RUNS] = {0};
  fv_heap_init();
  for (int cycle = 300; cycle >= 0; cycle--) {
    for (int i = 0; i < RUNS; i++) {
      if (runs[i].count) continue;
      runs[i].count = 1 + rand() % (i % 4 ? 6 : i % 32 ? 60 : 1200);
      runs[i].first = take(runs[i].count);
    }
    for (int i = 0; i < RUNS; i++) {
      if (cycle > 0 && rand() % 2) continue;
      fv_free_pages(page_address(runs[i].first), runs[i].count);
      memset(in_use + runs[i].first, false, runs[i].count);
      runs[i].count = 0;
    }
    fv_heap.resident_goal = cycle % 3 * 300 * PAGE_SIZE;
    for (fv_plan_trim(); fv_trim_some();) continue;
  }
  size_t locked = fv_heap.mapped / PAGE_SIZE / LOCKED_EVERY;
  check(refusals > 0 && fv_heap.in_spans == 0, "some pages were locked, and all are free");
  check(fv_heap.idle_resident <= locked * 65536, "only the groups with a locked page are kept");
  fv_take_pages(5 * TABLE_STEP, &(size_t){1}, false);
  check(span_of(HEAP_BASE + fv_heap.mapped - 1) == NULL, "the table of spans covers the heap");
  puts("ok");
}
