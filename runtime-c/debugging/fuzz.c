// The counters of -fuzz, which all of a program's branches share by a hash.
#include "system/os.h"

uint8_t fv_fuzz_counters[FUZZ_COUNTERS];

uint8_t *fv_fuzz_counters_start(void) { return fv_fuzz_counters; }
size_t fv_fuzz_counter_count(void) { return FUZZ_COUNTERS; }
