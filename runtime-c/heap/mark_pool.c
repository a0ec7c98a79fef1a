// The work that markers share, and the end of a round: the last to leave closes it, if nothing is left.
#include "mark.h"

// A marker that has been asked to share waits for so many steps before it takes itself to be alone again.
enum { PATIENCE = 16 };

struct packet {
  struct packet *next;
  size_t count;
  struct item items[PACKET_ITEMS];
};

static struct {
  uint32_t lock;
  uint32_t busy;
  bool is_open;
  bool is_exclusive; // the one marker is alone, and no other may enter
  bool is_wanted;    // some marker found no work, or could not enter
  struct packet *full, *spare;
} pool __attribute__((aligned(64)));

struct marker *fv_new_marker(void) {
  struct marker *m = fv_permanent(sizeof *m);
  m->top = m->items;
  return m;
}

void fv_open_round(void) {
  fv_lock(&pool.lock);
  fv_store(&pool.is_open, true);
  fv_store(&pool.is_wanted, false);
  fv_unlock(&pool.lock);
}

int32_t fv_is_round_over(void) { return !__atomic_load_n(&pool.is_open, __ATOMIC_ACQUIRE); }

int32_t fv_enter_round(struct marker *m) {
  fv_lock(&pool.lock);
  bool may_enter = pool.is_open && !pool.is_exclusive;
  if (may_enter) pool.is_exclusive = m->is_alone = ++pool.busy == 1 && !pool.is_wanted;
  else if (pool.is_open) fv_store(&pool.is_wanted, true);
  fv_unlock(&pool.lock);
  return may_enter;
}

static void put_packet(const struct item *items, size_t count) {
  fv_lock(&pool.lock);
  struct packet *packet = pool.spare;
  if (packet) pool.spare = packet->next;
  else packet = fv_permanent(sizeof *packet);
  packet->count = count;
  __builtin_memcpy(packet->items, items, count * sizeof *items);
  packet->next = pool.full;
  fv_store(&pool.full, packet);
  fv_unlock(&pool.lock);
}

void fv_leave_round(struct marker *m, int32_t has_stacks) {
  for (struct item *next = m->items; next < m->top; next += PACKET_ITEMS)
    put_packet(next, fv_min(m->top - next, PACKET_ITEMS));
  m->top = m->items;
  fv_perturb();
  fv_lock(&pool.lock);
  pool.is_exclusive = false;
  if (--pool.busy == 0 && !pool.full && !fv_has_cards() && !has_stacks)
    __atomic_store_n(&pool.is_open, false, __ATOMIC_RELEASE);
  fv_unlock(&pool.lock);
}

// Moves the older half of a stack to the pool, and returns its new top.
struct item *fv_give_away(struct marker *m, struct item *top) {
  size_t count = fv_min((top - m->items + 1) / 2, PACKET_ITEMS);
  put_packet(m->items, count);
  __builtin_memmove(m->items, m->items + count, (top - m->items - count) * sizeof *top);
  return top - count;
}

// Fills an empty stack.
bool fv_take_work(struct marker *m) {
  struct packet *packet = NULL;
  if (fv_load(&pool.full)) {
    fv_lock(&pool.lock);
    if ((packet = pool.full)) {
      fv_store(&pool.full, packet->next);
      __builtin_memcpy(m->items, packet->items, packet->count * sizeof *m->items);
      m->top = m->items + packet->count;
      packet->next = pool.spare;
      pool.spare = packet;
    }
    fv_unlock(&pool.lock);
  }
  if (!packet && fv_load(&pool.busy) > 1 && !fv_has_cards()) fv_store(&pool.is_wanted, true);
  return packet;
}

// To be called between steps.
void fv_share_work(struct marker *m) {
  bool is_wanted = fv_load(&pool.is_wanted);
  fv_perturb();
  if (is_wanted) {
    fv_store(&pool.is_wanted, false);
    m->patience = PATIENCE;
    if (m->top > m->items + 1 && !fv_load(&pool.full)) m->top = fv_give_away(m, m->top);
  } else if (m->patience > 0) {
    m->patience--;
  }
  if (m->is_alone == (m->patience == 0 && fv_load(&pool.busy) == 1)) return;
  fv_lock(&pool.lock);
  pool.is_exclusive = m->is_alone = m->patience == 0 && pool.busy == 1;
  fv_unlock(&pool.lock);
}
