/* Calls no API: functions, threads, files and the heap are for the modules to see. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* NOLINTNEXTLINE(misc-no-recursion) */
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static void* work(void* unused) {
  const int file = open("/dev/zero", O_RDONLY);
  for (size_t size = 1; size < 2000; ++size) {
    void* block = malloc(size);
    if (read(file, block, size) < 0) abort();
    free(block);
  }
  close(file);
  if (fibonacci(20) != 6765) abort();
  return unused;
}

static void* start_another(void* unused) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  return work(unused);
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, start_another, NULL);
  return pthread_join(thread, NULL);
}
