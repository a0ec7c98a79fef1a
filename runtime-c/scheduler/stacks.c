// The memory of goroutines' stacks. It is cut from large mappings and used again, since a mapping for each stack, or a
// hole for each that is freed, would soon reach the system's limit on them. This is C because a stack check calls it,
// with any of the runtime's locks held.
#include "system/os.h"

enum { SLAB = 16 << 20, LARGEST_POOLED = 4 << 20 };

struct spare {
  struct spare *next;
  uintptr_t address;
};

static uint32_t lock;
static uintptr_t slab_next, slab_end;
static struct spare *spares[64], *unused_records; // by the logarithm of the size

static bool is_pooled(size_t size) { return size <= LARGEST_POOLED && (size & (size - 1)) == 0; }

static struct spare *move(struct spare **from, struct spare **to) {
  struct spare *spare = *from;
  *from = spare->next;
  spare->next = *to;
  return *to = spare;
}

// The size to ask for, if so many bytes are wanted.
size_t fv_stack_size(size_t wanted) {
  return wanted > LARGEST_POOLED ? fv_round_up(wanted, 1 << 16) : (size_t)2 << (63 - __builtin_clzll(wanted - 1));
}

uintptr_t fv_take_stack(size_t size) {
  if (!is_pooled(size)) return (uintptr_t)fv_reserve(size);
  fv_lock(&lock);
  struct spare **list = &spares[__builtin_ctzll(size)];
  if (!*list && slab_end - slab_next < size) {
    slab_next = (uintptr_t)fv_reserve(SLAB);
    slab_end = slab_next + SLAB;
  }
  uintptr_t address = *list ? move(list, &unused_records)->address : (slab_next += size) - size;
  fv_unlock(&lock);
  return address;
}

void fv_free_stack(uintptr_t address, size_t size) {
  if (!is_pooled(size)) return fv_unmap(address, size);
  // Locked memory stays, which does no harm.
  bool is_discarded = fv_discard(address, size);
  (void)is_discarded;
  fv_lock(&lock);
  if (!unused_records) unused_records = fv_permanent(sizeof(struct spare));
  move(&unused_records, &spares[__builtin_ctzll(size)])->address = address;
  fv_unlock(&lock);
}
