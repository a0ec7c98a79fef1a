// -race: passes on to ThreadSanitizer what compiled code and runtime-go/debugging/race.go report. entries_*.S calls each
// function whose name ends in _now.
#include "race/race.h"

#include "heap/heap.h"

#include <pthread.h>

#define UNUSED __attribute__((unused))

extern char __data_start[], _end[];

// It is the parent of the goroutines that no goroutine starts.
static context first;
static pthread_mutex_t first_lock = PTHREAD_MUTEX_INITIALIZER;
// The detector's cache of memory, which must serve one thread at a time.
static __thread void *processor;

static void answer(uintptr_t question, void *room) {
  enum { WHICH_PROCESSOR, WHICH_FRAME };
  if (question == WHICH_PROCESSOR) *(void **)room = processor;
  else if (question == WHICH_FRAME) fv_race_describe(room);
}

// The detector must hear of the globals before the heap.
void fv_race_cover(uintptr_t start, size_t size) {
  if (!first) {
    __tsan_init(&first, &processor, answer);
    uintptr_t globals = (uintptr_t)__data_start & -4096;
    __tsan_map_shadow(globals, fv_round_up((uintptr_t)_end - globals, 4096));
  }
  __tsan_map_shadow(start, size);
}

static context context_of(char *g) {
  if (!processor) __tsan_proc_create(&processor);
  return *(context *)(g + G_RACE);
}

// Stacks are not shared, and constants do not change.
static bool is_covered(uintptr_t p) {
  return p - HEAP_BASE < __atomic_load_n(&fv_heap.mapped, __ATOMIC_RELAXED) ||
         (p >= (uintptr_t)__data_start && p < (uintptr_t)_end);
}

#define ENTRY(name, a, b, c, d) fv_race_##name##_now(a, b, c, d, UNUSED uintptr_t pc, UNUSED char *g)
#define SPARE(name) UNUSED uintptr_t name

void ENTRY(enter, uintptr_t caller, SPARE(b), SPARE(c), SPARE(d)) {
  context self = context_of(g);
  if (self) __tsan_func_enter(self, caller);
}

void ENTRY(exit, SPARE(a), SPARE(b), SPARE(c), SPARE(d)) {
  context self = context_of(g);
  if (self) __tsan_func_exit(self);
}

// A whole word counts as its first byte, which is quicker.
static inline void note_access(context self, uintptr_t p, size_t size, bool writes, uintptr_t pc) {
  if (!self || !size || !is_covered(p)) return;
  if (size == 1 || size == 8) (writes ? __tsan_write : __tsan_read)(self, p, pc);
  else (writes ? __tsan_write_range : __tsan_read_range)(self, p, size, pc);
}

void ENTRY(read, uintptr_t p, size_t size, SPARE(c), SPARE(d)) { note_access(context_of(g), p, size, false, pc); }
void ENTRY(write, uintptr_t p, size_t size, SPARE(c), SPARE(d)) { note_access(context_of(g), p, size, true, pc); }

// For a function that has not told the detector of its own start.
void ENTRY(access_from, uintptr_t p, size_t size, int32_t writes, const uintptr_t *places) {
  context self = context_of(g);
  if (!self) return;
  __tsan_func_enter(self, places[0]);
  note_access(self, p, size, writes, places[1]);
  __tsan_func_exit(self);
}

enum atomic { LOAD, STORE, SWAP, ADD, AND, OR, COMPARE };

#define PLAINLY(type)                                                                                                  \
  switch (op) {                                                                                                        \
  case LOAD: return __atomic_load_n((type *)p, __ATOMIC_SEQ_CST);                                                      \
  case ADD: return __atomic_add_fetch((type *)p, x, __ATOMIC_SEQ_CST);                                                 \
  case AND: return __atomic_fetch_and((type *)p, x, __ATOMIC_SEQ_CST);                                                 \
  case OR: return __atomic_fetch_or((type *)p, x, __ATOMIC_SEQ_CST);                                                   \
  case COMPARE: return __sync_bool_compare_and_swap((type *)p, (type)x, (type)y);                                      \
  default: return __atomic_exchange_n((type *)p, x, __ATOMIC_SEQ_CST);                                                 \
  }

// The kind is twice the operation, and one more for 64 bits.
uint64_t ENTRY(atomic, uintptr_t kind, uintptr_t p, uint64_t x, uint64_t y) {
  static atomic_function *const functions[] = {ATOMIC_FUNCTIONS};
  enum atomic op = kind / 2;
  bool is_wide = kind % 2;
  context self = context_of(g);
  if (!self || !is_covered(p)) {
    if (is_wide) PLAINLY(uint64_t)
    PLAINLY(uint32_t)
  }
  uint64_t block[4] = {p, is_wide ? x : (uint32_t)x | y << 32, y, 0};
  functions[kind](self, pc, pc, block);
  if (op == COMPARE) return (uint8_t)block[is_wide ? 3 : 2];
  return op == LOAD ? block[1] : block[2] + (op == ADD ? x : 0);
}

// For any goroutine that is not running elsewhere.
void ENTRY(sync, char *of, uintptr_t p, int32_t how, SPARE(d)) {
  static synchroniser *const functions[] = {__tsan_acquire, __tsan_release, __tsan_release_merge,
                                            __tsan_release_acquire};
  context subject = context_of(of);
  if (subject && is_covered(p)) functions[how](subject, p);
}

void ENTRY(allocated, uintptr_t p, size_t size, SPARE(c), SPARE(d)) {
  context self = context_of(g);
  if (!self) return;
  p &= -WORD; // the allocator marks the objects that it samples
  __tsan_free(p, size);
  __tsan_malloc(self, pc, p, size);
}

void ENTRY(start, char *child, uintptr_t place, SPARE(c), SPARE(d)) {
  context parent = context_of(g), *made = (context *)(child + G_RACE);
  if (!parent) pthread_mutex_lock(&first_lock);
  __tsan_go_start(parent ? parent : first, made, place);
  if (!parent) pthread_mutex_unlock(&first_lock);
}

uint64_t ENTRY(event, int32_t event, SPARE(b), SPARE(c), SPARE(d)) {
  enum { GOROUTINE_END, FINALIZING, DISABLE, ENABLE, COUNT, PROGRAM_END };
  context self = context_of(g);
  uint64_t count = 0;
  switch (event) {
  case GOROUTINE_END: *(context *)(g + G_RACE) = 0, __tsan_go_end(self); break;
  case FINALIZING: __tsan_finalizer_goroutine(self); break;
  case DISABLE: __tsan_go_ignore_sync_begin(self); break;
  case ENABLE: __tsan_go_ignore_sync_end(self); break;
  case COUNT: __tsan_report_count(&count); break;
  case PROGRAM_END: __tsan_fini();
  }
  return count;
}
