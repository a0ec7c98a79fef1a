// The heap is one address range, cut into pages. A span is a run of pages that holds objects of one class,
// or a single large object. A class fixes the size and, up to 64 words, where the pointers are, so that
// allocating such an object writes neither a header nor a bitmap. Objects never move.
#ifndef FV_HEAP_H
#define FV_HEAP_H

#include "bitmap.h"

// Chosen at the start, as a multiple of 4 MiB.
extern uintptr_t fv_heap_address;
#define HEAP_BASE fv_heap_address
#ifdef RACE
#define HEAP_LIMIT ((size_t)128 << 30) // the detector has shadow memory for no more
void fv_race_cover(uintptr_t start, size_t size);
#else
#define HEAP_LIMIT ((size_t)1 << HEAP_ADDRESS_BITS)
#define fv_race_cover(start, size)
#endif

enum { PAGE_SIZE = 8192, WORD = 8, MAX_MASKED_SIZE = 64 * WORD, MAX_CLASSES = 1 << 14, RECIPROCAL_SHIFT = 40 };

// See docs/runtime-interface.md.
struct layout {
  size_t size, stride, pointer_words;
  const uint64_t *mask;
  uintptr_t cache[2];
};

struct span {
  uintptr_t start;
  uint64_t reciprocal; // of size, to find an object's index without dividing; 0 for a large object
  size_t size;         // of each object
  uint64_t mask;       // the words of each object that hold pointers
  uint16_t count;
  uint16_t cursor; // objects below it are in use; the others only if they survived the last collection
  uint16_t fresh;  // objects from here on may be in a run, and be written without a barrier
  uint16_t used;   // how many objects are in use
  uint32_t epoch;  // that of the heap when it was last taken to allocate from, or swept
  uint32_t pages;
  uint16_t words;  // in each bitmap
  bool described;  // each object has a layout of its own, in place of mask
  bool zeroed;     // the objects from the cursor on are known to be zero
  bool is_swept;   // and not taken to allocate from since
  bool was_idle;   // nor between the last two sweeps of it
  bool is_hollowing; // it must not be taken meanwhile
  uint8_t hollow;  // how many of the system's pages within it have been given back
  struct class *class; // null for a large object
  struct span *next;   // among the partial, young or spare ones, or those that a cache has taken ahead
  uint64_t marks[]; // then the survivors, then the layouts of a described span
};

static inline uint64_t *survivors(struct span *s) { return s->marks + s->words; }
static inline const struct layout **layouts(struct span *s) { return (void *)(s->marks + 2 * s->words); }
static inline size_t object_index(const struct span *s, uintptr_t p) {
  return (p - s->start) * s->reciprocal >> RECIPROCAL_SHIFT;
}

// The collector may look while a processor allocates. Whoever sees the cursor pass an object also sees it zeroed.
static inline bool is_in_use(struct span *s, size_t index) {
  return index < __atomic_load_n(&s->cursor, __ATOMIC_ACQUIRE) || test_bit(survivors(s), index);
}

struct class {
  size_t size;
  uint64_t mask;
  bool described;
  uint32_t spans;
  struct span *partial; // spans with free objects that no cache holds
  struct class *collision;
  struct class *shared; // holds its objects while its shape is rare
  uint32_t asked_in, asked; // the epoch, and how many objects went there in it
  size_t allocated, freed; // objects, ever; the first as of when the caches were last counted
  size_t reported;         // the most that a census has found allocated
};

// Free, zeroed objects from next up to limit. Go code takes them by advancing next.
struct run {
  uintptr_t next, limit;
  size_t size;
  struct span *span;
};

// What one processor allocates from. Go code names a class by the offset of its run, its handle.
struct cache {
  uintptr_t empty_run[2]; // handle 0, which layouts start with, leads to the slow path
  struct run runs[MAX_CLASSES];
  size_t allocated[MAX_CLASSES]; // handed to runs, and not yet counted in the class
  size_t bytes;                  // the same, and not yet counted in fv_heap
  uint64_t random;
  struct cache *next;
  struct span *young; // those that it has allocated from in this epoch
  size_t active_count;
  uint16_t active[MAX_CLASSES]; // the classes whose runs have a span, so that a pause need not look at the others
  bool starts_with_sample[MAX_CLASSES]; // of the next run
  uint8_t spans_used[MAX_CLASSES];      // in this epoch, up to a limit
  struct span *ahead[MAX_CLASSES];      // taken, and still to be used
};

static inline size_t class_index(size_t handle) { return (handle - offsetof(struct cache, runs)) / sizeof(struct run); }

