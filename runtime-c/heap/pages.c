// Hands out runs of heap pages, lowest address first, so that the top of the heap falls idle and can be
// returned to the system.
#include "heap.h"

enum { GROWTH = 4 << 20, MAX_HINTED = 16 };
// The system's pages may be as large as 64 KiB, so ours are returned in aligned groups.
enum { RETURN_GROUP = 65536 / PAGE_SIZE };
// The table of spans becomes usable for this many pages at a time.
enum { TABLE_STEP = 1 << 15 };
// In each collection. All of the heap may be locked.
enum { MAX_REFUSALS = 256 };
// One step returns so many pages, or looks at so many groups.
enum { TRIM_STEP = 256, TRIM_SEARCH = 4096 };
// A heap that has grown this much, other than by sparse buffers, has its next pages faulted in by another thread.
enum { STEADY_GROWTH = 32 << 20 };
enum { CHUNK = GROWTH / PAGE_SIZE, REGION = HUGE_PAGE / PAGE_SIZE };

struct heap fv_heap __attribute__((aligned(64)));
uintptr_t fv_heap_address;
uint32_t fv_heap_lock;
struct span **fv_page_spans;

static uint64_t *taken;
static uint64_t *stale; // freed since the system last zeroed them; taking a page leaves its bit alone
static size_t hints[MAX_HINTED + 1]; // no gap of n pages starts below hints[n]
// For each chunk, a number of pages that fits in no gap that starts in it, or 0 if none is known.
static uint16_t too_many[HEAP_LIMIT / GROWTH];
static size_t lowest_freed = SIZE_MAX; // since the hints were brought up to date
static size_t trim_from;             // no group at or above this page can be returned
static size_t refusals_left;
static size_t frontier, prepared; // the bytes that have ever been taken, and those that have been faulted in
static size_t steady_growth;

static size_t page_index(uintptr_t address) { return (address - HEAP_BASE) / PAGE_SIZE; }
static uintptr_t page_address(size_t page) { return HEAP_BASE + page * PAGE_SIZE; }

struct heap *fv_heap_init(void) {
  size_t pages = HEAP_LIMIT / PAGE_SIZE;
  fv_heap_address = fv_place_heap();
  fv_page_spans = fv_reserve_addresses(pages * sizeof *fv_page_spans);
  taken = fv_reserve(2 * pages / 8);
  stale = taken + pages / 64;
  fv_heap.epoch = 1;
  return &fv_heap;
}

static void grow_to(size_t pages, bool is_sparse) {
  if (pages > HEAP_LIMIT / PAGE_SIZE) fv_die("runtime: out of memory");
  // The heap stays locked meanwhile, so a large one grows in fewer steps.
  if (!is_sparse) pages = fv_min(pages + fv_heap.mapped / PAGE_SIZE / 32, HEAP_LIMIT / PAGE_SIZE);
  uintptr_t end = HEAP_BASE + fv_heap.mapped;
  size_t more = fv_round_up(pages * PAGE_SIZE, GROWTH) - fv_heap.mapped;
  fv_map_at(end, more);
  fv_race_cover(end, more);
  size_t covered = fv_round_up(page_index(end), TABLE_STEP), needed = fv_round_up(page_index(end + more), TABLE_STEP);
  if (needed > covered) fv_make_usable((uintptr_t)(fv_page_spans + covered), (needed - covered) * sizeof *fv_page_spans);
  // Huge pages save most page faults and TLB misses, but would double the size of a small program, and fill in
  // buffers that are hardly used.
  if (fv_heap.mapped + more > GROWTH) fv_map_regions(end, more, !is_sparse);
  __atomic_store_n(&fv_heap.mapped, fv_heap.mapped + more, __ATOMIC_RELEASE);
}

// The first gap of count pages at or after from. Everything beyond the mapped pages is one gap.
static size_t find_gap(size_t from, size_t count) {
  size_t total = fv_heap.mapped / PAGE_SIZE;
  for (size_t chunk = from / CHUNK; chunk * CHUNK < total; from = ++chunk * CHUNK) {
    if (too_many[chunk] && count >= too_many[chunk]) continue;
    size_t limit = (chunk + 1) * CHUNK, longest = from == chunk * CHUNK ? 0 : CHUNK;
    while (from < limit) {
      size_t start = find_bit(taken, from, limit, false), end = fv_min(start + count, total);
      if (start == limit) break;
      if ((from = find_bit(taken, start, end, true)) == end) return start;
      if (from - start > longest) longest = from - start;
    }
    // A longer gap may grow when pages are freed two chunks on.
    if (longest < CHUNK) too_many[chunk] = longest + 1;
  }
  return total;
}

