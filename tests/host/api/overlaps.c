/* Calls that end out of turn. Each prints "NAME LEAST MOST": the bounds of its duration in ns. */
#include <extrae/interface.h>
#include <extrae/macros.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

typedef struct {
  const char* name;
  extrae_scope_t scope;
  long long before, after;
} Call;

static extrae_track_t track;

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static Call begin(const char* name) {
  Call call = {name, 0, now(), 0};
  call.scope = Extrae_get_interface()->begin_scope_on(track, Extrae_define_region(name, NULL, 0));
  call.after = now();
  usleep(3000);
  return call;
}

static void end(Call call) {
  const long long before = now();
  Extrae_get_interface()->end_scope_on(track, Extrae_define_region(call.name, NULL, 0), call.scope);
  printf("%s %lld %lld\n", call.name, before - call.after, now() - call.before);
  usleep(3000);
}

static void queue(void) {
  const Call loop = begin("loop");
  Call calls[8];
  for (int index = 0; index < 11; ++index) {
    if (index < 8) calls[index] = begin("request");
    end(begin("nested"));
    if (index >= 3) end(calls[index - 3]);
  }
  end(loop);
}

static void on_track(void) {
  track = EXTRAE_FIBER_TRACK(1);
  queue();
}

/* The inner call's end must not be given to the outer one. */
static void crossed(void) {
  const Call outer = begin("request");
  const Call other = begin("nested");
  const Call inner = begin("request");
  end(other);
  end(inner);
  end(outer);
}

static void* end_foreign_call(void* foreign) {
  const Call own = begin("request");
  end(*(Call*)foreign);
  end(own);
  return NULL;
}

static void handed_over(void) {
  Call call = begin("request");
  pthread_t other;
  pthread_create(&other, NULL, end_foreign_call, &call);
  pthread_join(other, NULL);
}

static ucontext_t scheduler, fibers[2];

static void serve(int fiber) {
  EXTRAE_SCOPE("request");
  puts("request 0 0");
  swapcontext(&fibers[fiber], &scheduler);
}

static void switched(void) {
  static char stacks[2][1 << 18];
  for (int fiber = 0; fiber < 2; ++fiber) {
    getcontext(&fibers[fiber]);
    fibers[fiber].uc_stack = (stack_t){.ss_sp = stacks[fiber], .ss_size = sizeof stacks[fiber]};
    fibers[fiber].uc_link = &scheduler;
    makecontext(&fibers[fiber], (void (*)(void))serve, 1, fiber);
  }
  for (int turn = 0; turn < 4; ++turn) swapcontext(&scheduler, &fibers[turn % 2]);
}

static void recursive(void) {
  const Call outer = begin("request");
  end(begin("request"));
  end(outer);
}

int main(int count, char** arguments) {
#define SCENE(name) \
  if (strcmp(arguments[count - 1], #name) == 0) name()
  SCENE(queue);
  SCENE(on_track);
  SCENE(crossed);
  SCENE(handed_over);
  SCENE(switched);
  SCENE(recursive);
  return 0;
}
