// Times the holds of the locks that are global variables, in processor time. With more threads than cores, a holder is
// often put off its core. So a long hold is measured by the thread's own clock, which takes a system call to read.
#include "system/os.h"

enum { MONOTONIC = 1, PROCESS_TIME = 2, THREAD_TIME = 3 };
enum { LONG_HOLD = 5000, SLOTS = 1 << 15, CALIBRATIONS = 1000 };

// The first three are mirrored in runtime-go/locktimes/on.go. The lock guards the rest of its slot.
static struct holds {
  uintptr_t lock;
  int64_t count, time;
  int64_t since, thread_time;
} slots[SLOTS];

static int64_t thread_readings, readings;
static bool is_paused;

extern char __executable_start[], _end[];
int64_t fv_clock(int32_t clock);

static int64_t read_time(int32_t clock) {
  fv_add(clock == MONOTONIC ? &readings : &thread_readings, 1);
  return fv_clock(clock);
}

// Null for a lock that is not global.
static struct holds *slot_of(uint32_t *lock) {
  if ((char *)lock < __executable_start || (char *)lock >= _end) return NULL;
  for (size_t i = (uintptr_t)lock * 0x9e3779b97f4a7c15 >> 40;; i++) {
    uintptr_t known = 0;
    if (__atomic_compare_exchange_n(&slots[i % SLOTS].lock, &known, (uintptr_t)lock, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
        known == (uintptr_t)lock)
      return &slots[i % SLOTS];
  }
}

// What is locked during a pause is counted with that.
int64_t fv_before_hold(void) { return fv_load(&is_paused) ? 0 : read_time(THREAD_TIME); }

void fv_begin_hold(uint32_t *lock, int64_t thread_time) {
  struct holds *h = slot_of(lock);
  if (h && (h->thread_time = thread_time)) h->since = read_time(MONOTONIC);
}

void fv_end_hold(uint32_t *lock) {
  int64_t now = fv_load(&is_paused) ? fv_clock(MONOTONIC) : read_time(MONOTONIC);
  struct holds *h = slot_of(lock);
  if (!h || !h->thread_time) return;
  int64_t time = now - h->since;
  h->time += time < LONG_HOLD ? time : (int64_t)fv_min(time, read_time(THREAD_TIME) - h->thread_time);
  h->count++;
}

void fv_note_pause(uint32_t *lock, int32_t is_on) {
  if (is_on) fv_begin_hold(lock, fv_before_hold());
  fv_store(&is_paused, is_on);
  if (!is_on) fv_end_hold(lock);
}

// Gives each lock that was held, and then null.
struct holds *fv_next_holds(void) {
  static size_t next;
  while (next < SLOTS)
    if (slots[next++].count > 0) return &slots[next - 1];
  return NULL;
}

static int64_t cost_of(int64_t count, int32_t clock) {
  int64_t start = fv_clock(THREAD_TIME);
  for (int i = 0; i < CALIBRATIONS; i++) fv_clock(clock);
  return (fv_clock(THREAD_TIME) - start) * count / CALIBRATIONS;
}

// The processor time of the process, less what reading the clocks has cost.
int64_t fv_time_without_timing(void) {
  return fv_clock(PROCESS_TIME) - cost_of(thread_readings, THREAD_TIME) - cost_of(readings, MONOTONIC);
}
