#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>

#include "libsample.h"

static volatile sig_atomic_t signal_count;

static void count_signal(int number) { signal_count += number == SIGUSR1; }

static void *work(void *argument) {
  intptr_t total = 0;
  for (int round = 0; round < 10; round++) total += SumOfSquares((intptr_t)argument);
  return (void *)total;
}

int main(void) {
  signal(SIGUSR1, count_signal);
  Greet();
  pthread_t threads[4];
  for (intptr_t i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, (void *)(100 + i));
  for (int i = 0; i < 4; i++) {
    void *total;
    pthread_join(threads[i], &total);
    printf("%ld\n", (long)total);
  }
  puts(Survive(0));
  BorrowSignal();
  raise(SIGUSR1);
  printf("C saw %d signal\n", signal_count);
}
