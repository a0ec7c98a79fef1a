// Memory mappings, futexes and locks, on raw system calls.
#include "os.h"

#if defined(__x86_64__)
enum { SYS_WRITE = 1, SYS_MMAP = 9, SYS_MUNMAP = 11, SYS_MADVISE = 28, SYS_FUTEX = 202, SYS_EXIT_GROUP = 231 };
enum { SYS_MPROTECT = 10, SYS_SIGPROCMASK = 14, SYS_GETRANDOM = 318 };
#else
enum { SYS_WRITE = 64, SYS_MMAP = 222, SYS_MUNMAP = 215, SYS_MADVISE = 233, SYS_FUTEX = 98, SYS_EXIT_GROUP = 94 };
enum { SYS_MPROTECT = 226, SYS_SIGPROCMASK = 135, SYS_GETRANDOM = 278 };
#endif

enum { EAGAIN = 11, SIG_UNBLOCK = 1, SIGILL = 4, SIGTRAP = 5 };
enum { PROT_NONE = 0, PROT_READ_WRITE = 3, MAP_PRIVATE_ANONYMOUS = 0x22, MAP_NORESERVE = 0x4000 };
enum { MADV_DONTNEED = 4, MADV_HUGEPAGE = 14, MADV_NOHUGEPAGE = 15, MADV_POPULATE_WRITE = 23 };
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

long fv_syscall(long number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#else
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
  __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
#endif
}

// There is nobody to tell if this fails.
static void write_error(const char *text) {
  const char *end = text;
  while (*end) end++;
  fv_syscall(SYS_WRITE, 2, (long)text, end - text, 0, 0, 0);
}

static bool traps_failures;
static const char *failure;

void fv_trap_failures(void) { traps_failures = true; }
const char *fv_failure(void) { return fv_load(&failure); }

// C cannot call Go, as it may be using the goroutine's register. A signal handler finds its own.
void fv_die(const char *message) {
  if (traps_failures) {
    uint64_t traps = (1 << SIGILL | 1 << SIGTRAP) >> 1;
    fv_store(&failure, message);
    fv_syscall(SYS_SIGPROCMASK, SIG_UNBLOCK, (long)&traps, 0, sizeof traps, 0, 0);
    __builtin_trap();
  }
  write_error("fatal error: ");
  write_error(message);
  write_error("\n");
  for (;;) fv_syscall(SYS_EXIT_GROUP, 2, 0, 0, 0, 0, 0);
}

void fv_kernel_random(void *bytes, size_t size) {
  enum { GRND_NONBLOCK = 1 };
  fv_syscall(SYS_GETRANDOM, (long)bytes, size, GRND_NONBLOCK, 0, 0, 0);
}

static uintptr_t map(uintptr_t hint, size_t size, long protection, long flags) {
  long result = fv_syscall(SYS_MMAP, hint, size, protection, MAP_PRIVATE_ANONYMOUS | flags, -1, 0);
  if (result == -EAGAIN) fv_die("runtime: mmap: too much locked memory (check 'ulimit -l')");
  if (result < 0) fv_die("runtime: out of memory");
  return result;
}

// Advice on huge pages may be refused, by a kernel that has none, without harm.
static bool advise(uintptr_t address, size_t size, long advice) {
  return fv_syscall(SYS_MADVISE, address, size, advice, 0, 0, 0) == 0;
}

static void *reserve(size_t size, long protection) {
  uintptr_t address = map(0, size, protection, MAP_NORESERVE);
  advise(address, size, MADV_NOHUGEPAGE); // reservations are used sparsely
  return (void *)address;
}

void *fv_reserve(size_t size) { return reserve(size, PROT_READ_WRITE); }
void *fv_reserve_addresses(size_t size) { return reserve(size, PROT_NONE); }

void fv_make_usable(uintptr_t address, size_t size) {
  if (fv_syscall(SYS_MPROTECT, address, size, PROT_READ_WRITE, 0, 0, 0) < 0) fv_die("runtime: out of memory");
}

long fv_try_mapping(size_t size, long protection, long flags) { return fv_syscall(SYS_MMAP, 0, size, protection, flags, -1, 0); }

