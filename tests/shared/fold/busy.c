/* Threads that record as fast as they can. Each counts its finished rounds in the file "rounds".
 *
 * usage: busy KIND THREADS ROUNDS [REGIONS], where a round of each kind is:
 *   regions  a region, with one of so many others inside, and a counter
 *   fibers   a region on a new fiber, which another round, often on another thread, leaves
 *   threads  a new thread with a name and a region
 *   pauses   a region, and a pause
 *   deep     a region that is never left */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "extrae/extrae.h"

enum { kMostThreads = 8, kMostRegions = 4000 };

static const char* kind;
static long rounds, region_count = 1;
static extrae_region_t outer, inner[kMostRegions];
static uint64_t last_fiber, waiting_fiber;

static void call(extrae_region_t region) {
  if (Extrae_enter(region)) Extrae_leave(region);
}

static void* visit(void* unused) {
  pthread_setname_np(pthread_self(), "visitor");
  call(outer);
  return unused;
}

static void pass_on_a_fiber(void) {
  extrae_place_t place = {.track = EXTRAE_FIBER_TRACK(__atomic_add_fetch(&last_fiber, 1, __ATOMIC_RELAXED))};
  Extrae_name_track(place.track, "request");
  Extrae_enter_at(&place, outer);
  place.track = __atomic_exchange_n(&waiting_fiber, place.track, __ATOMIC_ACQ_REL);
  if (place.track != 0) Extrae_leave_at(&place, outer);
}

static void* work(void* finished) {
  for (long round = 0; round < rounds; __atomic_store_n((long*)finished, ++round, __ATOMIC_RELEASE)) {
    pthread_t visitor;
    switch (kind[0]) {
      case 'f': pass_on_a_fiber(); break;
      case 'd': Extrae_enter(outer); break;
      case 't':
        pthread_create(&visitor, NULL, visit, NULL);
        pthread_join(visitor, NULL);
        break;
      case 'p':
        call(outer);
        Extrae_shutdown();
        Extrae_restart();
        break;
      default:
        Extrae_enter(outer);
        call(inner[round % region_count]);
        Extrae_leave(outer);
        Extrae_event(1000, (extrae_value_t)round + 1);
    }
  }
  return NULL;
}

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  kind = argv[1];
  const long threads = strtol(argv[2], NULL, 10);
  rounds = strtol(argv[3], NULL, 10);
  if (argc > 4) region_count = strtol(argv[4], NULL, 10);
  outer = Extrae_define_region("outer", "", 0);
  for (long index = 0; index < region_count; ++index) {
    char name[32];
    (void)snprintf(name, sizeof name, "inner %ld", index);
    inner[index] = Extrae_define_region(name, "", 0);
  }
  const int file = open("rounds", O_RDWR | O_CREAT, 0600);
  if (ftruncate(file, kMostThreads * sizeof(long)) != 0) return 1;
  long* finished = mmap(NULL, kMostThreads * sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  pthread_t workers[kMostThreads];
  for (long index = 0; index < threads; ++index)
    pthread_create(&workers[index], NULL, work, &finished[index]);
  for (long index = 0; index < threads; ++index) pthread_join(workers[index], NULL);
  return 0;
}
