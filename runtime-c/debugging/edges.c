// The records of -edgeprofile. One without text is always there, so that the linker defines the ends of the section.
#include "system/os.h"

static uint64_t empty_record[3] __attribute__((section("fv_edges"), used, aligned(8))) = {sizeof empty_record};

#pragma GCC visibility push(hidden)
extern char __start_fv_edges[], __stop_fv_edges[];
#pragma GCC visibility pop

uintptr_t fv_edges_start(void) { return (uintptr_t)__start_fv_edges; }
uintptr_t fv_edges_end(void) { return (uintptr_t)__stop_fv_edges; }
