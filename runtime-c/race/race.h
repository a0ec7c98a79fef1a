// ThreadSanitizer's interface for Go. A context is its record of one goroutine.
#ifndef FV_RACE_H
#define FV_RACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void *context;

void __tsan_init(context *first, void **processor, void (*ask)(uintptr_t question, void *answer));
void __tsan_fini(void);
void __tsan_map_shadow(uintptr_t start, size_t size);
void __tsan_proc_create(void **processor);
void __tsan_report_count(uint64_t *count);

void __tsan_go_start(context parent, context *child, uintptr_t pc);
void __tsan_go_end(context);
void __tsan_finalizer_goroutine(context);
void __tsan_go_ignore_sync_begin(context);
void __tsan_go_ignore_sync_end(context);
void __tsan_func_enter(context, uintptr_t pc);
void __tsan_func_exit(context);

void __tsan_malloc(context, uintptr_t pc, uintptr_t p, size_t size);
void __tsan_free(uintptr_t p, size_t size);
void __tsan_read(context, uintptr_t p, uintptr_t pc);
void __tsan_write(context, uintptr_t p, uintptr_t pc);
void __tsan_read_range(context, uintptr_t p, size_t size, uintptr_t pc);
void __tsan_write_range(context, uintptr_t p, size_t size, uintptr_t pc);

typedef void synchroniser(context, uintptr_t p);
synchroniser __tsan_acquire, __tsan_release, __tsan_release_merge, __tsan_release_acquire;

// The block has the address, the operands and the result. A result starts at a multiple of 8 bytes.
typedef void atomic_function(context, uintptr_t caller, uintptr_t pc, void *block);
#define BOTH_WIDTHS(name) __tsan_go_atomic32_##name, __tsan_go_atomic64_##name
#define ATOMIC_FUNCTIONS                                                                                               \
  BOTH_WIDTHS(load), BOTH_WIDTHS(store), BOTH_WIDTHS(exchange), BOTH_WIDTHS(fetch_add), BOTH_WIDTHS(fetch_and),        \
      BOTH_WIDTHS(fetch_or), BOTH_WIDTHS(compare_exchange)
atomic_function ATOMIC_FUNCTIONS;

// The detector asks about pc, and asks again if that is changed to the place of an inlined call.
struct frame_answer {
  uintptr_t pc;
  const char *function, *file;
  uintptr_t line, offset, is_known;
};

void fv_race_describe(struct frame_answer *);

#endif
