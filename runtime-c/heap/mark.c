// Marks what objects, cards and stacks point to, while the program runs. Each marker works depth first from a stack of
// its own. Any word is safe to follow, pointer or not: one that leads to a free slot is ignored.
#include "mark.h"

#define INLINE static inline __attribute__((always_inline))

enum { CACHED_HEAP = 32 << 20 };
enum { PREFETCH_DEPTH = 16, PREFETCH_BYTES = 512, RECORD_LINES = 3, SLICE_BYTES = 16 << 10, STEP_EFFORT = 1024, BYTES_PER_EFFORT = 32 };

INLINE struct item *make_room(struct marker *m, struct item *top) {
  return __builtin_expect(top >= m->items + STACK_ITEMS, 0) ? fv_give_away(m, top) : top;
}

INLINE struct item *push_contents(struct item *top, const struct span *s, size_t index) {
  uintptr_t object = s->start + index * s->size;
  if (s->mask) *top++ = (struct item){object, s->mask};
  else if (s->described) *top++ = (struct item){object | DESCRIBED, s->size};
  return top;
}

INLINE void set_mark(bool is_alone, uint64_t *word, uint64_t bit) {
  if (is_alone) fv_store(word, fv_load(word) | bit);
  else __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
}

// Two markers may both find an object unmarked. It is then scanned twice, which does no harm.
static __attribute__((noinline)) struct item *mark(struct marker *m, struct item *top, struct span *s, uintptr_t p) {
  size_t index = object_index(s, p);
  if (index >= s->count || is_marked(s, index) || !is_in_use(s, index) || fv_load(&s->epoch) == fv_heap.spared) return top;
  set_mark(m->is_alone, &s->marks[index / 64], (uint64_t)1 << index % 64);
  // Compiled code may still be filling it in, if this was a stray pointer. Seeing the span's run move on, with acquire
  // against the allocator's release, also shows all that was written to the run before.
  if (index >= __atomic_load_n(&s->fresh, __ATOMIC_ACQUIRE))
    fv_mark_cards(s->start + index * s->size, fv_min(s->size, CARD_SIZE));
  return push_contents(top, s, index);
}

// The span that the last pointer led to, as the next usually leads there too.
struct view {
  struct span *span;
  uintptr_t start;
  size_t extent;
  size_t settled; // the objects below this index are in use, and are in no run
  const uint64_t *survivors;
};

INLINE void look_at(struct view *v, struct span *s) {
  size_t cursor = __atomic_load_n(&s->cursor, __ATOMIC_ACQUIRE), fresh = __atomic_load_n(&s->fresh, __ATOMIC_ACQUIRE);
  size_t extent = fv_load(&s->epoch) == fv_heap.spared ? 0 : s->count * s->size;
  *v = (struct view){s, s->start, extent, fv_min(cursor, fresh), survivors(s)};
}

INLINE struct item *follow(struct marker *m, struct view *v, struct item *top, uintptr_t p) {
  if (p - v->start >= v->extent) {
    struct span *s = span_of(p);
    if (!s) return top;
    // In a large heap, most of the time would go to waiting for the record of a span. So the pointer changes places
    // with one that has waited for a while.
    if (fv_load(&fv_heap.mapped) > CACHED_HEAP) {
      for (size_t line = 0; line < RECORD_LINES; line++) __builtin_prefetch((char *)s + 64 * line);
      uintptr_t *place = &m->waiting[m->oldest++ % WAITING_POINTERS], ready = *place;
      *place = p;
      if (!ready) return top;
      s = fv_page_spans[((p = ready) - HEAP_BASE) / PAGE_SIZE];
    }
    look_at(v, s);
    if (p - v->start >= v->extent) return top;
  }
  struct span *s = v->span;
  size_t index = (p - v->start) * s->reciprocal >> RECIPROCAL_SHIFT;
  uint64_t *word = &s->marks[index / 64], bit = (uint64_t)1 << index % 64, survived = v->survivors[index / 64];
  if ((fv_load(word) | (survived & fv_heap.sticky)) & bit) return top;
  if (__builtin_expect(!(survived & bit) & (index >= v->settled), 0)) return mark(m, top, s, p);
  set_mark(m->is_alone, word, bit);
  return push_contents(top, s, index);
}

static struct item *follow_waiting(struct marker *m, struct item *top) {
  top = make_room(m, top);
  for (size_t i = 0; i < WAITING_POINTERS; i++) {
    uintptr_t p = m->waiting[i];
    if (!p) break;
    m->waiting[i] = 0;
    top = mark(m, top, span_of(p), p);
  }
  m->oldest = 0;
  return top;
}

