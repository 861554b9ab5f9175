/* Calls that nest, one of them abandoned by longjmp, and a loop for samples to land in. */
#include <setjmp.h>
#include <time.h>

static jmp_buf way_out;
static volatile unsigned long sum;

__attribute__((noinline)) static void spin(void) {
  for (const clock_t end = clock() + (CLOCKS_PER_SEC / 10); clock() < end;) {
    for (int step = 0; step < 1000000; ++step) sum += step;
  }
}

__attribute__((noinline)) static void leap(void) { longjmp(way_out, 1); }

__attribute__((noinline)) static void outer(void) {
  spin();
  if (setjmp(way_out) == 0) leap();
}

int main(void) {
  outer();
  spin();
  return 0;
}
