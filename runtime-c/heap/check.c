// The checking mode's view of the marks, between marking and sweeping. runtime-go/heap/check.go says what it is for.
#include "mark.h"

// Whether p leads to an object that is about to be freed.
int32_t fv_is_missed(uintptr_t p) { return !fv_is_marked(p) && fv_used_object(p); }

// Whether p, during marking, leads to where an object may yet be allocated.
int32_t fv_is_stray(uintptr_t p) {
  if (p - HEAP_BASE >= HEAP_LIMIT) return false;
  struct span *s = span_of(p);
  if (!s) return true;
  size_t index = object_index(s, p);
  if (!s->class || index >= s->count || test_bit(survivors(s), index)) return false;
  return !is_in_use(s, index) || index >= __atomic_load_n(&s->fresh, __ATOMIC_ACQUIRE);
}

// Goes through every global and every object that stays. Returns the address of a missed pointer, or 0.
uintptr_t fv_find_missed_pointer(void) {
  for (uintptr_t at = fv_globals.low; at < fv_globals.high; at += WORD)
    if (test_bit(fv_globals.masks, (at - fv_globals.low) / WORD) && fv_is_missed(fv_load((uintptr_t *)at))) return at;
  for (size_t page = 0; page < fv_load(&fv_heap.mapped) / PAGE_SIZE;) {
    struct span *s = span_of(HEAP_BASE + page * PAGE_SIZE);
    page = s ? (s->start - HEAP_BASE) / PAGE_SIZE + s->pages : page + 1;
    for (size_t i = 0; s && (s->mask || s->described) && i < s->count; i++) {
      uintptr_t *words = (uintptr_t *)(s->start + i * s->size);
      if (!is_in_use(s, i) || !fv_is_marked((uintptr_t)words)) continue;
      for (intptr_t word = -1; (word = fv_next_pointer_word((uintptr_t)words, word + 1)) >= 0;)
        if (fv_is_missed(fv_load(&words[word]))) return (uintptr_t)&words[word];
    }
  }
  return 0;
}
