// Marking. runtime-go/heap/marking.go drives it, in rounds: a round starts with the world stopped, from the dirty cards
// and some stacks, and is over when all that they reach is marked. Any thread may help meanwhile.
#ifndef FV_MARK_H
#define FV_MARK_H

#include "heap.h"

enum { PACKET_ITEMS = 1024, STACK_ITEMS = 2 * PACKET_ITEMS };

// An object to scan and its pointer mask; or, with DESCRIBED in the address, a part of one with a layout, and its length.
struct item {
  uintptr_t address;
  uint64_t detail;
};
enum { DESCRIBED = 1 };

enum { WAITING_POINTERS = 16 };

// One thread's share of the work.
struct marker {
  struct item *top;
  size_t oldest;
  uintptr_t waiting[WAITING_POINTERS]; // for the records of their spans to be fetched; 0 between steps
  bool is_alone;   // so that it may set marks without atomic instructions
  uint32_t patience;
  struct item items[STACK_ITEMS + 128]; // one step may pass STACK_ITEMS by 64 words, or by 64 halvings
};

// mark_pool.c. A marker holds work only between entering and leaving.
struct marker *fv_new_marker(void);
void fv_open_round(void);
int32_t fv_is_round_over(void);
int32_t fv_enter_round(struct marker *m);
void fv_leave_round(struct marker *m, int32_t has_stacks);
struct item *fv_give_away(struct marker *m, struct item *top);
bool fv_take_work(struct marker *m);
void fv_share_work(struct marker *m);

// cards.c
struct root {
  uintptr_t address;
  const struct layout *layout;
};
// The cards that were dirty among 64, which start at this offset within 4 GiB.
struct card_group {
  uintptr_t offset;
  uint64_t dirty;
};
extern struct globals {
  uintptr_t low, high; // whole cards
  uintptr_t end;       // of the last variable
  size_t bytes;
  uint64_t *masks; // the pointers of each card
} fv_globals;
extern bool fv_is_first_round;
// The first address, from the start of the globals on, that has the card at this offset.
static inline uintptr_t global_at(uintptr_t offset) { return fv_globals.low + (uint32_t)(offset - fv_globals.low); }
void fv_mark_cards(uintptr_t p, size_t size);
void *fv_move_pointers(void *to, const void *from, size_t size);
size_t fv_map_globals(void);
size_t fv_harvest_cards(int32_t is_first_round);
bool fv_has_cards(void);
void fv_count_card_effort(size_t effort);
size_t fv_card_effort(void);
const struct card_group *fv_take_cards(void);

// mark.c. Efforts are in units of about one small object.
size_t fv_mark_some(struct marker *m);
void fv_mark_range(struct marker *m, uintptr_t low, uintptr_t high);
void fv_mark_children(struct marker *m, uintptr_t p);
int32_t fv_is_marked(uintptr_t p);

// border.c
void fv_mark_reach(uintptr_t p, size_t bytes);
void fv_expose(uintptr_t p, size_t size);
void fv_mark_exposed_cards(void);
size_t fv_exposed_cards(void);

// check.c
int32_t fv_is_missed(uintptr_t p);
int32_t fv_is_stray(uintptr_t p);
uintptr_t fv_find_missed_pointer(void);

#endif