void fv_map_at(uintptr_t address, size_t size) {
  if (map(address, size, PROT_READ_WRITE, 0) != address)
    fv_die("runtime: out of memory: the heap's address range is taken");
}

bool fv_claim_page(uintptr_t address) {
  long result = fv_syscall(SYS_MMAP, address, 1, PROT_NONE, MAP_PRIVATE_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (result >= 0 && (uintptr_t)result != address) fv_unmap(result, 1);
  return (uintptr_t)result == address;
}

// To cut a hole in a mapping fails if the process has too many. Then only the addresses stay taken.
void fv_unmap(uintptr_t address, size_t size) {
  if (fv_syscall(SYS_MUNMAP, address, size, 0, 0, 0, 0) < 0) advise(address, size, MADV_DONTNEED);
}

bool fv_discard(uintptr_t address, size_t size) { return advise(address, size, MADV_DONTNEED); }

void fv_populate(uintptr_t address, size_t size) { advise(address, size, MADV_POPULATE_WRITE); }

static bool avoids_huge_pages;

void fv_avoid_huge_pages(void) { avoids_huge_pages = true; }

void fv_advise_huge_pages(uintptr_t address, size_t size, bool are_wanted) {
  advise(address, size, are_wanted && !avoids_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

static struct {
  uint32_t lock;
  char *next;
  size_t left, total;
} permanent;

void *fv_permanent(size_t size) {
  enum { BLOCK = 1 << 20 };
  size = fv_round_up(size, 16);
  fv_lock(&permanent.lock);
  if (size > permanent.left) {
    permanent.left = fv_round_up(size, BLOCK);
    permanent.next = fv_reserve(permanent.left);
  }
  void *record = permanent.next;
  permanent.next += size;
  permanent.left -= size;
  permanent.total += size;
  fv_unlock(&permanent.lock);
  return record;
}

size_t fv_permanent_bytes(void) { return permanent.total; }

// Every failure is an early return, for which callers are ready.
void fv_futex_wait(uint32_t *word, uint32_t value, int64_t nanoseconds) {
  int64_t timeout[2] = {nanoseconds / 1000000000, nanoseconds % 1000000000};
  fv_syscall(SYS_FUTEX, (long)word, FUTEX_WAIT_PRIVATE, value, nanoseconds < 0 ? 0 : (long)timeout, 0, 0);
}

void fv_futex_wake(uint32_t *word, int32_t threads) {
  // Only a filter can refuse this, and the sleeper would then never wake.
  if (fv_syscall(SYS_FUTEX, (long)word, FUTEX_WAKE_PRIVATE, threads, 0, 0, 0) < 0) fv_die("runtime: futex wake failed");
}

void fv_pause(int32_t times) {
  while (times-- > 0) {
#if defined(__x86_64__)
    __asm__ volatile("pause" ::: "memory");
#else
    __asm__ volatile("isb" ::: "memory"); // yield takes no time on most cores
#endif
  }
}

void fv_wait_for_lock(uint32_t *lock) {
  for (int32_t delay = 2; delay <= 256; delay *= 2) {
    uint32_t expected = FV_UNLOCKED;
    if (fv_load(lock) == FV_UNLOCKED &&
        __atomic_compare_exchange_n(lock, &expected, FV_LOCKED, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
      return;
    fv_pause(delay);
  }
  while (__atomic_exchange_n(lock, FV_CONTENDED, __ATOMIC_ACQUIRE) != FV_UNLOCKED) fv_futex_wait(lock, FV_CONTENDED, -1);
}

void fv_lock(uint32_t *lock) {
  int64_t thread_time = fv_before_hold();
  fv_wait_for_lock(lock);
  fv_begin_hold(lock, thread_time);
}

void fv_unlock(uint32_t *lock) {
  fv_end_hold(lock);
  if (__atomic_exchange_n(lock, FV_UNLOCKED, __ATOMIC_RELEASE) == FV_CONTENDED) fv_futex_wake(lock, 1);
}

intptr_t fv_call(intptr_t (*fn)(uintptr_t, uintptr_t, uintptr_t), uintptr_t a, uintptr_t b, uintptr_t c) {
  return fn(a, b, c);
}
