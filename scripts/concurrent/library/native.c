//go:build cgo

#include <pthread.h>
#include <time.h>

#include "_cgo_export.h"

uint64_t echo(uint64_t value, long nanoseconds) {
  if (nanoseconds > 0) nanosleep(&(struct timespec){0, nanoseconds}, 0);
  return value;
}

void call_back(uintptr_t handle, long nanoseconds_afterwards) {
  callGo(handle);
  echo(0, nanoseconds_afterwards);
}

static void *run_thread(void *handle) {
  callGo((uintptr_t)handle);
  return 0;
}

void call_back_on_thread(uintptr_t handle) {
  pthread_t thread;
  if (pthread_create(&thread, 0, run_thread, (void *)handle) || pthread_join(thread, 0)) abort();
}
