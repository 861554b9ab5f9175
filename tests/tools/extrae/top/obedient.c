/* Records what each line "VERB NUMBER NAME" of its input says, and then answers with a line.
 *
 *   placed   one whole region on a track, NUMBER ns long and ending now
 *   calls    so many calls; threads: the same, each on a new thread; spans: so many spans
 *   fibers   so many calls on a fiber
 *   enter    the region, so many times over; leave: the reverse
 *   span     a span that never ends; fiber: the same for a call on that fiber
 *   phase    the value NUMBER of a type with labels, where 0 ends it
 *   child    a child process makes so many calls, and stays until this one ends */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "extrae/extrae.h"

static void* call(void* region) {
  Extrae_enter(*(extrae_region_t*)region);
  Extrae_leave(*(extrae_region_t*)region);
  return NULL;
}

static void place_before_now(extrae_region_t region, long length) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  const int64_t now = time.tv_sec * 1000000000 + time.tv_nsec;
  Extrae_span_at(&(extrae_place_t){Extrae_define_track("device"), now - length, EXTRAE_CLOCK_MONOTONIC},
                 region, now);
}

static void repeat(const char* verb, extrae_region_t region) {
  pthread_t thread;
  if (strcmp(verb, "enter") == 0) {
    Extrae_enter(region);
  } else if (strcmp(verb, "leave") == 0) {
    Extrae_leave(region);
  } else if (strcmp(verb, "spans") == 0) {
    Extrae_end_span(Extrae_begin_span(region, 0, NULL, 0));
  } else if (strcmp(verb, "fibers") == 0) {
    const extrae_place_t place = {.track = EXTRAE_FIBER_TRACK(1000)};
    Extrae_enter_at(&place, region);
    Extrae_leave_at(&place, region);
  } else if (strcmp(verb, "threads") == 0) {
    pthread_create(&thread, NULL, call, &region);
    pthread_join(thread, NULL);
  } else {
    call(&region);
  }
}

static void obey(const char* verb, long number, const char* name) {
  if (strcmp(verb, "phase") == 0) {
    const extrae_type_t type = Extrae_define_type("Phase");
    if (number != 0) Extrae_define_value(type, (extrae_value_t)number, name);
    Extrae_event(type, (extrae_value_t)number);
    return;
  }
  const extrae_region_t region = Extrae_define_region(name, "", 0);
  if (strcmp(verb, "placed") == 0) {
    place_before_now(region, number);
  } else if (strcmp(verb, "span") == 0) {
    Extrae_begin_span(region, 0, NULL, 0);
  } else if (strcmp(verb, "fiber") == 0) {
    Extrae_enter_at(&(extrae_place_t){.track = EXTRAE_FIBER_TRACK(number)}, region);
  } else if (strcmp(verb, "calls") == 0) {
    for (extrae_region_t same = region; number > 0; --number) call(&same);
  } else {
    for (; number > 0; --number) repeat(verb, region);
  }
}

int main(void) {
  for (char line[1024]; fgets(line, sizeof line, stdin) != NULL;) {
    line[strcspn(line, "\n")] = '\0';
    char* rest = strchr(line, ' ');
    *rest = '\0';
    const long number = strtol(rest + 1, &rest, 10);
    const int forks = strcmp(line, "child") == 0;
    if (forks && fork() != 0) continue;
    if (forks) prctl(PR_SET_PDEATHSIG, SIGKILL);
    obey(line, number, rest + 1);
    if (write(STDOUT_FILENO, "\n", 1) != 1) return 1;
    if (forks) return pause();
  }
  return 0;
}
