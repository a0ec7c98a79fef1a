// Pointers that are stored without a barrier: by C, by assembly, or as integers and bytes. Each is handled where the
// address leaves the compiler's sight, by having the memory that it leads to scanned again.
#include "mark.h"

enum { ONCE = 1, ALWAYS = 2 }; // for the next round, and for every round until the page is freed

static uint8_t *page_states; // null until one is set
static bool are_globals_due; // all of them, for the next round
static uintptr_t exposed_low = UINTPTR_MAX, exposed_high; // among the globals
static size_t exposed_pages;                              // at the last harvest

static bool holds_pointers(const struct span *s) { return s && (s->mask || s->described); }

static bool is_global(uintptr_t p) {
  if (!__atomic_load_n(&fv_globals.masks, __ATOMIC_ACQUIRE)) fv_map_globals();
  return p >= fv_globals.low && p < fv_globals.high;
}

static void set_state(uint8_t *state, uint8_t bit) {
  if (!(fv_load(state) & bit)) __atomic_fetch_or(state, bit, __ATOMIC_RELAXED);
}

static uint8_t *state_of(uintptr_t p) {
  if (!__atomic_load_n(&page_states, __ATOMIC_ACQUIRE)) {
    fv_lock(&fv_heap_lock);
    if (!page_states) __atomic_store_n(&page_states, fv_reserve(HEAP_LIMIT / PAGE_SIZE), __ATOMIC_RELEASE);
    fv_unlock(&fv_heap_lock);
  }
  return &page_states[(p - HEAP_BASE) / PAGE_SIZE];
}

// A whole span has the state, so its first page answers for the rest. Nothing can stop the world in between.
static void set_span_state(const struct span *s, uint8_t bit) {
  uint8_t *states = state_of(s->start);
  for (size_t i = fv_load(states) & bit ? 0 : s->pages; i > 0; i--) set_state(&states[i - 1], bit);
}

// Has the next round scan the object or the global that p is in. Gives where that ends, or 0 if it has no pointers.
static uintptr_t rescan(uintptr_t p) {
  struct span *s = span_of(p);
  if (!s && is_global(p)) {
    if (!fv_load(&are_globals_due)) fv_store(&are_globals_due, true);
    return fv_globals.end;
  }
  if (!holds_pointers(s) || object_index(s, p) >= s->count) return 0;
  if (s->mask) mark_card(p);
  else set_span_state(s, ONCE);
  return s->start + (object_index(s, p) + 1) * s->size;
}

// Comes after foreign code that was given p, and covers what the first bytes there point to as well.
void fv_mark_reach(uintptr_t p, size_t bytes) {
  uintptr_t end = rescan(p);
  if (!end) return;
  end = fv_min(end, p + bytes);
  for (uintptr_t at = p & -WORD; at + WORD <= end; at += WORD) rescan(fv_load((uintptr_t *)at));
}

static void expose_globals(uintptr_t low, uintptr_t high) {
  if (low >= fv_load(&exposed_low) && high <= fv_load(&exposed_high)) return;
  fv_lock(&fv_heap_lock);
  if (low < exposed_low) fv_store(&exposed_low, low);
  if (high > exposed_high) fv_store(&exposed_high, high);
  fv_unlock(&fv_heap_lock);
}

static void mark_global_cards(uintptr_t low, uintptr_t high) {
  for (uintptr_t card = low & -(uintptr_t)CARD_SIZE; card < high; card += CARD_SIZE)
    if (fv_globals.masks[(card - fv_globals.low) / CARD_SIZE]) mark_card(card);
}

static __attribute__((noinline)) void expose_if_global(uintptr_t p, size_t size) {
  if (!is_global(p)) return;
  size_t end = (fv_min(p + size, fv_globals.high) - fv_globals.low + WORD - 1) / WORD;
  if (find_bit(fv_globals.masks, (p - fv_globals.low) / WORD, end, true) < end) expose_globals(p, fv_globals.low + end * WORD);
}

static __attribute__((noinline)) void expose_if_pointers(const struct span *s, uintptr_t p, size_t size) {
  if (object_index(s, p) >= s->count) return;
  uintptr_t object = s->start + object_index(s, p) * s->size;
  intptr_t word = fv_next_pointer_word(object, (p - object) / WORD);
  if (word >= 0 && object + word * WORD < p + size) set_span_state(s, ALWAYS);
}

// The bytes at p are about to be seen as integers, by code that may keep their address and write at any time. Some
// libraries come here in every operation, so the usual answers need no further call.
void fv_expose(uintptr_t p, size_t size) {
  struct span *s = span_of(p);
  if (!s) return expose_if_global(p, size);
  if (!holds_pointers(s)) return;
  const uint8_t *states = __atomic_load_n(&page_states, __ATOMIC_ACQUIRE);
  if (states && fv_load(&states[(s->start - HEAP_BASE) / PAGE_SIZE]) & ALWAYS) return;
  size_t offset = p - s->start - object_index(s, p) * s->size;
  if (s->mask && !(s->mask >> offset / WORD & low_bits(fv_min((offset % WORD + size - (size > 0)) / WORD + 1, 64)))) return;
  expose_if_pointers(s, p, size);
}

// Needs the heap lock.
void fv_forget_exposure(const struct span *s) {
  uint8_t *states = page_states ? state_of(s->start) : NULL;
  if (states && fv_load(states)) __builtin_memset(states, 0, s->pages);
}

// Turns the states into dirty cards, with the world stopped.
void fv_mark_exposed_cards(void) {
  if (are_globals_due) mark_global_cards(fv_globals.low, fv_globals.high);
  else mark_global_cards(exposed_low, exposed_high);
  are_globals_due = false;
  exposed_pages = 0;
  for (size_t page = 0; page_states && page < fv_heap.mapped / PAGE_SIZE; page++) {
    if (page % WORD == 0 && *(uint64_t *)&page_states[page] == 0) {
      page += WORD - 1;
    } else if (page_states[page]) {
      fv_mark_cards(HEAP_BASE + page * PAGE_SIZE, PAGE_SIZE);
      if (page_states[page] &= ALWAYS) exposed_pages++;
    }
  }
}

// So many cards are dirty in every round.
size_t fv_exposed_cards(void) { return exposed_pages * (PAGE_SIZE / CARD_SIZE); }
