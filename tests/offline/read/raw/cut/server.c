/* Says "ready" when one thread has long been stuck in a call, while another serves. Ends with its input. With
 * an argument, its wall clock is set an hour ahead before the call "later", and a file of that name gets the
 * time. */
#define _GNU_SOURCE
#include <extrae/attributes.h>
#include <extrae/extrae.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_int wall_step, is_over;
static pthread_barrier_t all_in;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's names are reserved */
int clock_gettime(clockid_t clock, struct timespec* time) {
  const int status = (int)syscall(SYS_clock_gettime, clock, time);
  if (clock == CLOCK_REALTIME) time->tv_sec += wall_step;
  return status;
}

static void call(const char* name) {
  const extrae_region_t region = Extrae_define_region(name, NULL, 0);
  Extrae_enter(region);
  usleep(1000);
  Extrae_leave(region);
}

static void* be_stuck(void* unused) {
  const extrae_attribute_t id = {Extrae_define_key("id"), EXTRAE_INTEGER, {7}, 0};
  Extrae_begin_span(Extrae_define_region("request", NULL, 0), 0, &id, 1);
  Extrae_begin_scope_with(Extrae_define_region("stuck", NULL, 0), &id, 1);
  Extrae_event(Extrae_define_counter("queue", NULL), 42);
  pthread_barrier_wait(&all_in);
  pause();
  return unused;
}

static void* serve(void* unused) {
  pthread_barrier_wait(&all_in);
  while (!is_over) call("serve");
  return unused;
}

static void* come_and_go(void* unused) {
  pthread_setname_np(pthread_self(), "early thread");
  Extrae_name_track(EXTRAE_FIBER_TRACK(1), "early fiber");
  const extrae_place_t fiber = {EXTRAE_FIBER_TRACK(1), 0, EXTRAE_CLOCK_NOW};
  Extrae_mark_at(&fiber, "early mark");
  call("first call");
  return unused;
}

int main(int argc, char** argv) {
  (void)argv;
  Extrae_init();
  pthread_t early;
  pthread_t stuck;
  pthread_t server;
  pthread_create(&early, NULL, come_and_go, NULL);
  pthread_join(early, NULL);
  pthread_barrier_init(&all_in, NULL, 3);
  pthread_create(&stuck, NULL, be_stuck, NULL);
  pthread_create(&server, NULL, serve, NULL);
  pthread_barrier_wait(&all_in);
  usleep(200000);
  if (argc > 1) {
    wall_step = 3600;
    usleep(1200000);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    FILE* file = fopen("later", "w");
    fprintf(file, "%lld.%09ld", (long long)now.tv_sec, now.tv_nsec);
    fclose(file);
    usleep(1000);
    call("later");
  }
  puts("ready");
  fflush(stdout);
  getchar();
  is_over = 1;
  pthread_join(server, NULL);
  return 0;
}
