/* Programs that record more than a bound holds. Each prints its figures at the checkpoints, a line for each.
 */
#define _GNU_SOURCE
#include <extrae/extrae.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { kCount = 1000, kId = 1001, kEarly = 1002 };

static pthread_barrier_t barrier;
static long count;

/* Prints the raw files' length and their bytes on disk, then the KiB of private memory. Returns the first. */
static long long checkpoint(void) {
  long long length = 0;
  long long on_disk = 0;
  glob_t files;
  if (glob("set-0/*", 0, NULL, &files) != 0) abort();
  for (size_t index = 0; index < files.gl_pathc; ++index) {
    struct stat file;
    if (stat(files.gl_pathv[index], &file) != 0) abort();
    length += file.st_size;
    on_disk += file.st_blocks * 512;
  }
  globfree(&files);
  char line[256];
  long memory = 0;
  FILE* totals = fopen("/proc/self/smaps_rollup", "r");
  while (fgets(line, sizeof line, totals) != NULL) {
    if (strncmp(line, "Anonymous:", 10) == 0) memory = strtol(line + 10, NULL, 10);
  }
  fclose(totals);
  printf("%lld %lld %ld\n", length, on_disk, memory);
  fflush(stdout);
  return length;
}

static const char* numbered(const char* text, long number) {
  static __thread char name[64];
  snprintf(name, sizeof name, "%s %ld", text, number);
  return name;
}

static void events(long first, long last) {
  for (long value = first; value <= last; ++value) Extrae_event(kCount, value);
}

static pthread_t start(void* (*work)(void*), long number) {
  pthread_t thread;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): a thread takes its number so */
  if (pthread_create(&thread, NULL, work, (void*)number) != 0) abort();
  return thread;
}

static void* idle(void* unused) {
  pthread_setname_np(pthread_self(), "idle");
  Extrae_event(kEarly, 1);
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  Extrae_event(kEarly, 2);
  pthread_barrier_wait(&barrier);
  pause();
  return unused;
}

static void* request(void* number) {
  const long id = (long)number;
  pthread_setname_np(pthread_self(), numbered("t", id));
  Extrae_define_value(kId, id, numbered("id", id));
  Extrae_name_track(EXTRAE_FIBER_TRACK(id), numbered("fiber", id));
  Extrae_define_track(numbered("track", id));
  Extrae_define_type(numbered("type", id));
  Extrae_event(kId, id);
  Extrae_event(kId, 0);
  return NULL;
}

/* A thread and new names for each request, and a thread that sleeps through them all. */
static void requests(void) {
  const extrae_region_t early = Extrae_define_region("defined early", NULL, 0);
  pthread_barrier_init(&barrier, NULL, 2);
  start(idle, 0);
  pthread_barrier_wait(&barrier);
  for (long id = 1; id <= count; ++id) {
    pthread_join(start(request, id), NULL);
    if (id % (count / 4) == 0) checkpoint();
  }
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  Extrae_enter(early);
  Extrae_leave(early);
}

static void* member(void* number) {
  for (int value = 1; value <= 20; ++value) Extrae_event(2000 + (long)number, value);
  pthread_barrier_wait(&barrier);
  pause();
  return NULL;
}

static void crowd(void) {
  pthread_barrier_init(&barrier, NULL, count + 1);
  for (long number = 0; number < count; ++number) start(member, number);
  pthread_barrier_wait(&barrier);
}

static void* hoarder(void* number) {
  for (int value = 1; value <= 2000; ++value) Extrae_event(2000 + (long)number, value);
  pthread_barrier_wait(&barrier);
  pause();
  return NULL;
}

/* Old records in nearly full slots, which the end of the run writes after all the newer ones. */
static void hoarders(void) {
  pthread_barrier_init(&barrier, NULL, 12 + 1);
  for (long number = 0; number < 12; ++number) start(hoarder, number);
  pthread_barrier_wait(&barrier);
  events(1, count);
}

static void handles(void) {
  for (long number = 1; number <= count; ++number) {
    const extrae_key_t key = Extrae_define_key(numbered("key", number));
    const extrae_region_t region = Extrae_define_region(numbered("region", number), NULL, 0);
    if (number % (count / 4) == 0) checkpoint();
    if (number != 1 && number != count) continue;
    Extrae_enter(region);
    Extrae_integer_attribute(key, 1);
    Extrae_leave(region);
  }
}

/* Names go on coming while it is paused. */
static void paused(void) {
  Extrae_event(kEarly, 1);
  Extrae_shutdown();
  for (long id = 1; id <= count; ++id) Extrae_name_track(EXTRAE_FIBER_TRACK(id), numbered("fiber", id));
  Extrae_restart();
  Extrae_event(kEarly, 2);
}

/* Afterwards it records slowly until the files are short, for half a minute at most. */
static void burst(void) {
  events(1, count);
  for (int step = 1; step <= 3000 && (step <= 30 || checkpoint() >= 12 << 20); ++step) {
    usleep(10000);
    events(count + step, count + step);
  }
}

static void forks(void) {
  Extrae_define_value(kId, 1, "inherited");
  events(1, count);
  if (fork() == 0) {
    events(count + 1, 2 * count);
    Extrae_event(kId, 1);
    exit(0);
  }
  wait(NULL);
}

static void* spin(void* number) {
  for (long value = 1;; ++value) {
    Extrae_event(2000 + (long)number, value);
    if (value == count) pthread_barrier_wait(&barrier);
  }
  return NULL;
}

/* Until its input ends. */
static void running(void) {
  pthread_barrier_init(&barrier, NULL, 2);
  start(spin, 0);
  pthread_barrier_wait(&barrier);
  checkpoint();
  getchar();
}

/* SCENE COUNT [kill] */
int main(int word_count, char** words) {
  if (word_count < 3) return 2;
  count = strtol(words[2], NULL, 10);
  if (strcmp(words[1], "events") == 0) events(1, count);
  if (strcmp(words[1], "requests") == 0) requests();
  if (strcmp(words[1], "crowd") == 0) crowd();
  if (strcmp(words[1], "hoarders") == 0) hoarders();
  if (strcmp(words[1], "handles") == 0) handles();
  if (strcmp(words[1], "paused") == 0) paused();
  if (strcmp(words[1], "burst") == 0) burst();
  if (strcmp(words[1], "forks") == 0) forks();
  if (strcmp(words[1], "running") == 0) running();
  if (strcmp(words[1], "removed") == 0) {
    hoarders();
    return system("rm -r set-0");
  }
  checkpoint();
  if (word_count > 3) raise(SIGKILL);
  return 0;
}
