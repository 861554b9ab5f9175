/* Something of everything that the examples trace. It forks as many children as its argument says. */
#include <extrae/macros.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void work(void) {
  EXTRAE_FUNCTION();
  for (int step = 0; step < 500; ++step) {
    EXTRAE_SCOPE("std::swap");
  }
  usleep(1000);
}

int main(int count, char** arguments) {
  const long children = count > 1 ? strtol(arguments[1], NULL, 10) : 0;
  for (long child = 0; child < children; ++child) {
    if (fork() == 0) {
      work();
      usleep(100000);
      work();
      return 0;
    }
  }
  while (wait(NULL) > 0) work();
#pragma omp parallel num_threads(2)
  work();
  return puts("done") < 0;
}
