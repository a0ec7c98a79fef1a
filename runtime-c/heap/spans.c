// Making spans, and finding runs of free objects in them. Dead objects are not touched until a run is zeroed, just
// before use, which also brings it into the cache.
#include "heap.h"

enum { MAX_RUN_BYTES = 4096, REPORT_BYTES = 32 << 10 };
// A class that fills many one-page spans gets larger ones, to take the heap lock less often.
enum { BUSY_CLASS_SPANS = 16, BUSY_CLASS_PAGES = 4 };
// And a cache that uses many takes several at once: one more for each so many that it has used in this epoch.
enum { SPANS_PER_SPAN_AHEAD = 8, MOST_AT_ONCE = 16 };
// That of the smallest objects that are described.
enum { MOST_DESCRIBED = BUSY_CLASS_PAGES * PAGE_SIZE / (2 * WORD), MAX_TRAILER = MOST_DESCRIBED + 2 * MOST_DESCRIBED / 64 };

static struct span *young_large_spans;
static struct span *spare_spans[MAX_TRAILER + 1]; // by the number of words after the header
static size_t all_record_bytes, block_record_bytes, spare_record_bytes;
static size_t large_objects, large_bytes; // ever
static size_t large_scannable_bytes;
static struct cache *all_caches;

static size_t record_size(size_t trailer) { return sizeof(struct span) + trailer * WORD; }

static size_t trailer_words(size_t count, bool described) { return 2 * ((count + 63) / 64) + (described ? count : 0); }

// A marker may look a span up at any time, so it must be complete.
static void set_page_spans(const struct span *s, struct span *value) {
  struct span **entry = &fv_page_spans[(s->start - HEAP_BASE) / PAGE_SIZE];
  __atomic_thread_fence(__ATOMIC_RELEASE);
  for (size_t i = 0; i < s->pages; i++) fv_store(&entry[i], value);
}

// A marker reads the records of a large heap at random, so those go in huge pages.
static struct span *new_record(size_t size) {
  enum { BLOCK = 2 << 20, LARGE_HEAP = 32 << 20 };
  static uintptr_t next, end;
  if (fv_heap.mapped < LARGE_HEAP) return fv_permanent(size);
  if (end - next < size) {
    next = fv_round_up((uintptr_t)fv_reserve_addresses(2 * BLOCK), BLOCK);
    end = next + BLOCK;
    fv_make_usable(next, BLOCK);
    fv_advise_huge_pages(next, BLOCK, true);
  }
  next += size;
  block_record_bytes += size;
  return (struct span *)(next - size);
}

static void push(struct span **list, struct span *s) {
  s->next = *list;
  *list = s;
}

static struct span *pop(struct span **list) {
  struct span *s = *list;
  *list = s->next;
  return s;
}

// Needs the heap lock.
static struct span *take_record(size_t count, bool described) {
  size_t trailer = trailer_words(count, described);
  if (spare_spans[trailer]) {
    spare_record_bytes -= record_size(trailer);
    return pop(&spare_spans[trailer]);
  }
  all_record_bytes += record_size(trailer);
  return new_record(record_size(trailer));
}

static void describe_span(struct span *s, uintptr_t start, size_t pages, size_t size, size_t count, bool described) {
  *s = (struct span){.start = start,
                     .size = size,
                     .count = count,
                     .epoch = fv_heap.epoch,
                     .pages = pages,
                     .words = (count + 63) / 64,
                     .described = described};
  __builtin_memset(s->marks, 0, trailer_words(count, described) * WORD);
}

// The first step in freeing it, which needs no lock.
void fv_hide_span(const struct span *s) { set_page_spans(s, NULL); }

// Needs the heap lock.
void fv_free_span(struct span *s) {
  fv_forget_exposure(s);
  if (s->hollow) fv_fill_hollow(s);
  fv_free_pages(s->start, s->pages);
  if (s->class) s->class->spans--;
  else if (s->described) large_scannable_bytes -= s->size;
  size_t trailer = trailer_words(s->count, s->described);
  push(&spare_spans[trailer], s);
  spare_record_bytes += record_size(trailer);
}

static size_t span_pages(const struct class *c) {
  size_t pages = c->spans >= BUSY_CLASS_SPANS ? BUSY_CLASS_PAGES : 1;
  while (pages * PAGE_SIZE % c->size > pages * PAGE_SIZE / 8) pages++;
  return pages;
}

