// GODEBUG=gccheckmark=1: when marking has ended, goes through every marked object and every global again, with the world
// stopped. None may point to an object that is about to be freed.
#include "mark.h"

static bool is_missed(uintptr_t p) {
  struct span *s = span_of(p);
  size_t index = s ? object_index(s, p) : 0;
  return s && index < s->count && is_in_use(s, index) && !is_marked(s, index);
}

// Returns the address of such a pointer, or 0.
uintptr_t fv_find_missed_pointer(void) {
  for (uintptr_t at = fv_globals.low; at < fv_globals.high; at += WORD)
    if (test_bit(fv_globals.masks, (at - fv_globals.low) / WORD) && is_missed(*(uintptr_t *)at)) return at;
  for (size_t page = 0; page < fv_heap.mapped / PAGE_SIZE;) {
    struct span *s = fv_page_spans[page];
    page += s ? s->pages : 1;
    for (size_t i = 0; s && (s->mask || s->described) && i < s->count; i++) {
      if (!is_marked(s, i)) continue;
      uintptr_t *words = (uintptr_t *)(s->start + i * s->size);
      for (intptr_t word = -1; (word = fv_next_pointer_word((uintptr_t)words, word + 1)) >= 0;)
        if (is_missed(words[word])) return (uintptr_t)&words[word];
    }
  }
  return 0;
}