static void make_gap(size_t first, size_t end) {
  lowest_freed = fv_min(lowest_freed, first);
  for (size_t chunk = (first - fv_min(first, CHUNK)) / CHUNK; chunk * CHUNK < end; chunk++) too_many[chunk] = 0;
  fill_bits(taken, first, end, false);
}

static bool can_return(size_t group) {
  return !(taken[group / 64] >> (group % 64) & low_bits(RETURN_GROUP)) &&
         stale[group / 64] >> (group % 64) & low_bits(RETURN_GROUP);
}

// A region may have huge pages while all of it is resident, or none.
static void review_region(size_t first) {
  uint64_t any = 0, all = ~(uint64_t)0;
  for (size_t i = first / 64; i < (first + REGION) / 64; i++) {
    any |= taken[i] | stale[i];
    all &= taken[i] | stale[i];
  }
  if (any && ~all) fv_split_region(page_address(first));
  else fv_mend_region(page_address(first));
}

// The system refuses a range that has a locked page, so the halves are tried in turn. What it keeps stays stale. The heap
// lock is let go during each system call, while the pages count as taken.
static void return_pages(size_t first, size_t end) {
  if (refusals_left == 0) return;
  fv_unlock(&fv_heap_lock);
  fv_perturb();
  bool is_returned = fv_discard(page_address(first), (end - first) * PAGE_SIZE);
  fv_lock(&fv_heap_lock);
  if (is_returned) {
    fv_heap.idle_resident -= count_bits(stale, first, end) * PAGE_SIZE;
    fill_bits(stale, first, end, false);
    return;
  }
  refusals_left -= refusals_left > 0;
  size_t middle = first + (end - first) / RETURN_GROUP / 2 * RETURN_GROUP;
  if (middle == first) return;
  return_pages(middle, end);
  return_pages(first, middle);
}

// The pages by which the heap is above its resident goal, if some may be returned.
static size_t excess_pages(void) {
  size_t resident = fv_heap.in_spans - fv_heap.hollow + fv_heap.idle_resident;
  size_t goal = fv_heap.resident_goal > fv_heap.recent_need ? fv_heap.resident_goal : fv_heap.recent_need;
  if (trim_from == 0 || fv_heap.idle_resident == 0 || resident <= goal) return 0;
  return (resident - goal + PAGE_SIZE - 1) / PAGE_SIZE;
}

// Returns about so many idle pages at most, highest first.
static void trim(size_t most) {
  for (size_t skipped = 0, wanted; skipped < TRIM_SEARCH && (wanted = fv_min(excess_pages(), most)) > 0;) {
    size_t end = trim_from;
    while (trim_from > 0 && end - trim_from < wanted && can_return(trim_from - RETURN_GROUP)) trim_from -= RETURN_GROUP;
    if (trim_from == end) {
      trim_from -= RETURN_GROUP;
      skipped++;
      continue;
    }
    size_t first = trim_from;
    most -= fv_min(most, end - first);
    fill_bits(taken, first, end, true);
    return_pages(first, end);
    make_gap(first, end);
    for (size_t region = first / REGION * REGION; region < end; region += REGION) review_region(region);
  }
}

// To be called after a sweep of the whole heap.
void fv_plan_trim(void) {
  fv_lock(&fv_heap_lock);
  trim_from = fv_heap.mapped / PAGE_SIZE;
  refusals_left = MAX_REFUSALS;
  fv_unlock(&fv_heap_lock);
}

// Tells whether there is more to do.
int32_t fv_trim_some(void) {
  fv_lock(&fv_heap_lock);
  trim(TRIM_STEP);
  bool has_more = excess_pages() > 0;
  fv_unlock(&fv_heap_lock);
  return has_more;
}