// Mirrored by heapTotals in runtime-go/heap/alloc.go.
struct heap {
  size_t mapped;
  size_t in_spans;
  size_t idle_resident; // free pages that the system has not been given back
  size_t resident_goal; // set by the pacer
  uint64_t sticky;      // all ones in a minor collection, where the survivors of the last one count as marked
  uint32_t epoch;       // changes at the end of each marking, and is never 0
  uint32_t spared;      // from then until the next marking, that epoch; or else 0
  uint32_t wants_prepared; // the heap is growing steadily, and is close to pages that were never touched
  char padding[12];     // the rest changes often
  size_t allocated_bytes, allocated_objects; // only a census fills in the second
  size_t freed_bytes, freed_objects;
  size_t retaken; // bytes of pages that were given back and then taken again, ever
  size_t hollow;  // bytes within spans that have been given back
  size_t recent_need; // set by the pacer: free pages stay resident up to this too, as they were in use a moment ago
};

extern struct heap fv_heap;
extern uint32_t fv_heap_lock;
extern struct span **fv_page_spans;
extern struct class fv_classes[MAX_CLASSES];
extern size_t fv_class_count;

static inline struct span *span_of(uintptr_t p) {
  return p - HEAP_BASE < fv_load(&fv_heap.mapped) ? fv_load(&fv_page_spans[(p - HEAP_BASE) / PAGE_SIZE]) : NULL;
}

static inline bool is_marked(struct span *s, size_t index) {
  return (fv_load(&s->marks[index / 64]) | (survivors(s)[index / 64] & fv_heap.sticky)) >> index % 64 & 1;
}

// One byte for each card of 4 GiB of addresses, which all others share. It is 0 if the card is dirty. The byte of its
// group is then 0 too, so that a pause need not read all the cards.
enum { CARD_COUNT = ((size_t)1 << 32) / CARD_SIZE };
extern uint8_t fv_cards[CARD_COUNT], fv_card_groups[CARD_COUNT >> CARD_GROUP_SHIFT];

static inline void mark_card(uintptr_t p) {
  size_t card = (uint32_t)p / CARD_SIZE;
  if (!fv_load(&fv_cards[card])) return;
  fv_store(&fv_cards[card], 0);
  if (fv_load(&fv_card_groups[card >> CARD_GROUP_SHIFT])) fv_store(&fv_card_groups[card >> CARD_GROUP_SHIFT], 0);
}

// placement.c
uintptr_t fv_place_heap(void);

// pages.c. Taking and freeing need the heap lock, which taking many pages may let go of for a while.
struct heap *fv_heap_init(void);
uintptr_t fv_take_pages(size_t count, size_t *times, bool is_sparse);
void fv_free_pages(uintptr_t start, size_t count);
bool fv_pages_zeroed(uintptr_t start, size_t count);
void fv_zero_pages(uintptr_t start, size_t size);
void fv_prepare_pages(void);
void fv_plan_trim(void);
int32_t fv_trim_some(void);

// huge_pages.c, under the heap lock.
enum { HUGE_PAGE = 2 << 20 };
void fv_map_regions(uintptr_t start, size_t size, bool are_huge);
void fv_split_region(uintptr_t address);
bool fv_is_region_split(uintptr_t address);
void fv_mend_region(uintptr_t address);

// hollow.c
void fv_fill_hollow(struct span *s);
void fv_plan_hollowing(size_t system_page_size, int32_t is_pressed);
int32_t fv_hollow_some(void);

// classes.c
uint64_t fv_repeat_mask(const struct layout *layout, size_t words);
size_t fv_class_handle(size_t size, const struct layout *layout, size_t processors);
size_t fv_usual_handle(size_t handle, size_t processors);
struct layout *fv_intern_layout(size_t size, size_t pointer_words, const uint8_t *mask);

// spans.c
struct cache *fv_new_cache(void);
void *fv_refill(struct cache *cache, size_t handle, size_t sampling_rate);
void *fv_alloc_described(struct cache *cache, size_t handle, const struct layout *layout, size_t sampling_rate);
void *fv_alloc_large(size_t size, int32_t has_pointers, int32_t is_sparse);
void fv_describe_large(uintptr_t p, const struct layout *layout);
void fv_hide_span(const struct span *s);
void fv_free_span(struct span *s);
struct span *fv_take_young_large_spans(void);
void fv_settle_cache(struct cache *cache);
void fv_empty_cache(struct cache *cache);
uintptr_t fv_object_start(uintptr_t p);
uintptr_t fv_used_object(uintptr_t p);
struct span *fv_span_of(uintptr_t p);
intptr_t fv_next_pointer_word(uintptr_t object, size_t word);
int32_t fv_points_to(uintptr_t from, uintptr_t object);

// Also spans.c. No pause may come meanwhile. Mirrored in runtime-go/heap/statistics.go.
struct heap_census {
  struct heap totals;
  size_t scannable;  // the bytes of objects that can hold pointers
  size_t cache_size; // the part of one that is in use
  size_t span_records, spare_span_records, other_records;
};
void fv_heap_census(struct heap_census *census, const uint8_t *by_words, uint64_t *allocated, uint64_t *freed, size_t large);

// border.c
void fv_forget_exposure(const struct span *s);

// sweep.c
void fv_add_young_spans(struct span *list);
void fv_start_sweep(void);
enum { SWEEP_IS_OVER, SWEPT_SOME, OTHERS_SWEEP };
int32_t fv_sweep_some(int32_t poisons);

#endif
