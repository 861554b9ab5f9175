/* Works as its arguments say, and writes down what it measured itself. They are the number of steps, and then
 * for each step the milliseconds of each worker. With CHAIN only one worker has any in a step, and they take
 * turns. */
#include <extrae/extrae.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

enum { kMost = 8 };
static int plan[kMost][kMost];
static int steps;
static int workers;
static atomic_int must_stop;

static long long now(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void say(const char* what, int worker, long long begin, long long cpu_time) {
  char name[32];
  snprintf(name, sizeof name, "truth-%d", worker);
  const long long end = now(CLOCK_MONOTONIC);
  FILE* file = fopen(name, "a");
  fprintf(file, "%s %lld %lld %lld\n", what, begin, end, cpu_time);
  fclose(file);
}

static void work(int step, int worker) {
  char name[32];
  snprintf(name, sizeof name, "work-%d-%d", step, worker);
  const extrae_region_t region = Extrae_define_region(name, NULL, 0);
  const long long begin = now(CLOCK_MONOTONIC);
  const long long cpu_time = now(CLOCK_THREAD_CPUTIME_ID);
  Extrae_enter(region);
#ifdef CHAIN
  while (now(CLOCK_THREAD_CPUTIME_ID) < cpu_time + plan[step][worker] * 1000000LL) {
  }
#else
  usleep(plan[step][worker] * 1000); /* there are more workers than cores */
#endif
  say(name, worker, begin, now(CLOCK_THREAD_CPUTIME_ID) - cpu_time);
  Extrae_leave(region);
}

static void* help(void* none) {
  for (; !must_stop; usleep(10000)) free(malloc(1 << 16));
  return none;
}

#ifdef CHAIN
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t start;
static int turn;

static void* take_turns(void* argument) {
  const int worker = (int)(size_t)argument;
  Extrae_event(1, 1);
  pthread_barrier_wait(&start);
  for (int step = 0; step < steps; ++step) {
    if (plan[step][worker] == 0) continue;
    pthread_mutex_lock(&mutex);
    while (turn != step) pthread_cond_wait(&changed, &mutex);
    work(step, worker);
    ++turn;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
  }
  return NULL;
}

static void run(int rank) {
  pthread_t threads[kMost];
  pthread_barrier_init(&start, NULL, workers);
  for (size_t worker = rank; worker < (size_t)workers; ++worker)
    pthread_create(&threads[worker], NULL, take_turns, (void*)worker);
  for (int worker = 0; worker < workers; ++worker) pthread_join(threads[worker], NULL);
}
#else
static void run(int rank) {
  for (int step = 0; step < steps; ++step) {
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
    work(step, 2 * rank + omp_get_thread_num());
#else
    work(step, rank);
#endif
#ifdef WITH_MPI
    MPI_Barrier(MPI_COMM_WORLD);
#endif
  }
}
#endif

int main(int count, char** arguments) {
  steps = (int)strtol(arguments[1], NULL, 10);
  workers = (count - 2) / steps;
  for (int cell = 0; cell < steps * workers; ++cell)
    plan[cell / workers][cell % workers] = (int)strtol(arguments[cell + 2], NULL, 10);
  int rank = 0;
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#else
  Extrae_init();
#endif
  const long long begin = now(CLOCK_MONOTONIC);
  pthread_t helper;
  pthread_create(&helper, NULL, help, NULL);
  run(rank);
  must_stop = 1;
  pthread_join(helper, NULL);
  say("all", kMost + rank, begin, 0);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}
