// The card table, which says where pointers have been stored. The collector reads and cleans it only while the world is
// stopped, and stopping a thread orders its writes. So the barrier needs no fence, even on arm64: a store whose mark is
// harvested is visible by then, and any later store has a later mark.
#include "mark.h"

enum { GROUP_SIZE = CARD_SIZE << CARD_GROUP_SHIFT };
_Static_assert(GROUP_SIZE == 64 * CARD_SIZE, "a word has a bit for each card of a group");
#define TABLE_SPAN ((size_t)CARD_COUNT * CARD_SIZE)
#define ALL_CLEAN UINT64_C(0x0101010101010101)

uint8_t fv_cards[CARD_COUNT] __attribute__((aligned(4096)));
uint8_t fv_card_groups[CARD_COUNT >> CARD_GROUP_SHIFT] __attribute__((aligned(4096)));
struct globals fv_globals;
bool fv_is_first_round;

static struct card_group *groups;
static size_t group_count, next_group;
static size_t later_effort; // of scanning cards, since the first round

void *fv_memmove(void *to, const void *from, size_t size);
const void *fv_root_table(void);
size_t fv_root_table_size(void);

void fv_mark_cards(uintptr_t p, size_t size) {
  for (size_t at = 0; at < size; at += CARD_SIZE) mark_card(p + at);
  if (size) mark_card(p + size - 1);
}

void *fv_move_pointers(void *to, const void *from, size_t size) {
  fv_mark_cards((uintptr_t)to, size); // nothing can stop the world in between
  return fv_memmove(to, from, size);
}

// Turns the table of global variables into a mask for each card.
static void map_globals(const struct root *roots, size_t count) {
  uintptr_t low = UINTPTR_MAX, end = 0;
  size_t bytes = 0;
  for (const struct root *root = roots; root < roots + count; root++) {
    low = fv_min(low, root->address / CARD_SIZE * CARD_SIZE);
    if (root->address + root->layout->size > end) end = root->address + root->layout->size;
    bytes += root->layout->size;
  }
  uintptr_t high = fv_round_up(end, CARD_SIZE);
  // The scan of a card looks a little into the next.
  uint64_t *masks = fv_reserve(((high - low) / CARD_SIZE + 1) * sizeof *masks);
  for (const struct root *root = roots; root < roots + count; root++) {
    const struct layout *layout = root->layout;
    for (size_t element = 0; element < layout->size; element += layout->stride) {
      size_t first = (root->address + element - low) / WORD;
      for (size_t i = 0; i * 64 < layout->pointer_words; i++) {
        masks[first / 64 + i] |= layout->mask[i] << first % 64;
        if (first % 64) masks[first / 64 + i + 1] |= layout->mask[i] >> (64 - first % 64);
      }
    }
  }
  groups = fv_reserve(CARD_COUNT / 64 * sizeof *groups);
  fv_globals = (struct globals){low, high, end, bytes, NULL};
  __atomic_store_n(&fv_globals.masks, masks, __ATOMIC_RELEASE);
}

// Does its work at the first call, which a short program never makes. Returns their size.
size_t fv_map_globals(void) {
  fv_lock(&fv_heap_lock);
  if (!fv_globals.masks) map_globals(fv_root_table(), fv_root_table_size() / sizeof(struct root));
  fv_unlock(&fv_heap_lock);
  return fv_globals.bytes;
}

// Cleans 64 cards or groups, and gives a bit for each that was dirty.
static uint64_t clean(uint8_t *bytes) {
  uint64_t *words = (uint64_t *)bytes, all = ALL_CLEAN, dirty = 0;
  for (size_t i = 0; i < 8; i++) all &= words[i];
  if (all == ALL_CLEAN) return 0;
  for (size_t i = 0; i < 8; i++) {
    dirty |= ((words[i] ^ ALL_CLEAN) * UINT64_C(0x0102040810204080) >> 56) << 8 * i;
    words[i] = ALL_CLEAN;
  }
  return dirty;
}

static size_t add_group(uintptr_t offset, uint64_t dirty) {
  if (dirty) groups[group_count++] = (struct card_group){offset, dirty};
  return count_ones(dirty);
}

// Harvests the 64 groups from this offset on.
static size_t harvest_region(uintptr_t start, bool keeps) {
  size_t cards = 0;
  for (uint64_t dirty = clean(&fv_card_groups[start / GROUP_SIZE]); dirty; dirty &= dirty - 1) {
    uintptr_t offset = start + __builtin_ctzll(dirty) * GROUP_SIZE;
    uint64_t found = clean(&fv_cards[offset / CARD_SIZE]);
    if (keeps) cards += add_group(offset, found);
  }
  return cards;
}

static size_t add_all_globals(void) {
  size_t cards = 0;
  for (uintptr_t start = fv_globals.low / GROUP_SIZE * GROUP_SIZE; start < fv_globals.high; start += GROUP_SIZE) {
    uint64_t with_pointers = 0;
    for (size_t i = 0; i < 64; i++) {
      uintptr_t card = start + i * CARD_SIZE;
      if (card >= fv_globals.low && card < fv_globals.high && fv_globals.masks[(card - fv_globals.low) / CARD_SIZE])
        with_pointers |= (uint64_t)1 << i;
    }
    cards += add_group((uint32_t)start, with_pointers);
  }
  return cards;
}

// Makes the dirty cards the work of the next round, and returns their number. A major collection starts with no object
// marked, so it needs only the globals, and all of them.
size_t fv_harvest_cards(int32_t is_first_round) {
  enum { REGION = 64 * GROUP_SIZE };
  bool starts_afresh = is_first_round && !fv_heap.sticky;
  fv_is_first_round = is_first_round;
  if (is_first_round) later_effort = 0;
  fv_mark_exposed_cards();
  size_t end = fv_min(fv_heap.mapped, TABLE_SPAN), cards = 0;
  group_count = next_group = 0;
  for (size_t offset = 0; offset < end; offset += REGION) cards += harvest_region((uint32_t)(HEAP_BASE + offset), !starts_afresh);
  for (uintptr_t address = fv_globals.low / REGION * REGION; address < fv_globals.high; address += REGION)
    cards += harvest_region((uint32_t)address, !starts_afresh);
  return starts_afresh ? add_all_globals() : cards;
}

void fv_count_card_effort(size_t effort) {
  if (!fv_is_first_round) fv_add(&later_effort, effort);
}

size_t fv_card_effort(void) { return later_effort; }

bool fv_has_cards(void) { return fv_load(&next_group) < group_count; }

const struct card_group *fv_take_cards(void) {
  if (!fv_has_cards()) return NULL;
  size_t index = fv_add(&next_group, 1) - 1;
  return index < group_count ? &groups[group_count - 1 - index] : NULL;
}
