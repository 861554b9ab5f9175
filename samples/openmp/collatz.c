/* A plain OpenMP program, with no tracing calls: extrae run --with openmp -o collatz.prv -- ./collatz */
#include <stdio.h>

enum { BLOCKS = 24, BLOCK_SIZE = 5000 };

static int steps_from(unsigned long long number) {
  int steps = 0;
  for (; number != 1; ++steps) number = number % 2 == 0 ? number / 2 : 3 * number + 1;
  return steps;
}

static int longest_in(int block) {
  int longest = 0;
  for (int offset = 1; offset <= BLOCK_SIZE; ++offset) {
    const int steps = steps_from((unsigned long long)block * BLOCK_SIZE + offset);
    if (steps > longest) longest = steps;
  }
  return longest;
}

int main(void) {
  int longest[BLOCKS];
#pragma omp parallel
  {
    /* Half of the blocks as a loop, and half as tasks, which the trace links to their creation. */
#pragma omp for schedule(dynamic)
    for (int block = 0; block < BLOCKS / 2; ++block) longest[block] = longest_in(block);
#pragma omp single
    for (int block = BLOCKS / 2; block < BLOCKS; ++block) {
#pragma omp task firstprivate(block)
      longest[block] = longest_in(block);
    }
  }
  int most = 0;
  for (int block = 0; block < BLOCKS; ++block) {
    if (longest[block] > most) most = longest[block];
  }
  printf("The longest Collatz sequence from up to %d has %d steps\n", BLOCKS * BLOCK_SIZE, most);
  return 0;
}
