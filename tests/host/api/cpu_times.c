/* Scenes whose regions print their true CPU time: a line "NAME NS" for each call. */
#define _GNU_SOURCE
#include <extrae/extrae.h>
#include <extrae/macros.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long long cpu_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void compute(int microseconds) {
  for (const long long end = cpu_ns() + microseconds * 1000LL; cpu_ns() < end;) {
  }
}

static void tell(const char* name, long long since) {
  dprintf(STDOUT_FILENO, "%s %lld\n", name, cpu_ns() - since);
}

#define MEASURED(name, ...)           \
  do {                                \
    const long long since = cpu_ns(); \
    {                                 \
      EXTRAE_SCOPE(name);             \
      __VA_ARGS__;                    \
    }                                 \
    tell(name, since);                \
  } while (0)

static void turns(void) {
  for (int turn = 0; turn < 3; ++turn) {
    MEASURED("long compute", compute(20000));
    MEASURED("long sleep", usleep(20000));
  }
  for (int turn = 0; turn < 40; ++turn) {
    MEASURED("short compute", compute(200));
    MEASURED("short sleep", usleep(200));
  }
}

static void mixed(void) { MEASURED("long whole", turns()); }

static void* contend(void* result) {
  MEASURED("long contention", compute(40000));
  return result;
}

static void starved(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  pthread_t other;
  pthread_create(&other, NULL, contend, NULL);
  contend(NULL);
  pthread_join(other, NULL);
}

static sem_t computed;

static void* record_only_start(void* stays) {
  Extrae_notify_new_pthread();
  const long long since = cpu_ns();
  compute(stays != NULL ? 40000 : 20000);
  tell(stays != NULL ? "stays" : "ends", since);
  sem_post(&computed);
  if (stays != NULL) pause();
  return NULL;
}

static void totals(void) {
  const long long since = cpu_ns();
  compute(60000);
  tell("main", since);
  EXTRAE_MARK("first record");
  pthread_t threads[2];
  pthread_create(&threads[0], NULL, record_only_start, NULL);
  pthread_join(threads[0], NULL);
  pthread_create(&threads[1], NULL, record_only_start, &computed);
  for (int count = 0; count < 2; ++count) sem_wait(&computed);
}

static void forked(void) {
  MEASURED("long parent", compute(50000));
  if (fork() == 0) {
    MEASURED("long child", compute(25000), usleep(25000));
    _exit(0);
  }
  MEASURED("long wait", usleep(25000), wait(NULL));
}

static void* mark_later(void* result) {
  usleep(50000);
  EXTRAE_MARK("late");
  raise(SIGKILL);
  return result;
}

static void killed(void) {
  MEASURED("long before", compute(25000));
  EXTRAE_SCOPE("open");
  pthread_t other;
  pthread_create(&other, NULL, mark_later, NULL);
  compute(60000000);
}

static void paused(void) {
  MEASURED("long pause", Extrae_shutdown(), compute(25000), usleep(25000), Extrae_restart());
}

static void overwritten(void) {
  compute(25000);
  for (int count = 0; count < 100000; ++count) EXTRAE_EVENT(1, count);
  compute(2000); /* so that a reading is among the records that are kept */
  MEASURED("long last", compute(15000), usleep(15000));
}

static unsigned row_zero(void) { return 0; }

static void* tick(void* result) {
  for (int count = 0; count < 20; ++count) {
    EXTRAE_EVENT(1, count);
    compute(2000);
  }
  return result;
}

static void crowded(void) {
  Extrae_set_threadid_function(row_zero);
  pthread_t other;
  MEASURED("join", pthread_create(&other, NULL, tick, NULL), pthread_join(other, NULL));
}

static void elsewhere(void) {
  const extrae_region_t region = Extrae_define_region("on track", NULL, 0);
  const extrae_place_t place = {EXTRAE_FIBER_TRACK(1), 0, EXTRAE_CLOCK_NOW};
  MEASURED("long carrier", Extrae_enter_at(&place, region), compute(25000), Extrae_leave_at(&place, region));
  Extrae_resume_virtual_thread(7);
  MEASURED("on virtual thread", compute(25000));
  Extrae_suspend_virtual_thread();
}

int main(int count, char** arguments) {
#define SCENE(name) \
  if (strcmp(arguments[count - 1], #name) == 0) name()
  SCENE(mixed);
  SCENE(starved);
  SCENE(totals);
  SCENE(forked);
  SCENE(killed);
  SCENE(paused);
  SCENE(overwritten);
  SCENE(crowded);
  SCENE(elsewhere);
  return 0;
}
