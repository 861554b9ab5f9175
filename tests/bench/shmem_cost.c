/* What tracing adds to a put of one long. A PE puts to itself, so no other's timing is in the figure. Run it
 * under `extrae run --with shmem` with EXTRAE_LOCAL_TRANSFERS=1. */
#include <pshmem.h>
#include <stdio.h>
#include <time.h>

/* A round is short enough to fit a time slice, and long enough to include the writing of a buffer. */
enum { CALLS = 6000, ROUNDS = 101 };

static long target;

static double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void keep_least(double* least, double began) {
  const double each = (now_ns() - began) / CALLS;
  if (each < *least) *least = each;
}

int main(void) {
  shmem_init();
  const int pe = shmem_my_pe();
  const long value = 1;
  double untraced = 1e9;
  double traced = 1e9;
  double clock_read = 1e9;
  for (int round = 0; round < ROUNDS; ++round) {
    double began = now_ns();
    for (int call = 0; call < CALLS; ++call) pshmem_long_put(&target, &value, 1, pe);
    keep_least(&untraced, began);
    began = now_ns();
    for (int call = 0; call < CALLS; ++call) shmem_long_put(&target, &value, 1, pe);
    keep_least(&traced, began);
    began = now_ns();
    for (int call = 0; call < CALLS; ++call) now_ns();
    keep_least(&clock_read, began);
  }
  printf("shmem_long_put: %.1f ns untraced, %.1f ns traced; tracing adds %.1f calls of clock_gettime\n",
         untraced, traced, (traced - untraced) / clock_read);
  shmem_finalize();
  return 0;
}
