#include <pthread.h>
#include <stdint.h>

#include "_cgo_export.h"

static void *work(void *unused) {
  (void)unused;
  intptr_t sum = 0;
  for (int i = 0; i < 100; i++) sum += visit(i);
  return (void *)sum;
}

static void *signal_self(void *unused) {
  raise(SIGUSR1);
  return unused;
}

int crowd(int count) {
  pthread_t threads[9];
  int total = 0;
  for (int i = 0; i <= count; i++) pthread_create(&threads[i], NULL, i < count ? work : signal_self, NULL);
  for (int i = 0; i <= count; i++) {
    void *sum;
    pthread_join(threads[i], &sum);
    total += (intptr_t)sum;
  }
  return total;
}

int descend(int depth) { return deeper(depth); }