// Puts at least one span on the list, and at most so many.
static void take_spans(struct class *c, struct span **list, size_t most) {
  struct span *taken[MOST_AT_ONCE];
  size_t count = 0, pages = 0;
  uintptr_t start = 0;
  fv_lock(&fv_heap_lock);
  for (; count < most && c->partial && !c->partial->is_hollowing; count++) {
    struct span *s = taken[count] = pop(&c->partial);
    fv_store(&s->epoch, fv_heap.epoch);
    s->is_swept = false;
    if (s->hollow) fv_fill_hollow(s);
  }
  if (count == 0) {
    pages = span_pages(c);
    count = most;
    start = fv_take_pages(pages, &count, false);
    c->spans += count;
    for (size_t i = 0, objects = pages * PAGE_SIZE / c->size; i < count; i++) taken[i] = take_record(objects, c->described);
  }
  fv_unlock(&fv_heap_lock);
  fv_perturb();
  while (count-- > 0) {
    struct span *s = taken[count];
    if (start) {
      describe_span(s, start + count * pages * PAGE_SIZE, pages, c->size, pages * PAGE_SIZE / c->size, c->described);
      s->reciprocal = ((uint64_t)1 << RECIPROCAL_SHIFT) / c->size + 1;
      s->mask = c->mask;
      s->zeroed = fv_pages_zeroed(s->start, pages);
      s->class = c;
      set_page_spans(s, s);
    }
    push(list, s);
  }
}

static struct span *next_span(struct cache *cache, size_t class) {
  size_t used = cache->spans_used[class];
  if (!cache->ahead[class]) take_spans(&fv_classes[class], &cache->ahead[class], 1 + used / SPANS_PER_SPAN_AHEAD);
  cache->spans_used[class] = fv_min(used + 1, (MOST_AT_ONCE - 1) * SPANS_PER_SPAN_AHEAD);
  push(&cache->young, pop(&cache->ahead[class]));
  return cache->young;
}

struct cache *fv_new_cache(void) {
  struct cache *cache = fv_reserve(sizeof *cache);
  cache->next = all_caches;
  return all_caches = cache;
}

static void report(struct cache *cache) {
  fv_add(&fv_heap.allocated_bytes, cache->bytes);
  cache->bytes = 0;
}

size_t fv_bytes_until_sample(struct cache *cache, size_t rate) {
  if (rate == 1) return 0;
  cache->random = cache->random * 6364136223846793005u + ((uintptr_t)cache | 1);
  // The logarithm of a 32-bit fraction, from its exponent and a parabola through its mantissa.
  uint64_t bits = cache->random >> 32 | 1;
  int exponent = 63 - __builtin_clzll(bits);
  double mantissa = (double)bits / (double)((uint64_t)1 << exponent) - 1;
  return (size_t)((32 - exponent - mantissa * (1.3466 - 0.3466 * mantissa)) * 0.693147 * (double)rate);
}

// Shortens a run of count objects to end before the next that is to be sampled. Tells whether its first one is.
static bool plan_samples(struct cache *cache, size_t class, size_t size, size_t *count, size_t rate) {
  bool is_sampled = cache->starts_with_sample[class] || fv_bytes_until_sample(cache, rate) < size;
  size_t passed = fv_bytes_until_sample(cache, rate) / size;
  cache->starts_with_sample[class] = passed < *count - 1;
  *count = fv_min(*count, passed + 1);
  return is_sampled;
}

