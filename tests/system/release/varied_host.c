/* varied_host JOB: does what C libraries and kernels do differently. With LIBRARY defined it opens that
 * runtime, and with NO_THREADS it needs no libpthread. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef LIBRARY
#include <extrae/extrae.h>
#endif

static void (*event)(unsigned, unsigned long long);
static void (*fini)(void);

static void record_in_child(int is_bare) {
  event(1000, 2);
  if ((is_bare ? syscall(SYS_clone, (long)SIGCHLD, 0L, 0L, 0L, 0L) : fork()) == 0) {
    event(1000, 4);
    _exit(0);
  }
  wait(NULL);
  event(1000, 3);
}

static void record_in_handler(int signal) {
  (void)signal;
  event(1000, 2);
}

#ifndef NO_THREADS
static void* record_much(void* unused) {
  for (unsigned value = 1; value <= 50000; ++value) event(1000, value);
  return unused;
}

static void record_on_small_stacks(void) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN > 32768 ? PTHREAD_STACK_MIN : 32768);
  pthread_t threads[3];
  for (int index = 0; index < 3; ++index) pthread_create(&threads[index], &small, record_much, NULL);
  for (int index = 0; index < 3; ++index) pthread_join(threads[index], NULL);
}

/* Such a mutex knows its owner by the id that the C library keeps for the thread. */
static int hold_a_mutex_across_the_merge(void) {
  pthread_mutexattr_t checked;
  pthread_mutexattr_init(&checked);
  pthread_mutexattr_settype(&checked, PTHREAD_MUTEX_ERRORCHECK);
  pthread_mutex_t mutex;
  pthread_mutex_init(&mutex, &checked);
  pthread_mutex_lock(&mutex);
  fini();
  return pthread_mutex_unlock(&mutex);
}

static void* stay(void* unused) {
  for (;;) pause();
  return unused;
}

static void* leave(void* unused) {
  exit(7); /* NOLINT(concurrency-mt-unsafe): that is the case */
  return unused;
}

static void say_whether_written(void) { puts(access("run.prv", F_OK) == 0 ? "written" : "missing"); }

static void complain(void) { _exit(write(STDERR_FILENO, "noticed the merge\n", 18) > 0 ? 1 : 2); }
static void complain_of_signal(int signal) {
  (void)signal;
  complain();
}

static int end_beside_a_thread(int from_thread) {
  pthread_t thread;
  pthread_create(&thread, NULL, stay, NULL);
  pthread_atfork(complain, NULL, NULL);
  if (signal(SIGCHLD, complain_of_signal) == SIG_ERR || atexit(say_whether_written) != 0) abort();
  if (from_thread && pthread_create(&thread, NULL, leave, NULL) == 0) pthread_join(thread, NULL);
  return 7;
}
#endif

int main(int count, char** words) {
#ifdef LIBRARY
  void* runtime = dlopen(LIBRARY, RTLD_NOW);
  *(void**)&event = dlsym(runtime, "Extrae_event");
  *(void**)&fini = dlsym(runtime, "Extrae_fini");
  dlclose(runtime);
#else
  event = Extrae_event;
  fini = Extrae_fini;
#endif
  const char* job = words[count - 1];
  event(1000, 1);
  if (strcmp(job, "fork") == 0 || strcmp(job, "clone") == 0) record_in_child(*job == 'c');
  if (strcmp(job, "kill") == 0) return raise(SIGKILL);
  if (strcmp(job, "handler") == 0)
    return signal(SIGUSR1, record_in_handler) == SIG_ERR || raise(SIGUSR1) != 0;
#ifndef NO_THREADS
  if (strcmp(job, "threads") == 0) record_on_small_stacks();
  if (strcmp(job, "mutex") == 0) return hold_a_mutex_across_the_merge();
  if (strcmp(job, "return") == 0 || strcmp(job, "exit") == 0) return end_beside_a_thread(*job == 'e');
#endif
  return 0;
}
