#include <stdint.h>
#include <stdlib.h>

uint64_t echo(uint64_t value, long nanoseconds);
void call_back(uintptr_t handle, long nanoseconds_afterwards);
void call_back_on_thread(uintptr_t handle);
