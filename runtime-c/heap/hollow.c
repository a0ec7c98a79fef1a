// Gives back the pages within a span that hold no object. A few survivors can pin many spans, of a class that the program
// may never ask for again. It comes last, and only while the heap is above its goal.
#include "heap.h"

enum { PAGES_AT_ONCE = 256, SPARSE_SHARE = 4 };

size_t fv_hollow_bytes;

static size_t pages_left, unit;

// To be called after a sweep of the whole heap.
void fv_plan_hollowing(size_t system_page_size) {
  fv_lock(&fv_heap_lock);
  pages_left = fv_heap.mapped / PAGE_SIZE;
  unit = system_page_size;
  fv_unlock(&fv_heap_lock);
}

// For a span that is about to be used or freed. Needs the heap lock.
void fv_fill_hollow(struct span *s) {
  fv_hollow_bytes -= s->hollow * unit;
  s->hollow = 0;
}

static void hollow_out(struct span *s) {
  for (size_t first = 0; (first = find_bit(survivors(s), first, s->count, false)) < s->count;) {
    size_t end = find_bit(survivors(s), first, s->count, true);
    uintptr_t low = fv_round_up(s->start + first * s->size, unit);
    uintptr_t high = (end == s->count ? s->start + s->pages * PAGE_SIZE : s->start + end * s->size) & -unit;
    if (low < high && fv_give_back(low, high - low)) s->hollow += (high - low) / unit;
    first = end;
  }
  fv_hollow_bytes += s->hollow * unit;
}

// Tells whether there is more to do.
int32_t fv_hollow_some(void) {
  fv_lock(&fv_heap_lock);
  for (size_t stop = pages_left - fv_min(pages_left, PAGES_AT_ONCE); pages_left > stop && fv_is_above_goal();) {
    struct span *s = fv_page_spans[pages_left - 1];
    pages_left = s ? (s->start - HEAP_BASE) / PAGE_SIZE : pages_left - 1;
    if (s && s->is_swept && s->hollow == 0 && s->used <= s->count / SPARSE_SHARE) hollow_out(s);
  }
  if (!fv_is_above_goal()) pages_left = 0;
  bool has_more = pages_left > 0;
  fv_unlock(&fv_heap_lock);
  return has_more;
}
