// Marks everything that the roots reach, while the world is stopped. Each marker works depth first from a
// stack of its own, and gives the older half away when it overflows or another marker is idle. Helpers join
// only once there has been enough work to pay for waking them. Any word is safe to follow, pointer or not.
#include "heap.h"

#define INLINE static inline __attribute__((always_inline))

enum { PACKET_ITEMS = 1024, STACK_ITEMS = 2 * PACKET_ITEMS, PREFETCH_DEPTH = 8 };
enum { SLICE_BYTES = 16 << 10, ITEMS_BETWEEN_OFFERS = 256, OFFERS_BEFORE_SHARING = 32 };

// The low bits of an item's address say what its detail is.
enum {
  MASKED,      // the object's pointer mask
  DESCRIBED,   // the length of a part of an object that has a layout
  CONSERVATIVE // the length of a part of a stack
};
enum { KIND_BITS = 3 };

struct item {
  uintptr_t address;
  uint64_t detail;
};

struct packet {
  struct packet *next;
  size_t count;
  struct item items[PACKET_ITEMS];
};

struct marker {
  struct item *top;
  struct item items[STACK_ITEMS + 128]; // one step may pass STACK_ITEMS by 64 words, or by 64 halvings
};

static struct {
  uint32_t lock;
  uint32_t changes; // a futex: counts new packets and finished markers
  uint32_t sleepers;
  uint32_t busy, markers;
  struct packet *full, *spare;
} pool __attribute__((aligned(64)));

static bool parallel __attribute__((aligned(64)));
static struct marker leader;

static void announce(void) {
  fv_add(&pool.changes, 1);
  if (__atomic_load_n(&pool.sleepers, __ATOMIC_SEQ_CST)) fv_futex_wake(&pool.changes, INT32_MAX);
}

static void invite_helpers(void) {
  __atomic_store_n(&parallel, true, __ATOMIC_RELEASE);
  announce();
}

static void await_change(uint32_t seen) {
  for (int i = 0; i < 200 && fv_load(&parallel); i++) {
    if (fv_load(&pool.changes) != seen) return;
    fv_pause(8);
  }
  fv_add(&pool.sleepers, 1);
  fv_futex_wait(&pool.changes, seen, -1);
  fv_add(&pool.sleepers, -1);
}

// Moves the older half of a stack to the pool, and returns its new top.
static struct item *give_away(struct marker *m, struct item *top) {
  size_t count = fv_min((top - m->items + 1) / 2, PACKET_ITEMS);
  fv_lock(&pool.lock);
  struct packet *packet = pool.spare;
  if (packet) pool.spare = packet->next;
  else packet = fv_permanent(sizeof *packet);
  packet->count = count;
  __builtin_memcpy(packet->items, m->items, count * sizeof *top);
  packet->next = pool.full;
  pool.full = packet;
  fv_unlock(&pool.lock);
  __builtin_memmove(m->items, m->items + count, (top - m->items - count) * sizeof *top);
  if (parallel) announce();
  return top - count;
}

// Fills an empty stack from the pool, whose lock is held.
static bool take_packet(struct marker *m) {
  struct packet *packet = pool.full;
  if (!packet) return false;
  pool.full = packet->next;
  __builtin_memcpy(m->items, packet->items, packet->count * sizeof *m->items);
  m->top = m->items + packet->count;
  packet->next = pool.spare;
  pool.spare = packet;
  pool.busy++;
  return true;
}

INLINE struct item *make_room(struct marker *m, struct item *top) {
  return __builtin_expect(top >= m->items + STACK_ITEMS, 0) ? give_away(m, top) : top;
}

INLINE struct item *push_contents(struct item *top, const struct span *s, size_t index) {
  uintptr_t object = s->start + index * s->size;
  if (s->mask) *top++ = (struct item){object, s->mask};
  else if (s->described) *top++ = (struct item){object | DESCRIBED, s->size};
  return top;
}

// Two markers may both find an object unmarked. It is then scanned twice, which does no harm.
INLINE struct item *follow(struct item *top, uintptr_t p) {
  struct span *s = span_of(p);
  if (!s) return top;
  size_t index = object_index(s, p);
  if (index >= s->count) return top;
  uint64_t *word = &s->marks[index / 64], bit = (uint64_t)1 << index % 64, marks = fv_load(word);
  if (marks & bit) return top;
  if (parallel) __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
  else *word = marks | bit;
  return push_contents(top, s, index);
}

// The last pointer is pushed first, so that objects are visited in the order they were probably allocated.
INLINE struct item *scan_masked(struct marker *m, struct item *top, uintptr_t address, uint64_t mask) {
  top = make_room(m, top);
  while (mask) {
    size_t i = 63 - __builtin_clzll(mask);
    mask ^= (uint64_t)1 << i;
    top = follow(top, ((uintptr_t *)address)[i]);
  }
  return top;
}

static struct item *scan_array(struct marker *m, struct item *top, uintptr_t address, size_t size,
                               const struct layout *layout) {
  size_t stride = layout->stride;
  uintptr_t end = address + size / stride * stride;
  if (stride <= MAX_MASKED_SIZE) {
    size_t step = MAX_MASKED_SIZE / stride * stride;
    uint64_t mask = fv_repeat_mask(layout, step / WORD);
    for (; address < end; address += step)
      top = scan_masked(m, top, address, mask & low_bits(fv_min(end - address, step) / WORD));
    return top;
  }
  for (; address < end; address += stride)
    for (size_t i = 0; i * 64 < layout->pointer_words; i++)
      top = scan_masked(m, top, address + i * MAX_MASKED_SIZE, layout->mask[i]);
  return top;
}

