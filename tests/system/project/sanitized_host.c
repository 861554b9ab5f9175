// A host for the sanitizers to watch. Some threads come and go, and the others still record at Extrae_fini.
#include <extrae/extrae.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREADS = 3, STEPS = 30000 };

// Relaxed, so that the program itself orders nothing that the tracer does.
static atomic_int past_their_steps;
static atomic_int is_over;
static volatile sig_atomic_t children_ended;
static int unguarded;

static void count_child(int number) { children_ended += number == SIGCHLD; }

static void step(int number) {
  Extrae_event(1000, (extrae_value_t)number);
  Extrae_mark("a text, which is copied");
}

static void* work_briefly(void* has_a_race) {
  step(1);
  if (has_a_race != NULL) ++unguarded;
  return NULL;
}

static void* work(void* has_a_race) {
  pthread_t brief;
  pthread_create(&brief, NULL, work_briefly, has_a_race);
  for (int number = 1; number <= STEPS; ++number) step(number);
  pthread_join(brief, NULL);
  atomic_fetch_add_explicit(&past_their_steps, 1, memory_order_relaxed);
  while (!atomic_load_explicit(&is_over, memory_order_relaxed)) Extrae_event(1001, 1), sched_yield();
  return NULL;
}

// With an argument it has a race of its own.
int main(int argc, char** argv) {
  signal(SIGCHLD, count_child);
  Extrae_init();
  pthread_t threads[THREADS];
  for (int index = 0; index < THREADS; ++index)
    pthread_create(&threads[index], NULL, work, argc > 1 ? argv : NULL);
  while (atomic_load_explicit(&past_their_steps, memory_order_relaxed) < THREADS) sched_yield();
  Extrae_fini();
  atomic_store_explicit(&is_over, 1, memory_order_relaxed);
  for (int index = 0; index < THREADS; ++index) pthread_join(threads[index], NULL);

  pthread_create(&threads[0], NULL, work_briefly, NULL);
  pthread_join(threads[0], NULL);
  raise(SIGCHLD);
  printf("handled %d\n", (int)children_ended);
  return 0;
}
