/* Plays a UPC runtime. Usage: driver PROGRAM THREADS PROCESSES
 * The first process only starts the others. Like the runtime of an instrumented program, it raises events
 * also when it is the adapter that calls it. */
#define _GNU_SOURCE
#include "driver.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_THREADS = 256, WORDS_OF_THREAD = 16 };

static struct {
  pthread_barrier_t barrier;
  uint64_t heap[MOST_THREADS * WORDS_OF_THREAD];
}* job;
static void* pointers[MOST_THREADS];
static const char* program;
static __thread long fences;

__thread gasp_context_t driver_context;
__thread int driver_thread;
int driver_threads;

void meet(void) { pthread_barrier_wait(&job->barrier); }

void* data_of(int thread) { return (void*)&pointers[(thread + THREADS) % THREADS]; }

void driver_barrier(void) { meet(); }

void driver_fence(void) {
  ++fences;
  CALL(900, GASP_UPC_MEMPUT, data_of(MYTHREAD + 1), NULL, (size_t)1);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

size_t upc_threadof(void* pointer) {
  CALL(901, GASP_UPC_MEMPUT, data_of(MYTHREAD + 1), NULL, (size_t)1);
  return (size_t)((uint64_t*)pointer - job->heap) % (size_t)THREADS;
}

void* upc_all_alloc(size_t blocks, size_t bytes) {
  return blocks * bytes <= sizeof job->heap ? job->heap : NULL;
}

void global_exit(int line, int status) {
  RAISE(GASP_ATOMIC, line, GASP_UPC_NONCOLLECTIVE_EXIT, status);
  _exit(status);
}

static long microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void* run_thread(void* number) {
  MYTHREAD = (int)(intptr_t)number;
  driver_context = gasp_init(GASP_MODEL_UPC, NULL, NULL);
  if (!play(program)) _exit(2);
  fences = 0;
  const long began = microseconds();
  CALL(99, GASP_UPC_COLLECTIVE_EXIT, 0);
  dprintf(STDOUT_FILENO, "polled %ld %ld\n", fences, microseconds() - began);
  return NULL;
}

/* As in real runtimes, the first thread of a process may be a UPC thread or not. It leaves abruptly. */
static void run_process(int first, int count) {
  pthread_t threads[MOST_THREADS];
  const int own = count == THREADS ? 0 : 1;
  for (int index = own; index < count; ++index)
    pthread_create(&threads[index], NULL, run_thread, (void*)(intptr_t)(first + index));
  if (own) run_thread((void*)(intptr_t)first);
  for (int index = own; index < count; ++index) pthread_join(threads[index], NULL);
  struct rusage children;
  getrusage(RUSAGE_CHILDREN, &children);
  if (children.ru_maxrss > 0) dprintf(STDOUT_FILENO, "merged\n");
  _exit(0);
}

/* The first to fail takes the others with it. */
static int wait_for(pid_t* children, int count) {
  int result = 0;
  int status = 0;
  for (pid_t ended = 0; (ended = wait(&status)) > 0;) {
    if (result == 0 && status != 0) result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    for (int index = 0; index < count; ++index) {
      if (children[index] == ended) children[index] = 0;
      if (result != 0 && children[index] > 0) kill(children[index], SIGKILL);
    }
  }
  return result;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  program = argv[1];
  THREADS = (int)strtol(argv[2], NULL, 10);
  const int processes = (int)strtol(argv[3], NULL, 10);
  if (THREADS < 1 || THREADS > MOST_THREADS || processes < 1 || THREADS % processes != 0) return 2;

  job = mmap(NULL, sizeof *job, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pthread_barrierattr_t across_processes;
  pthread_barrierattr_init(&across_processes);
  pthread_barrierattr_setpshared(&across_processes, PTHREAD_PROCESS_SHARED);
  pthread_barrier_init(&job->barrier, &across_processes, (unsigned)THREADS);
  for (size_t word = 0; word < sizeof job->heap / sizeof *job->heap; ++word) job->heap[word] = 0xDEAD;
  for (int thread = 0; thread < THREADS; ++thread) pointers[thread] = &job->heap[thread];

  pid_t children[MOST_THREADS];
  const int count = THREADS / processes;
  for (int index = 0; index < processes; ++index) {
    children[index] = fork();
    if (children[index] == 0) run_process(index * count, count);
  }
  return wait_for(children, processes);
}
