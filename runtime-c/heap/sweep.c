// Sweeps a few spans at a time, while the program runs. That only turns marks into survivors and frees empty spans. After
// a minor collection just the young spans need it. Until a span is swept, nothing is allocated from it.
#include "heap.h"

// The heap is locked for so many spans, or for more pages without one.
enum { SPANS_AT_ONCE = 64, PAGES_PER_SPAN = 16 };
// A span with a smaller share of free objects is not worth the short runs and the sweeping that would follow.
enum { LEAST_FREE_SHARE = 16 };

static struct span *unswept;
static size_t unswept_pages; // downwards, so that each class's list starts with its lowest span

// Ends the marking, with the world stopped and every cache empty.
void fv_start_sweep(void) {
  if (++fv_heap.epoch == 0) fv_heap.epoch = 1;
  fv_heap.spared = fv_heap.epoch;
  if (fv_heap.sticky) {
    unswept = fv_young_spans;
  } else {
    unswept_pages = fv_heap.mapped / PAGE_SIZE;
    for (struct class *c = fv_classes; c < fv_classes + fv_class_count; c++) c->partial = NULL;
  }
  fv_young_spans = NULL;
}

// For the stress mode, so that a lost pointer fails at once.
static void poison_dead(struct span *s) {
  for (size_t i = 0; i < s->count; i++)
    if (is_in_use(s, i) && !is_marked(s, i)) __builtin_memset((void *)(s->start + i * s->size), 0xdb, s->size);
}

static void sweep_span(struct span *s, bool poisons) {
  if (poisons) poison_dead(s);
  size_t live = 0;
  for (size_t i = 0, words = s->words; i < words; i++) {
    uint64_t kept = s->marks[i] | (s->marks[words + i] & fv_heap.sticky);
    if (kept) live += count_ones(kept);
    s->marks[words + i] = kept;
    s->marks[i] = 0;
  }
  size_t freed = s->used - live;
  if (s->class) s->class->freed += freed;
  fv_heap.freed_objects += freed;
  fv_store(&fv_heap.freed_bytes, fv_heap.freed_bytes + freed * s->size);
  s->used = live;
  s->cursor = 0;
  s->fresh = s->count;
  s->zeroed = false;
  s->is_swept = true;
  s->epoch = fv_heap.epoch;
  if (live == 0) {
    fv_free_span(s);
  } else if (s->count - live > s->count / LEAST_FREE_SHARE) {
    s->next = s->class->partial;
    s->class->partial = s;
  }
}

// Tells whether there is more to do.
int32_t fv_sweep_some(int32_t poisons) {
  fv_lock(&fv_heap_lock);
  for (size_t i = 0; i < SPANS_AT_ONCE && unswept; i++) {
    struct span *s = unswept;
    unswept = s->next;
    sweep_span(s, poisons);
  }
  for (size_t effort = 0; effort < SPANS_AT_ONCE * PAGES_PER_SPAN && unswept_pages > 0;) {
    struct span *s = fv_page_spans[unswept_pages - 1];
    unswept_pages = s ? (s->start - HEAP_BASE) / PAGE_SIZE : unswept_pages - 1;
    effort += s ? PAGES_PER_SPAN : 1;
    if (s && s->epoch != fv_heap.epoch) sweep_span(s, poisons);
  }
  bool has_more = unswept || unswept_pages > 0;
  fv_unlock(&fv_heap_lock);
  fv_perturb();
  return has_more;
}
