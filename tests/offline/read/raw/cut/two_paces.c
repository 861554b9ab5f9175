/* Two processes are in "work" all the time, and end together. The child records so much that a bound keeps
 * only its end. */
#include <extrae/extrae.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void work(int events) {
  const extrae_region_t region = Extrae_define_region("work", NULL, 0);
  Extrae_enter(region);
  for (int event = 1; event <= events; ++event) Extrae_event(1000, event);
  for (volatile int step = 0; step < 1000000; ++step) continue;
  Extrae_leave(region);
}

int main(void) {
  Extrae_init();
  const pid_t child = fork();
  if (child == 0) {
    for (int call = 0; call < 200; ++call) work(1000);
    exit(0);
  }
  while (waitpid(child, NULL, WNOHANG) == 0) work(0);
  return 0;
}