// Finds the next run for a class whose run is used up, and returns its first object.
// With a rate, the lowest bit of the result asks for the object to be sampled for the memory profile.
void *fv_refill(struct cache *cache, size_t handle, size_t rate) {
  struct run *run = &cache->runs[class_index(handle)];
  struct span *s = run->span;
  if (!s) {
    cache->active[cache->active_count] = class_index(handle);
    __atomic_store_n(&cache->active_count, cache->active_count + 1, __ATOMIC_RELEASE);
  }
  size_t first;
  while (!s || (first = find_bit(survivors(s), s->cursor, s->count, false)) == s->count) {
    if (s) __atomic_store_n(&s->fresh, s->count, __ATOMIC_RELEASE);
    s = next_span(cache, class_index(handle));
  }
  size_t most = object_index(s, s->start + MAX_RUN_BYTES - 1) + 1;
  size_t count = find_bit(survivors(s), first, fv_min(first + most, s->count), true) - first;
  bool is_sampled = rate && plan_samples(cache, class_index(handle), s->size, &count, rate);

  uintptr_t start = s->start + first * s->size;
  size_t bytes = count * s->size;
  fv_perturb();
  if (!s->zeroed) __builtin_memset((void *)start, 0, bytes);
  __atomic_store_n(&s->fresh, first, __ATOMIC_RELEASE);
  fv_perturb();
  __atomic_store_n(&s->cursor, first + count, __ATOMIC_RELEASE);
  // Even a racy reader on another core must not find the previous occupant's pointers.
  __atomic_thread_fence(__ATOMIC_RELEASE);
  *run = (struct run){.next = start + s->size, .limit = start + bytes, .size = s->size, .span = s};
  s->used += count;
  __atomic_store_n(&cache->allocated[class_index(handle)], cache->allocated[class_index(handle)] + count, __ATOMIC_RELEASE);
  cache->bytes += bytes;
  if (cache->bytes >= REPORT_BYTES) report(cache);
  return (void *)(start | is_sampled);
}

void *fv_alloc_described(struct cache *cache, size_t handle, const struct layout *layout, size_t rate) {
  struct run *run = &cache->runs[class_index(handle)];
  uintptr_t p = run->next;
  if (p == run->limit) p = (uintptr_t)fv_refill(cache, handle, rate);
  else run->next += run->size;
  layouts(run->span)[object_index(run->span, p)] = layout;
  return (void *)p;
}

// The object is not zeroed, and is not scanned until it has been described.
void *fv_alloc_large(size_t size, int32_t has_pointers, int32_t is_sparse) {
  size_t pages = (size + PAGE_SIZE - 1) / PAGE_SIZE, times = 1;
  fv_lock(&fv_heap_lock);
  uintptr_t start = fv_take_pages(pages, &times, is_sparse);
  struct span *s = take_record(1, has_pointers);
  describe_span(s, start, pages, size, 1, has_pointers);
  push(&young_large_spans, s);
  s->cursor = s->used = 1;
  if (has_pointers) large_scannable_bytes += size;
  large_objects++;
  large_bytes += size;
  set_page_spans(s, s);
  fv_unlock(&fv_heap_lock);
  fv_perturb();
  fv_add(&fv_heap.allocated_bytes, size);
  return (void *)s->start;
}

// With the world stopped.
struct span *fv_take_young_large_spans(void) {
  struct span *list = young_large_spans;
  young_large_spans = NULL;
  return list;
}

void fv_describe_large(uintptr_t p, const struct layout *layout) {
  __atomic_store_n(&layouts(span_of(p))[0], layout, __ATOMIC_RELEASE);
}

static size_t objects_left(const struct run *run) {
  return run->next == run->limit ? 0 : run->span->cursor - object_index(run->span, run->next);
}

// Gives back what is left of each run, with any mark that a stray pointer has put there. No marker may be running.
void fv_settle_cache(struct cache *cache) {
  for (size_t n = 0; n < cache->active_count; n++) {
    size_t i = cache->active[n];
    if (!cache->allocated[i]) continue;
    struct run *run = &cache->runs[i];
    struct span *s = run->span;
    size_t left = objects_left(run);
    // The next object is drawn for afresh. To keep a draw that had chosen it would give it two chances.
    cache->starts_with_sample[i] = false;
    fill_bits(s->marks, s->cursor - left, s->cursor, false);
    s->cursor -= left;
    s->used -= left;
    s->fresh = s->count;
    fv_classes[i].allocated += cache->allocated[i] - left;
    cache->allocated[i] = 0;
    cache->bytes -= run->limit - run->next;
    run->limit = run->next;
  }
  report(cache);
}

// Lets go of the cache's spans, as every cache must before a sweep. It is settled.
void fv_empty_cache(struct cache *cache) {
  while (cache->active_count > 0) {
    size_t i = cache->active[--cache->active_count];
    cache->runs[i].span = NULL;
    if (cache->spans_used[i] > SPANS_PER_SPAN_AHEAD)
      while (cache->ahead[i]) push(&cache->young, pop(&cache->ahead[i]));
    cache->spans_used[i] = 0;
  }
  fv_add_young_spans(cache->young);
  cache->young = NULL;
}

