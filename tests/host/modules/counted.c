/* Known work between readings of the counters. The argument picks a scene. */
#define _GNU_SOURCE
#include <dirent.h>
#include <extrae.h>
#include <extrae/macros.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void touch(size_t pages) {
  const size_t page = (size_t)getpagesize();
  char* memory = mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, pages * page, MADV_NOHUGEPAGE);
  for (size_t index = 0; index < pages; ++index) memory[index * page] = 1;
  munmap(memory, pages * page);
}

static void spin(long milliseconds) {
  struct timespec from, now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &from);
  do {
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  } while ((now.tv_sec - from.tv_sec) * 1000000000 + now.tv_nsec - from.tv_nsec < milliseconds * 1000000);
}

static void* count_pages(void* pages) {
  Extrae_eventandcounters(1, 0);
  touch((size_t)pages);
  Extrae_eventandcounters(1, (size_t)pages);
  return NULL;
}

static void in_thread(size_t pages) {
  pthread_t thread;
  pthread_create(&thread, NULL, count_pages, (void*)pages);
  pthread_join(thread, NULL);
}

static int descriptors(void) {
  int count = 0;
  DIR* directory = opendir("/proc/self/fd");
  while (readdir(directory) != NULL) ++count;
  closedir(directory);
  return count;
}

static void work(void) {
  count_pages((void*)1000);
  spin(50);
  Extrae_neventandcounters(2, (extrae_type_t[]){1, 2}, (extrae_value_t[]){2, 2});
  usleep(100000);
  Extrae_counters();
}

static void bits(void) {
  Extrae_set_options(EXTRAE_ENABLE_ALL_OPTIONS & ~EXTRAE_HWC_OPTION);
  Extrae_eventandcounters(1, 1);
  Extrae_counters();
  Extrae_next_hwc_set();
  Extrae_set_options(EXTRAE_HWC_OPTION);
  Extrae_eventandcounters(1, 2);
}

static void sets(void) {
  Extrae_counters();
  touch(500);
  for (int turn = 0; turn < 3; ++turn) Extrae_next_hwc_set();
  Extrae_previous_hwc_set();
}

static void timed(void) {
  for (int turn = 0; turn < 3; ++turn) {
    Extrae_counters();
    usleep(20000);
  }
}

static void threads(void) {
  Extrae_eventandcounters(1, 0);
  const int before = descriptors();
  for (size_t index = 1; index <= 3; ++index) in_thread(index * 1000);
  printf("%d\n", descriptors() - before);
  Extrae_eventandcounters(1, 1);
}

static void forked(void) {
  Extrae_eventandcounters(1, 0);
  if (fork() == 0) {
    count_pages((void*)2000);
    in_thread(3000);
    exit(0);
  }
  wait(NULL);
  count_pages((void*)1000);
}

static void usage(void) {
  void* volatile block = malloc(50 << 20);
  touch(3000);
  Extrae_flush();
  free(block);
}

static void scopes(void) {
  {
    EXTRAE_SCOPE("scope");
    touch(1000);
  }
  const extrae_region_t region = Extrae_define_region("region", NULL, 0);
  Extrae_enter(region);
  touch(2000);
  Extrae_leave(region);
  const extrae_place_t fiber = {EXTRAE_FIBER_TRACK(1), 0, EXTRAE_CLOCK_NOW};
  Extrae_enter_at(&fiber, region);
  touch(3000);
  Extrae_leave_at(&fiber, region);
}

/* Holds 50 MiB for the middle third of 150 ms of CPU time. */
static void* use_much(void* records) {
  void* volatile block = NULL;
  for (int step = 0; step < 30; ++step) {
    if (step == 10) block = malloc(50 << 20);
    if (step == 20) free(block);
    for (const clock_t end = clock() + CLOCKS_PER_SEC / 200; clock() < end;) {
      for (volatile int count = 0; count < 100000; ++count) {
      }
    }
    if (records != NULL) Extrae_event(1, 1);
  }
  return NULL;
}

/* The main thread records nothing, and the process has used the CPU before its first record. */
static int second_thread(void* records) {
  spin(50);
  pthread_t thread;
  pthread_create(&thread, NULL, use_much, records);
  pthread_join(thread, NULL);
  spin(50);
  printf("%ld\n", (long)clock());
  return 0;
}

static volatile sig_atomic_t flushes;

static void flush_in_handler(int number) {
  (void)number;
  Extrae_flush();
  ++flushes;
}

static void interrupted(void) {
  in_thread(1); /* malloc takes no lock in a process that has never had a thread */
  signal(SIGALRM, flush_in_handler);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
  while (flushes < 300) {
    void* volatile block = malloc(5000);
    free(block);
  }
  signal(SIGALRM, SIG_IGN);
}

static void sessions(char** counters) {
  for (; *counters != NULL; counters += 2) {
    const int session =
        Extrae_start((extrae_setting_t[]){{"output", counters[0]}, {"counters", counters[1]}}, 2);
    count_pages((void*)1000);
    Extrae_stop(session);
  }
}

static unsigned task(void) { return (unsigned)strtoul(getenv("TASK"), NULL, 10); }
static unsigned four(void) { return 4; }

int main(int count, char** arguments) {
  if (count > 2) {
    sessions(arguments + 2);
    return 0;
  }
  if (strcmp(arguments[1], "recording_thread") == 0) return second_thread(arguments);
  if (strcmp(arguments[1], "silent_thread") == 0) return second_thread(NULL);
  if (getenv("TASK") != NULL) {
    Extrae_set_taskid_function(task);
    Extrae_set_numtasks_function(four);
  }
  Extrae_init();
#define SCENE(name) \
  if (strcmp(arguments[1], #name) == 0) name()
  SCENE(work);
  SCENE(bits);
  SCENE(sets);
  SCENE(timed);
  SCENE(threads);
  SCENE(forked);
  SCENE(scopes);
  SCENE(usage);
  SCENE(interrupted);
  Extrae_fini();
  return 0;
}