// What is prepared and never used is lost, so that is a small share of the heap.
static bool should_prepare(void) {
  size_t lead = fv_min(frontier / 64, 4 * HUGE_PAGE), wanted = fv_round_up(frontier + HUGE_PAGE / 2 + lead, HUGE_PAGE);
  return steady_growth >= STEADY_GROWTH && prepared < wanted && wanted < fv_min(fv_heap.resident_goal, HEAP_LIMIT);
}

static void note_growth(size_t end, bool is_sparse) {
  size_t growth = end - frontier;
  steady_growth = is_sparse ? steady_growth - fv_min(steady_growth, 2 * growth) : fv_min(steady_growth + growth, 2 * STEADY_GROWTH);
  frontier = end;
  if (prepared < end) prepared = fv_round_up(end, HUGE_PAGE);
  if (should_prepare() && !fv_load(&fv_heap.wants_prepared)) fv_store(&fv_heap.wants_prepared, 1);
}

// The system takes up to a millisecond to clear a huge page, which the program then need not wait for.
void fv_prepare_pages(void) {
  fv_lock(&fv_heap_lock);
  size_t start = prepared;
  bool is_due = should_prepare();
  if (is_due) prepared += HUGE_PAGE;
  if (prepared > fv_heap.mapped) grow_to(prepared / PAGE_SIZE, false);
  if (!should_prepare()) fv_store(&fv_heap.wants_prepared, 0);
  fv_unlock(&fv_heap_lock);
  if (is_due) fv_populate(HEAP_BASE + start, HUGE_PAGE);
}

// Takes the pages of the first gap that fits, and as many times over as that has room for, up to *times.
uintptr_t fv_take_pages(size_t count, size_t *times, bool is_sparse) {
  if (lowest_freed != SIZE_MAX) {
    for (size_t n = 1; n <= MAX_HINTED; n++) hints[n] = fv_min(hints[n], lowest_freed - fv_min(lowest_freed, n - 1));
    lowest_freed = SIZE_MAX;
  }
  size_t hinted = fv_min(count, MAX_HINTED);
  bool is_large = count > hinted;
  size_t first = hints[hinted] = find_gap(hints[hinted], hinted);
  if (is_large) first = find_gap(first, count);
  if (first + count > fv_heap.mapped / PAGE_SIZE) grow_to(first + count, is_sparse);
  if (*times > 1) {
    *times = (find_bit(taken, first, fv_min(first + count * *times, fv_heap.mapped / PAGE_SIZE), true) - first) / count;
    count *= *times;
  }
  bool was_used = (first + count) * PAGE_SIZE <= frontier;
  if (!was_used) note_growth((first + count) * PAGE_SIZE, is_sparse);
  fill_bits(taken, first, first + count, true);
  size_t reused = count_bits(stale, first, first + count);
  if (was_used) fv_heap.retaken += (count - reused) * PAGE_SIZE;
  fv_heap.in_spans += count * PAGE_SIZE;
  fv_heap.idle_resident -= reused * PAGE_SIZE;
  for (size_t region = first / REGION * REGION; reused < count && region < first + count; region += REGION)
    if (fv_is_region_split(page_address(region))) review_region(region);
  // A growing slice leaves gaps behind that are too small for its next size.
  if (is_large && reused < count) trim(count - reused);
  return page_address(first);
}

void fv_free_pages(uintptr_t start, size_t count) {
  size_t first = page_index(start);
  make_gap(first, first + count);
  fill_bits(stale, first, first + count, true);
  fv_heap.in_spans -= count * PAGE_SIZE;
  fv_heap.idle_resident += count * PAGE_SIZE;
}

bool fv_pages_zeroed(uintptr_t start, size_t count) {
  size_t first = page_index(start);
  return find_bit(stale, first, first + count, true) == first + count;
}

// Leaves fresh pages untouched, so that they cost nothing until the program uses them.
void fv_zero_pages(uintptr_t start, size_t size) {
  size_t page = page_index(start), end = page_index(start + size + PAGE_SIZE - 1);
  while ((page = find_bit(stale, page, end, true)) < end) {
    size_t fresh = find_bit(stale, page, end, false);
    __builtin_memset((void *)page_address(page), 0, (fresh - page) * PAGE_SIZE);
    page = fresh;
  }
  // Even a racy reader on another core must not find the previous occupant's pointers.
  __atomic_thread_fence(__ATOMIC_RELEASE);
}
