/* Does something for each option bit to govern. It is a library, so that a JVM can call it too. */
#include <extrae/extrae.h>
#include <mpi.h>
#include <pthread.h>
#include <time.h>

enum { kOwnEvent = 500 };

static void* do_nothing(void* argument) { return argument; }

static void compute_for(long nanoseconds) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  const long long end = now.tv_sec * 1000000000LL + now.tv_nsec + nanoseconds;
  while (now.tv_sec * 1000000000LL + now.tv_nsec < end) {
    /* Asking lets a busy kernel switch threads between two ticks, so a thread that always asks meets no tick.
     */
    for (volatile int step = 0; step < 20000000; ++step) continue;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  }
}

void start_job(void) { MPI_Init(NULL, NULL); }
void end_job(void) { MPI_Finalize(); }

void do_every_kind(void) {
  Extrae_eventandcounters(kOwnEvent, 1);
  Extrae_user_function(1);
  compute_for(60000000);
  Extrae_user_function(0);
  MPI_Barrier(MPI_COMM_WORLD);
  int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  ++threads;
  pthread_t thread;
  pthread_create(&thread, NULL, do_nothing, NULL);
  pthread_join(thread, NULL);
}
