// Gives back the pages within a span that hold no object. A few survivors can pin many spans, of a class that the program
// may never ask for again. It comes last, and only while the spans alone are above the heap's goal.
#include "heap.h"

enum { PAGES_AT_ONCE = 256, SPARSE_SHARE = 4 };

static size_t pages_left, unit;
static bool takes_recent;

// To be called after a sweep of the whole heap. Unless memory is short, a span that was used lately is left alone, as it
// will probably be used again.
void fv_plan_hollowing(size_t system_page_size, int32_t is_pressed) {
  fv_lock(&fv_heap_lock);
  pages_left = fv_heap.mapped / PAGE_SIZE;
  unit = system_page_size;
  takes_recent = is_pressed;
  fv_unlock(&fv_heap_lock);
}

// For a span that is about to be used or freed. Needs the heap lock.
void fv_fill_hollow(struct span *s) {
  fv_heap.hollow -= s->hollow * unit;
  s->hollow = 0;
}

struct gap {
  uintptr_t low, high; // whole pages of the system's
  size_t next;         // the index of the object after it
};

static bool find_gap(struct span *s, struct gap *gap) {
  for (size_t first; (first = find_bit(survivors(s), gap->next, s->count, false)) < s->count;) {
    gap->next = find_bit(survivors(s), first, s->count, true);
    gap->low = fv_round_up(s->start + first * s->size, unit);
    gap->high = (s->start + (gap->next == s->count ? s->pages * PAGE_SIZE : gap->next * s->size)) & -unit;
    if (gap->low < gap->high) return true;
  }
  return false;
}

// Tells whether there was a gap. It lets go of the heap lock meanwhile. No sweep is under way.
static bool hollow_out(struct span *s) {
  struct gap gap = {0};
  if (!find_gap(s, &gap)) return false;
  fv_split_region(s->start);
  fv_split_region(s->start + s->pages * PAGE_SIZE - 1);
  s->is_hollowing = true;
  fv_unlock(&fv_heap_lock);
  size_t returned = 0;
  do {
    fv_perturb();
    if (fv_discard(gap.low, gap.high - gap.low)) returned += gap.high - gap.low;
  } while (find_gap(s, &gap));
  fv_lock(&fv_heap_lock);
  s->is_hollowing = false;
  s->hollow = returned / unit;
  fv_heap.hollow += returned;
  return true;
}

static bool is_above_goal(void) { return fv_heap.in_spans - fv_heap.hollow > fv_heap.resident_goal; }

// Tells whether there is more to do.
int32_t fv_hollow_some(void) {
  fv_lock(&fv_heap_lock);
  for (size_t stop = pages_left - fv_min(pages_left, PAGES_AT_ONCE); pages_left > stop && is_above_goal();) {
    struct span *s = fv_page_spans[pages_left - 1];
    pages_left = s ? (s->start - HEAP_BASE) / PAGE_SIZE : pages_left - 1;
    if (s && s->is_swept && (s->was_idle || takes_recent) && s->hollow == 0 && s->used <= s->count / SPARSE_SHARE && hollow_out(s)) break;
  }
  if (!is_above_goal()) pages_left = 0;
  bool has_more = pages_left > 0;
  fv_unlock(&fv_heap_lock);
  return has_more;
}
