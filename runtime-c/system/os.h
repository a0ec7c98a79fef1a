// What the C side of the runtime needs from Linux. There is no libc: everything is a raw system call.
#ifndef FV_OS_H
#define FV_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define fv_load(p) __atomic_load_n(p, __ATOMIC_RELAXED)
#define fv_store(p, value) __atomic_store_n(p, value, __ATOMIC_RELAXED)
#define fv_add(p, delta) __atomic_add_fetch(p, delta, __ATOMIC_SEQ_CST)

static inline size_t fv_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t fv_round_up(size_t n, size_t power_of_two) { return (n + power_of_two - 1) & -power_of_two; }

// Returns the result, or a negated errno.
long fv_syscall(long number, long a, long b, long c, long d, long e, long f);
// Once the Go side has called fv_trap_failures, its signal handler reports the message that fv_failure gives.
_Noreturn void fv_die(const char *message);
void fv_trap_failures(void);
const char *fv_failure(void);

// Leaves the bytes alone if the kernel refuses, as it does early in its boot or under a filter.
void fv_kernel_random(void *bytes, size_t size);

// Memory is always zeroed. Reserved memory is not charged to the process until it is touched.
void *fv_reserve(size_t size);
// Bare addresses do not even count towards the limit on data, until they are made usable.
void *fv_reserve_addresses(size_t size);
void fv_make_usable(uintptr_t address, size_t size);
// Gives an address, or a negated errno.
long fv_try_mapping(size_t size, long protection, long flags);
void fv_map_at(uintptr_t address, size_t size);
// Maps an inaccessible page there for good, and tells whether the address was free.
bool fv_claim_page(uintptr_t address);
void fv_unmap(uintptr_t address, size_t size);
// After a failure, as for locked memory, any part of the range may still hold its bytes.
__attribute__((warn_unused_result)) bool fv_discard(uintptr_t address, size_t size);
// Faults the range in, and leaves its bytes alone. Before Linux 5.14 it does nothing.
void fv_populate(uintptr_t address, size_t size);
void fv_advise_huge_pages(uintptr_t address, size_t size, bool are_wanted);
void fv_avoid_huge_pages(void);
// Small records that are never freed.
void *fv_permanent(size_t size);
size_t fv_permanent_bytes(void);

// Sleeps while *word is value, for at most the given time unless that is negative. It may return early.
void fv_futex_wait(uint32_t *word, uint32_t value, int64_t nanoseconds);
void fv_futex_wake(uint32_t *word, int32_t threads);
void fv_pause(int32_t times);

// May hold the thread up, in the perturbed build.
#ifdef PERTURBED
void fv_perturb(void);
#else
#define fv_perturb() ((void)0)
#endif

#ifdef LOCKTIMES
int64_t fv_before_hold(void);
void fv_begin_hold(uint32_t *lock, int64_t thread_time);
void fv_end_hold(uint32_t *lock);
#else
#define fv_before_hold() 0
#define fv_begin_hold(lock, thread_time) ((void)(thread_time))
#define fv_end_hold(lock) ((void)0)
#endif

// A lock is a word that starts as zero. The Go side takes the uncontended paths itself.
enum { FV_UNLOCKED, FV_LOCKED, FV_CONTENDED };
void fv_wait_for_lock(uint32_t *lock);
void fv_lock(uint32_t *lock);
void fv_unlock(uint32_t *lock);

#endif