// The last pointer is pushed first, so that objects are visited in the order they were probably allocated.
INLINE struct item *scan_masked(struct marker *m, struct view *v, struct item *top, uintptr_t address, uint64_t mask) {
  top = make_room(m, top);
  while (mask) {
    size_t i = 63 ^ __builtin_clzll(mask);
    mask ^= (uint64_t)1 << i;
    top = follow(m, v, top, fv_load((uintptr_t *)address + i));
  }
  return top;
}

// The strings of an array are often parts of one large text, which needs to be looked at only once.
INLINE struct item *scan_elements(struct marker *m, struct view *v, struct item *top, uintptr_t address, uint64_t mask) {
  if (v->extent && v->span->count == 1 && is_marked(v->span, 0)) {
    for (uint64_t rest = mask; rest; rest &= rest - 1) {
      if (fv_load((uintptr_t *)address + __builtin_ctzll(rest)) - v->start >= v->extent) return scan_masked(m, v, top, address, rest);
    }
    return top;
  }
  return scan_masked(m, v, top, address, mask);
}

// Scans at least the bytes from low to high of an object that has a layout.
static struct item *scan_part(struct marker *m, struct item *top, struct span *s, uintptr_t low, uintptr_t high) {
  size_t index = object_index(s, low);
  // A slot in a run may have none yet, or that of an earlier object. What is stored in it has a barrier.
  const struct layout *layout = __atomic_load_n(&layouts(s)[index], __ATOMIC_ACQUIRE);
  if (!layout) return top;
  struct view view = {0};
  uintptr_t object = s->start + index * s->size;
  size_t stride = layout->stride;
  uintptr_t end = object + s->size / stride * stride, at = low == object ? low : low - (low - object) % stride;
  if (stride <= MAX_MASKED_SIZE) {
    size_t step = MAX_MASKED_SIZE / stride * stride;
    uint64_t mask = fv_repeat_mask(layout, step / WORD);
    for (end = fv_min(end, high); at < end; at += step) {
      for (uintptr_t line = at + step; line < fv_min(at + 2 * step, end); line += 64) __builtin_prefetch((void *)line);
      top = scan_elements(m, &view, top, at, mask & low_bits(fv_min(end - at, step) / WORD));
    }
    return top;
  }
  for (; at < end && at < high; at += stride)
    for (size_t i = at < low ? (low - at) / MAX_MASKED_SIZE : 0; i * 64 < layout->pointer_words; i++) {
      if (at + i * MAX_MASKED_SIZE >= high) break;
      top = scan_masked(m, &view, top, at + i * MAX_MASKED_SIZE, layout->mask[i]);
    }
  return top;
}

// Leaves all but a slice on the stack, in halves that other markers can take.
static struct item *scan_described(struct marker *m, struct item *top, struct item item) {
  top = make_room(m, top);
  while (item.detail > SLICE_BYTES) {
    size_t half = item.detail / 2 & -WORD;
    *top++ = (struct item){item.address + half, item.detail - half};
    item.detail = half;
  }
  uintptr_t low = item.address - DESCRIBED;
  return scan_part(m, top, span_of(low), low, low + item.detail);
}

INLINE void prefetch_item(const struct item *item) {
  const char *start = (const char *)item->address;
  __builtin_prefetch(start);
  if (item->address & DESCRIBED) {
    for (size_t at = 64; at < PREFETCH_BYTES; at += 64) __builtin_prefetch(start + at);
    return;
  }
  for (size_t at = (63 ^ __builtin_clzll(item->detail)) * WORD; (intptr_t)at > 0; at -= 64) __builtin_prefetch(start + at);
}

// Items wait in a short queue between the stack and their scan, while their memory is fetched.
static __attribute__((noinline)) size_t drain(struct marker *m, size_t most) {
  struct item queue[PREFETCH_DEPTH], *top = m->top;
  struct view view = {0};
  size_t head = 0, tail = 0, effort = 0;
  for (;;) {
    for (; tail - head < PREFETCH_DEPTH && top > m->items && effort < most; tail++) {
      top--;
      prefetch_item(top);
      queue[tail % PREFETCH_DEPTH].address = top->address;
      queue[tail % PREFETCH_DEPTH].detail = top->detail;
    }
    if (head == tail) {
      if (m->oldest == 0) break;
      top = follow_waiting(m, top);
      continue;
    }
    struct item item = queue[head++ % PREFETCH_DEPTH];
    if (__builtin_expect(!(item.address & DESCRIBED), 1)) {
      top = scan_masked(m, &view, top, item.address, item.detail);
      effort++;
    } else if (effort < most) {
      top = scan_described(m, top, item);
      effort += fv_min(item.detail, SLICE_BYTES) / BYTES_PER_EFFORT;
    } else {
      top = make_room(m, top);
      *top++ = item;
    }
  }
  m->top = top;
  return effort;
}