// Leaves all but a slice on the stack, in halves that other markers can take.
static struct item *split(struct item *top, struct item *item, size_t stride) {
  while (item->detail > SLICE_BYTES && item->detail >= 2 * stride) {
    size_t half = item->detail / stride / 2 * stride;
    *top++ = (struct item){item->address + half, item->detail - half};
    item->detail = half;
  }
  return top;
}

static struct item *scan_described(struct marker *m, struct item *top, struct item item) {
  uintptr_t address = item.address - DESCRIBED;
  struct span *s = span_of(address);
  const struct layout *layout = layouts(s)[object_index(s, address)];
  if (!layout) return top; // a stray pointer to a slot that was never used
  top = split(make_room(m, top), &item, layout->stride);
  return scan_array(m, top, address, item.detail, layout);
}

// A stack holds old words too. One that points at a free slot must not revive what lay there.
static struct item *scan_conservatively(struct marker *m, struct item *top, struct item item) {
  top = split(make_room(m, top), &item, WORD);
  const uintptr_t *words = (uintptr_t *)(item.address - CONSERVATIVE);
  for (size_t i = 0; i < item.detail / WORD; i++) {
    uintptr_t p = fv_load(&words[i]); // a goroutine in a system call is still running
    struct span *s = span_of(p);
    if (!s) continue;
    size_t index = object_index(s, p);
    if (index < s->cursor || (index < s->count && test_bit(survivors(s), index))) top = follow(make_room(m, top), p);
  }
  return top;
}

static struct item *offer_work(struct marker *m, struct item *top, size_t offers) {
  if (top == m->items || fv_load(&pool.busy) >= pool.markers) return top;
  if (!parallel) {
    if (offers < OFFERS_BEFORE_SHARING) return top;
    invite_helpers();
  }
  return fv_load(&pool.full) ? top : give_away(m, top);
}

// Items wait in a short queue between the stack and their scan, while their memory is fetched.
static void drain(struct marker *m) {
  struct item queue[PREFETCH_DEPTH], *top = m->top;
  size_t head = 0, tail = 0, effort = 0, offers = 0;
  for (;;) {
    for (; tail - head < PREFETCH_DEPTH && top > m->items; tail++) {
      top--;
      __builtin_prefetch((void *)top->address);
      queue[tail % PREFETCH_DEPTH].address = top->address;
      queue[tail % PREFETCH_DEPTH].detail = top->detail;
    }
    if (head == tail) break;
    struct item item = queue[head++ % PREFETCH_DEPTH];
    if (__builtin_expect((item.address & KIND_BITS) == MASKED, 1)) {
      top = scan_masked(m, top, item.address, item.detail);
      effort++;
    } else {
      top = (item.address & KIND_BITS) == DESCRIBED ? scan_described(m, top, item) : scan_conservatively(m, top, item);
      effort += fv_min(item.detail, SLICE_BYTES) / 64;
    }
    if (effort >= ITEMS_BETWEEN_OFFERS) {
      effort = 0;
      top = offer_work(m, top, ++offers);
    }
  }
  m->top = top;
}

// Begins a collection, with as many threads in fv_mark_helper as given. Returns the number of bytes that it looked at.
size_t fv_mark_globals(const struct root *roots, size_t count, int32_t helpers) {
  pool.markers = 1 + helpers;
  pool.busy = 1;
  leader.top = leader.items;
  size_t bytes = 0;
  for (const struct root *root = roots; root < roots + count; root++) {
    leader.top = scan_array(&leader, leader.top, root->address, root->layout->size, root->layout);
    bytes += root->layout->size;
  }
  return bytes;
}

void fv_mark_range(uintptr_t low, uintptr_t high) {
  leader.top = scan_conservatively(&leader, leader.top, (struct item){low | CONSERVATIVE, high - low});
  // The roots of many goroutines would otherwise pile up.
  if (leader.top >= leader.items + PACKET_ITEMS) drain(&leader);
}

void fv_mark_object(uintptr_t p) { leader.top = follow(make_room(&leader, leader.top), p); }

// Marks what the heap object at p points to, but not the object.
void fv_mark_children(uintptr_t p) {
  struct span *s = span_of(p);
  leader.top = push_contents(make_room(&leader, leader.top), s, object_index(s, p));
}

// What lies outside the heap counts as marked.
int32_t fv_is_marked(uintptr_t p) {
  struct span *s = span_of(p);
  return !s || test_bit(s->marks, object_index(s, p));
}

// Marks all that follows from the calls above. Outside this function the leader counts as busy.
void fv_mark_finish(void) {
  for (;;) {
    drain(&leader);
    fv_lock(&pool.lock);
    pool.busy--;
    while (!take_packet(&leader)) {
      uint32_t seen = fv_load(&pool.changes);
      bool done = pool.busy == 0;
      if (done) fv_store(&parallel, false), pool.busy = 1;
      fv_unlock(&pool.lock);
      if (done) return;
      await_change(seen);
      fv_lock(&pool.lock);
    }
    fv_unlock(&pool.lock);
    // A stack of small items, such as many goroutines', never makes one long drain.
    if (pool.markers > 1 && !parallel && fv_load(&pool.full)) invite_helpers();
  }
}

void fv_mark_helper(void) {
  struct marker *m = fv_permanent(sizeof *m);
  for (;;) {
    uint32_t seen = __atomic_load_n(&pool.changes, __ATOMIC_ACQUIRE);
    fv_lock(&pool.lock);
    bool working = __atomic_load_n(&parallel, __ATOMIC_ACQUIRE) && pool.busy < pool.markers && take_packet(m);
    fv_unlock(&pool.lock);
    if (!working) {
      await_change(seen);
      continue;
    }
    drain(m);
    fv_lock(&pool.lock);
    bool last = --pool.busy == 0;
    fv_unlock(&pool.lock);
    if (last) announce();
  }
}