// The start of the object that p points into, or 0 if that is not in the heap.
uintptr_t fv_object_start(uintptr_t p) {
  struct span *s = span_of(p);
  return s ? s->start + object_index(s, p) * s->size : 0;
}

uintptr_t fv_used_object(uintptr_t p) {
  struct span *s = span_of(p);
  size_t index = s ? object_index(s, p) : 0;
  return s && index < s->count && is_in_use(s, index) ? s->start + index * s->size : 0;
}

uintptr_t fv_heap_base(void) { return HEAP_BASE; }

struct span *fv_span_of(uintptr_t p) { return span_of(p); }

// The first word of the object, from this one on, that may hold a pointer, or -1.
intptr_t fv_next_pointer_word(uintptr_t object, size_t word) {
  struct span *s = span_of(object);
  if (!s->described) return word < 64 && s->mask >> word ? (intptr_t)word + __builtin_ctzll(s->mask >> word) : -1;
  const struct layout *layout = __atomic_load_n(&layouts(s)[object_index(s, object)], __ATOMIC_ACQUIRE);
  if (!layout || !layout->pointer_words) return -1;
  size_t stride = layout->stride / WORD, element = word - word % stride;
  size_t found = find_bit(layout->mask, word - element, layout->pointer_words, true);
  if (found == layout->pointer_words) found = stride + find_bit(layout->mask, 0, layout->pointer_words, true);
  return element + found < s->size / WORD / stride * stride ? (intptr_t)(element + found) : -1;
}

// Whether the heap object at from has a pointer into the one that starts at object.
int32_t fv_points_to(uintptr_t from, uintptr_t object) {
  uintptr_t start = fv_object_start(from);
  for (intptr_t word = -1; start && (word = fv_next_pointer_word(start, word + 1)) >= 0;)
    if (fv_object_start(((uintptr_t *)start)[word]) == object) return true;
  return false;
}

// The objects that the caches have handed out since they were settled, by class. Each may be allocating meanwhile.
static void count_handed_out(size_t *counts) {
  __builtin_memset(counts, 0, fv_class_count * sizeof *counts);
  for (struct cache *cache = all_caches; cache; cache = cache->next)
    for (size_t n = __atomic_load_n(&cache->active_count, __ATOMIC_ACQUIRE); n > 0; n--) {
      size_t i = cache->active[n - 1], taken = __atomic_load_n(&cache->allocated[i], __ATOMIC_ACQUIRE);
      size_t left = fv_load(&cache->runs[i].limit) - fv_load(&cache->runs[i].next);
      counts[i] += taken - fv_min(taken, (uint32_t)fv_min(left, MAX_RUN_BYTES) / (uint32_t)fv_classes[i].size);
    }
}

void fv_heap_census(struct heap_census *census, const uint8_t *by_words, uint64_t *allocated, uint64_t *freed, size_t large) {
  static size_t handed_out[MAX_CLASSES];
  fv_lock(&fv_heap_lock);
  count_handed_out(handed_out);
  *census = (struct heap_census){.totals = fv_heap,
                                 .scannable = large_scannable_bytes,
                                 .cache_size = fv_class_count * (sizeof(struct run) + sizeof(size_t)),
                                 .span_records = all_record_bytes - spare_record_bytes,
                                 .spare_span_records = spare_record_bytes,
                                 .other_records = fv_permanent_bytes() + block_record_bytes - all_record_bytes};
  census->totals.allocated_bytes = large_bytes;
  census->totals.allocated_objects = allocated[large] = large_objects;
  freed[large] = fv_heap.freed_objects;
  for (size_t i = 0; i < fv_class_count; i++) {
    struct class *c = &fv_classes[i];
    // A run that is being replaced may be misread, and a count must never fall.
    if (c->allocated + handed_out[i] > c->reported) c->reported = c->allocated + handed_out[i];
    census->totals.allocated_objects += c->reported;
    census->totals.allocated_bytes += c->reported * c->size;
    allocated[by_words[c->size / WORD]] += c->reported;
    freed[by_words[c->size / WORD]] += c->freed;
    freed[large] -= c->freed;
    if (c->mask || c->described) census->scannable += (c->reported - c->freed) * c->size;
  }
  fv_unlock(&fv_heap_lock);
}