// Only objects that were marked before this round need it: the others will be scanned whole, or are dead.
static size_t scan_heap_card(struct marker *m, uintptr_t card) {
  struct span *s = span_of(card);
  if (!s || !(s->mask || s->described)) return 1;
  size_t effort = 1, end = fv_min(object_index(s, card + CARD_SIZE - 1) + 1, s->count);
  struct item *top = m->top;
  struct view view = {0};
  for (size_t first = object_index(s, card); first < end; first = (first | 63) + 1) {
    uint64_t marked = survivors(s)[first / 64] & fv_heap.sticky;
    if (!fv_is_first_round) marked |= fv_load(&s->marks[first / 64]);
    marked = marked >> first % 64 & low_bits(fv_min(end - first, 64));
    for (size_t line = 0; marked && line < CARD_SIZE; line += 64) __builtin_prefetch((void *)(card + line));
    for (; marked; marked &= marked - 1) {
      uintptr_t object = s->start + (first + __builtin_ctzll(marked)) * s->size, low = object > card ? object : card;
      if (s->mask) top = scan_masked(m, &view, top, object, s->mask);
      else top = scan_part(m, top, s, low, card + CARD_SIZE + CARD_REACH);
      effort += s->mask ? 1 : CARD_SIZE / BYTES_PER_EFFORT;
    }
  }
  m->top = top;
  return effort;
}

static size_t scan_global_card(struct marker *m, uintptr_t card) {
  struct view view = {0};
  const uint64_t *masks = &fv_globals.masks[(card - fv_globals.low) / CARD_SIZE];
  m->top = scan_masked(m, &view, m->top, card, masks[0]);
  m->top = scan_masked(m, &view, m->top, card + CARD_SIZE, masks[1] & low_bits(CARD_REACH / WORD));
  return count_ones(masks[0]) / 8;
}

// Cards are taken downwards. A stored pointer mostly leads to a newer object, at a higher address, and going upwards would
// mark that just before its own card is scanned.
static size_t scan_cards(struct marker *m, const struct card_group *group) {
  size_t effort = 0;
  for (uint64_t dirty = group->dirty; dirty;) {
    size_t i = 63 ^ __builtin_clzll(dirty);
    dirty ^= (uint64_t)1 << i;
    uintptr_t offset = group->offset + i * CARD_SIZE;
    if (global_at(offset) < fv_globals.high) effort += scan_global_card(m, global_at(offset));
    offset = (uint32_t)(offset - HEAP_BASE);
    for (; offset < fv_load(&fv_heap.mapped); offset += (size_t)CARD_COUNT * CARD_SIZE)
      effort += scan_heap_card(m, HEAP_BASE + offset);
  }
  return effort + 1;
}

// Works for some microseconds. Returns the effort, or 0 if it found nothing to do.
size_t fv_mark_some(struct marker *m) {
  size_t effort = 0;
  // Cards come first: the more that is marked before a card is scanned, the more is scanned twice.
  for (const struct card_group *group; effort < STEP_EFFORT && (group = fv_take_cards());) effort += scan_cards(m, group);
  if (effort) fv_count_card_effort(effort);
  m->top = follow_waiting(m, m->top);
  fv_perturb();
  while (effort < STEP_EFFORT && (m->top > m->items || fv_take_work(m))) effort += drain(m, STEP_EFFORT - effort);
  fv_share_work(m);
  return effort;
}

// A goroutine in a system call is still running.
void fv_mark_range(struct marker *m, uintptr_t low, uintptr_t high) {
  struct item *top = m->top;
  for (; low < high; low += WORD) {
    uintptr_t p = fv_load((uintptr_t *)low);
    struct span *s = span_of(p);
    if (s) top = mark(m, make_room(m, top), s, p);
  }
  m->top = top;
}

// Marks what the heap object at p points to, but not the object.
void fv_mark_children(struct marker *m, uintptr_t p) {
  struct span *s = span_of(p);
  m->top = push_contents(make_room(m, m->top), s, object_index(s, p));
}

// For the time between marking and sweeping. What is newer than that, or outside the heap, counts as marked.
int32_t fv_is_marked(uintptr_t p) {
  struct span *s = span_of(p);
  return !s || fv_load(&s->epoch) == fv_heap.spared || is_marked(s, object_index(s, p));
}
