/* Seeded random work under a clock of its own, so that a trace and a profile of it must agree to the
 * nanosecond. Run it with EXTRAE_CLOCK=system.
 *
 * usage: scripted SEED STEPS FEATURES, the last being letters that step() and main() look for. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "extrae/extrae.h"

enum { kPhase = 1000, kStacked, kFew, kMany, kReal };
enum { kWorkers = 3, kFibers = 40, kDeepest = 4 };

typedef struct {
  extrae_region_t open[kDeepest];
  int depth;
  int values;
} Stack;

static int64_t first_time = 1000000000000;
static int64_t* now = &first_time;
static uint64_t seed;
static const char* features;
static long steps;
static extrae_region_t regions[6];
static extrae_track_t tracks[2];
static Stack fibers[kFibers], carried[kFibers], on_tracks[2];
static sem_t turns[kWorkers + 1];
static _Thread_local Stack own;
static _Thread_local unsigned row;
static int is_paused;

int clock_gettime(clockid_t clock, struct timespec* time) { /* NOLINT(readability-inconsistent-*) */
  (void)clock;
  *time = (struct timespec){*now / 1000000000, *now % 1000000000};
  return 0;
}

static unsigned below(unsigned limit) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(seed >> 33) % limit;
}

static int has(char feature) { return strchr(features, feature) != NULL; }
static unsigned chosen_row(void) { return row; }

static void walk(const extrae_place_t* place, Stack* stack) {
  if (stack->depth > 0 && (stack->depth == kDeepest || below(2) == 0)) {
    /* Now and then a region is never left, or is left twice. */
    if (has('f') && stack->depth > 1 && below(50) == 0) --stack->depth;
    if (has('f') && below(50) == 0) Extrae_leave_at(place, regions[5]);
    Extrae_leave_at(place, stack->open[--stack->depth]);
    return;
  }
  const extrae_region_t region = regions[below(4)];
  if (Extrae_enter_at(place, region)) stack->open[stack->depth++] = region;
}

static void push_or_pop(Stack* stack) {
  const int pushes = stack->values == 0 || (stack->values < 2 && below(3) == 0);
  stack->values += pushes ? 1 : -1;
  Extrae_event(kStacked, pushes ? 1 + below(2) : 0);
}

static void emit(void) {
  switch (below(7)) {
    case 0: Extrae_event(kPhase, below(3)); break;
    case 1: Extrae_event(kFew, below(5)); break;
    case 2: Extrae_event(kMany, (extrae_value_t)((int64_t)seed / (1 + below(1000)))); break;
    case 3: Extrae_real_event(kReal, below(4000) / 4.0 - 500); break;
    case 4: Extrae_mark(below(2) ? "saved" : "<loaded>"); break;
    case 5: Extrae_end_flow(Extrae_begin_flow()); break;
    default: {
      const unsigned size = below(9000);
      Extrae_send(EXTRAE_COMM_PARTNER_MYSELF, 1, size, 0);
      Extrae_receive(EXTRAE_COMM_PARTNER_MYSELF, 1, size, 0);
    }
  }
}

static void step(void) {
  *now += 1 + (below(5000) == 0 ? 40000000 : below(900));
  const unsigned fiber = below(kFibers);
  const unsigned choice = below(12);
  if (has('p') && below(is_paused ? 20 : 2000) == 0) {
    (is_paused = !is_paused) ? Extrae_shutdown() : Extrae_restart();
  } else if (below(30000) == 0) {
    Extrae_flush();
  } else if (choice < 3) {
    emit();
  } else if (choice == 3 && !is_paused) {
    push_or_pop(&own);
  } else if (choice == 4 && has('k')) {
    walk(&(extrae_place_t){.track = tracks[fiber % 2]}, &on_tracks[fiber % 2]);
  } else if (choice == 5 && has('v')) {
    walk(&(extrae_place_t){.track = EXTRAE_FIBER_TRACK(fiber)}, &fibers[fiber]);
  } else if (choice == 6 && has('v')) {
    Extrae_resume_virtual_thread(1 + fiber);
    walk(NULL, &carried[fiber]);
    Extrae_suspend_virtual_thread();
  } else if (choice == 7 && has('k')) {
    const extrae_place_t past = {Extrae_define_track("past"), *now - 1, EXTRAE_CLOCK_MONOTONIC};
    Extrae_span_at(&past, regions[4], *now);
  } else if (choice == 8 && has('r') && own.depth == 0 && own.values == 0) {
    row = below(3);
  } else {
    walk(NULL, &own);
  }
}

static void* work(void* count) {
  for (long left = *(long*)count; left > 0; --left) step();
  return NULL;
}

/* One at a time, with turns of such different lengths that the slots fill out of step. */
static void* work_in_turns(void* turn) {
  for (sem_wait(turn); steps > 0; sem_wait(turn)) {
    long count = 1 + below(1 + 100 * (unsigned)((sem_t*)turn - turns));
    steps -= count;
    work(&count);
    sem_post(&turns[kWorkers]);
  }
  return NULL;
}

static void run_workers(void) {
  pthread_t workers[kWorkers];
  for (int index = 0; index <= kWorkers; ++index) sem_init(&turns[index], 0, 0);
  for (int index = 0; index < kWorkers; ++index)
    pthread_create(&workers[index], NULL, work_in_turns, &turns[index]);
  while (steps > 0) {
    sem_post(&turns[below(kWorkers)]);
    sem_wait(&turns[kWorkers]);
    step();
  }
  for (int index = 0; index < kWorkers - 1; ++index) { /* the last is still there at the end */
    sem_post(&turns[index]);
    pthread_join(workers[index], NULL);
    *now += 1000;
  }
}

static void* visit(void* unused) {
  for (int depth = 0; depth < 3; ++depth, *now += 1 + below(100)) Extrae_enter(regions[below(4)]);
  Extrae_mark("visited");
  return unused;
}

static void define_labels(void) {
  const extrae_type_t types[] = {kPhase, kStacked};
  const extrae_value_t values[] = {1, 2};
  const char* labels[] = {"Read", "Write", "Outer", "Inner"};
  const unsigned count = 2;
  Extrae_define_event_type(&types[0], "Phase", &count, values, labels);
  Extrae_define_event_type(&types[1], "Stacked", &count, values, labels + 2);
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  seed = strtoull(argv[1], NULL, 10);
  steps = strtol(argv[2], NULL, 10);
  features = argv[3];
  now = mmap(NULL, sizeof *now, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  *now = first_time + 500;
  const char* names[] = {"solve", "halo", "io", "solve", "copy", "never entered"};
  for (unsigned index = 0; index < 6; ++index)
    regions[index] = Extrae_define_region(names[index], "a.c", index);
  tracks[0] = Extrae_define_track("queue 1");
  tracks[1] = Extrae_define_track("queue 2");
  Extrae_register_stacked_type(kStacked);
  if (!has('l')) define_labels();
  if (has('r')) Extrae_set_threadid_function(chosen_row);

  work(&steps);
  if (has('c')) {
    if (fork() == 0) {
      work(&steps);
      exit(0); /* NOLINT(concurrency-mt-unsafe): it has one thread */
    }
    wait(NULL);
  }
  for (int count = has('s') ? 1500 : 0; count > 0; --count) {
    pthread_t visitor;
    pthread_create(&visitor, NULL, visit, NULL);
    pthread_join(visitor, NULL);
  }
  if (has('t')) run_workers();
  if (has('l')) define_labels();
  *now += 700;
  Extrae_restart();
  if (has('9')) (void)raise(SIGKILL);
  return 0;
}
