// Sweeps a few spans at a time, while the program runs. That only turns marks into survivors and frees empty spans. After
// a minor collection just the young spans need it. Until a span is swept, nothing is allocated from it. Several threads may
// sweep: each claims some spans, works on them without the heap lock, and then hands them over.
#include "heap.h"

// One claim is of so many young spans, or of about so many pages.
enum { SPANS_AT_ONCE = 64, PAGES_AT_ONCE = 256 };
// A span with a smaller share of free objects is not worth the short runs and the sweeping that would follow.
enum { LEAST_FREE_SHARE = 16 };

// The heap lock guards these.
static struct span *young_lists[MAX_PROCESSORS + 1];
static size_t young_list_count;
static size_t unswept_pages; // downwards, so that each class's list starts with its lowest span
static size_t sweepers;

struct batch {
  size_t count;
  struct span *spans[PAGES_AT_ONCE];
  uint16_t live[PAGES_AT_ONCE];
};

// With the world stopped.
void fv_add_young_spans(struct span *list) {
  if (list && fv_heap.sticky) young_lists[young_list_count++] = list;
}

// Ends the marking, with the world stopped and every cache empty.
void fv_start_sweep(void) {
  if (++fv_heap.epoch == 0) fv_heap.epoch = 1;
  fv_heap.spared = fv_heap.epoch;
  fv_add_young_spans(fv_take_young_large_spans());
  if (fv_heap.sticky) return;
  unswept_pages = fv_heap.mapped / PAGE_SIZE;
  for (struct class *c = fv_classes; c < fv_classes + fv_class_count; c++) c->partial = NULL;
}

// For the stress mode, so that a lost pointer fails at once.
static void poison_dead(struct span *s) {
  for (size_t i = 0; i < s->count; i++)
    if (is_in_use(s, i) && !is_marked(s, i)) __builtin_memset((void *)(s->start + i * s->size), 0xdb, s->size);
}

static void sweep_span(struct batch *batch, struct span *s, bool poisons) {
  if (poisons) poison_dead(s);
  size_t live = 0;
  for (size_t i = 0, words = s->words; i < words; i++) {
    uint64_t kept = s->marks[i] | (s->marks[words + i] & fv_heap.sticky);
    if (kept) live += count_ones(kept);
    s->marks[words + i] = kept;
    s->marks[i] = 0;
  }
  s->cursor = 0;
  s->fresh = s->count;
  s->zeroed = false;
  if (live == 0) fv_hide_span(s);
  batch->spans[batch->count] = s;
  batch->live[batch->count++] = live;
}

// Needs the heap lock.
static void hand_over(struct span *s, size_t live) {
  size_t freed = s->used - live;
  if (s->class) s->class->freed += freed;
  fv_heap.freed_objects += freed;
  fv_store(&fv_heap.freed_bytes, fv_heap.freed_bytes + freed * s->size);
  s->used = live;
  s->was_idle = s->is_swept;
  s->is_swept = true;
  s->epoch = fv_heap.epoch;
  if (live == 0) {
    fv_free_span(s);
  } else if (s->count - live > s->count / LEAST_FREE_SHARE) {
    s->next = s->class->partial;
    s->class->partial = s;
  }
}

// Needs the heap lock. No span that is to be swept crosses the ends of a claim, so nobody else frees what is in it.
static size_t claim_pages(void) {
  size_t low = unswept_pages - fv_min(unswept_pages, PAGES_AT_ONCE);
  const struct span *s = low < unswept_pages ? fv_load(&fv_page_spans[low]) : NULL;
  return unswept_pages = s && s->epoch != fv_heap.epoch ? (s->start - HEAP_BASE) / PAGE_SIZE : low;
}

int32_t fv_sweep_some(int32_t poisons) {
  fv_lock(&fv_heap_lock);
  struct span *young = young_list_count > 0 ? young_lists[--young_list_count] : NULL;
  size_t high = unswept_pages, low = claim_pages();
  int32_t outcome = young || low < high ? SWEPT_SOME : sweepers > 0 ? OTHERS_SWEEP : SWEEP_IS_OVER;
  sweepers += outcome == SWEPT_SOME;
  fv_unlock(&fv_heap_lock);
  if (outcome != SWEPT_SOME) return outcome;

  struct batch batch;
  batch.count = 0;
  for (; young && batch.count < SPANS_AT_ONCE; young = young->next) sweep_span(&batch, young, poisons);
  while (high > low) {
    struct span *s = __atomic_load_n(&fv_page_spans[high - 1], __ATOMIC_ACQUIRE);
    high = s ? (s->start - HEAP_BASE) / PAGE_SIZE : high - 1;
    if (s && s->epoch != fv_heap.epoch) sweep_span(&batch, s, poisons);
  }
  fv_perturb();

  fv_lock(&fv_heap_lock);
  if (young) young_lists[young_list_count++] = young;
  for (size_t i = 0; i < batch.count; i++) hand_over(batch.spans[i], batch.live[i]);
  sweepers--;
  fv_unlock(&fv_heap_lock);
  fv_perturb();
  return outcome;
}
