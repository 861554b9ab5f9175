/* Threads, a fork, and a pause that the system's clock times. It prints the least and the most that can lie
 * between the events of type 1000. With "kill" it ends by SIGKILL; with "trap" it forbids itself the CPU
 * counter first. */
#define _GNU_SOURCE
#include <extrae/extrae.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { kThreads = 5, kEvents = 5000 }; /* more slots than one 64 KiB page holds, and each fills */

static long long now(void) {
  struct timespec time;
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
  return (time.tv_sec * 1000000000LL) + time.tv_nsec;
}

static void* count(void* unused) {
  for (int value = 1; value <= kEvents; ++value) Extrae_event(2000, value);
  return unused;
}

int main(int argc, char** argv) {
  const char* manner = argc > 1 ? argv[1] : "";
  if (strcmp(manner, "trap") == 0 && prctl(PR_SET_TSC, PR_TSC_SIGSEGV, 0, 0, 0) != 0) return 77;
  Extrae_init();

  /* Where char is unsigned, bytes above 127 compare differently. */
  extrae_type_t type = 1000;
  unsigned one = 1;
  extrae_value_t value = 1;
  char text[] = "d\xC3\xA9\x62ut";
  char* labels[] = {text};
  Extrae_define_event_type(&type, "Pause", &one, &value, labels);

  const pid_t child = fork();
  if (child == 0) {
    Extrae_event(3000, -7);
    Extrae_fini();
    _exit(0);
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) return 1;

  pthread_t threads[kThreads];
  for (int index = 0; index < kThreads; ++index) pthread_create(&threads[index], NULL, count, NULL);
  for (int index = 0; index < kThreads; ++index) pthread_join(threads[index], NULL);

  const long long before_first = now();
  Extrae_event(1000, 1);
  const long long after_first = now();
  usleep(100000);
  const long long before_second = now();
  Extrae_event(1000, 0);
  printf("%lld %lld\n", before_second - after_first, now() - before_first);
  if (fflush(stdout) == 0 && strcmp(manner, "kill") == 0) kill(getpid(), SIGKILL);
  return 0;
}
