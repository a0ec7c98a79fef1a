// The delays of the perturbed build. runtime-go/perturbed/on.go has the rest.
#include "system/os.h"

#if defined(__x86_64__)
enum { SYS_SCHED_YIELD = 24 };
#else
enum { SYS_SCHED_YIELD = 124 };
#endif

enum { PLACES = 1024, CLOCK_MONOTONIC = 1 };

int64_t fv_clock(int32_t clock);

static bool is_seeded;
static uint64_t seed, draws;
static int64_t quiet_until[PLACES];

static uint64_t scramble(uint64_t word) {
  for (int round = 0; round < 3; round++) word = (word ^ word >> 32) * 0x9e3779b97f4a7c15 + seed;
  return word ^ word >> 32;
}

void fv_seed_perturbing(uint64_t chosen) {
  seed = chosen;
  is_seeded = true;
}

uint64_t fv_perturbed_number(void) { return scramble(fv_add(&draws, 1)); }

// The seed spares half of the places. Each of the others rests after a delay, for many times as long, so a place that
// is seldom reached is held up nearly every other time, and a busy one does not stop the program.
__attribute__((noinline)) void fv_perturb(void) {
  uint64_t temper = scramble((uintptr_t)__builtin_return_address(0) - (uintptr_t)fv_perturb);
  if (!is_seeded || temper >> 10 & 1) return;
  int64_t *quiet = &quiet_until[temper % PLACES], start = fv_clock(CLOCK_MONOTONIC);
  if (start < fv_load(quiet)) return;
  uint64_t draw = fv_perturbed_number(), longest = (uint64_t)20000 << (temper >> 16) % 9;
  uint32_t never_woken = 0;
  switch (draw % 8) {
  case 0: fv_pause(draw >> 8 & 255); break;
  case 1: fv_syscall(SYS_SCHED_YIELD, 0, 0, 0, 0, 0, 0); break;
  case 2:
  case 3: fv_futex_wait(&never_woken, 0, (draw >> 8) % longest); break;
  default: return;
  }
  int64_t end = fv_clock(CLOCK_MONOTONIC);
  fv_store(quiet, end + fv_min(end - start, longest) * (8 << (temper >> 24) % 5));
}
