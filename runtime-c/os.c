// Memory mappings, futexes and locks, on raw system calls.
#include "os.h"

#if defined(__x86_64__)
enum { SYS_WRITE = 1, SYS_MMAP = 9, SYS_MUNMAP = 11, SYS_MADVISE = 28, SYS_FUTEX = 202, SYS_EXIT_GROUP = 231 };
#else
enum { SYS_WRITE = 64, SYS_MMAP = 222, SYS_MUNMAP = 215, SYS_MADVISE = 233, SYS_FUTEX = 98, SYS_EXIT_GROUP = 94 };
#endif

enum { PROT_READ_WRITE = 3, MAP_PRIVATE_ANONYMOUS = 0x22, MAP_NORESERVE = 0x4000 };
enum { MADV_DONTNEED = 4, MADV_HUGEPAGE = 14, MADV_NOHUGEPAGE = 15 };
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

static void write_error(const char *text) {
  const char *end = text;
  while (*end) end++;
  fv_syscall(SYS_WRITE, 2, (long)text, end - text, 0, 0, 0);
}

void fv_die(const char *message) {
  write_error("fatal error: ");
  write_error(message);
  write_error("\n");
  for (;;) fv_syscall(SYS_EXIT_GROUP, 2, 0, 0, 0, 0, 0);
}

static uintptr_t map(uintptr_t hint, size_t size, long flags) {
  long result = fv_syscall(SYS_MMAP, hint, size, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS | flags, -1, 0);
  if (result < 0) fv_die("runtime: out of memory");
  return result;
}

static void advise(uintptr_t address, size_t size, long advice) {
  fv_syscall(SYS_MADVISE, address, size, advice, 0, 0, 0);
}

void *fv_reserve(size_t size) {
  uintptr_t address = map(0, size, MAP_NORESERVE);
  advise(address, size, MADV_NOHUGEPAGE); // reservations are used sparsely
  return (void *)address;
}

void fv_map_at(uintptr_t address, size_t size) {
  if (map(address, size, 0) != address) fv_die("runtime: out of memory: the heap's address range is taken");
}

void fv_unmap(uintptr_t address, size_t size) { fv_syscall(SYS_MUNMAP, address, size, 0, 0, 0, 0); }
void fv_discard(uintptr_t address, size_t size) { advise(address, size, MADV_DONTNEED); }
void fv_use_huge_pages(uintptr_t address, size_t size) { advise(address, size, MADV_HUGEPAGE); }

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

void fv_futex_wait(uint32_t *word, uint32_t value, int64_t nanoseconds) {
  int64_t timeout[2] = {nanoseconds / 1000000000, nanoseconds % 1000000000};
  fv_syscall(SYS_FUTEX, (long)word, FUTEX_WAIT_PRIVATE, value, nanoseconds < 0 ? 0 : (long)timeout, 0, 0);
}

void fv_futex_wake(uint32_t *word, int32_t threads) {
  fv_syscall(SYS_FUTEX, (long)word, FUTEX_WAKE_PRIVATE, threads, 0, 0, 0);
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

void fv_lock(uint32_t *lock) {
  for (int32_t delay = 2; delay <= 256; delay *= 2) {
    uint32_t expected = FV_UNLOCKED;
    if (fv_load(lock) == FV_UNLOCKED &&
        __atomic_compare_exchange_n(lock, &expected, FV_LOCKED, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
      return;
    fv_pause(delay);
  }
  while (__atomic_exchange_n(lock, FV_CONTENDED, __ATOMIC_ACQUIRE) != FV_UNLOCKED) fv_futex_wait(lock, FV_CONTENDED, -1);
}

void fv_unlock(uint32_t *lock) {
  if (__atomic_exchange_n(lock, FV_UNLOCKED, __ATOMIC_RELEASE) == FV_CONTENDED) fv_futex_wake(lock, 1);
}
