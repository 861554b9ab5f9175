/* random_program SEED STEPS [pauses]: threads come and go, and take turns at random steps. Each step has a
 * mark before it. Prints a line "region first_step last_step" for each call, and at last the number of steps.
 */
#include <extrae/attributes.h>
#include <extrae/extrae.h>
#include <extrae/interface.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kDepth = 6, kPool = 5, kPhase = 100, kStacked = 101, kLevel = 102 };

typedef struct {
  const char* name;
  extrae_region_t region;
  extrae_scope_t scope;
  long step;
} Call;

typedef struct {
  Call calls[kDepth];
  int depth;
} Stack;

typedef struct {
  Stack stack;
  int states, stacked;
} Thread;

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_ended = PTHREAD_COND_INITIALIZER;
static unsigned seed;
static long step, steps;
static int threads, has_pauses, is_paused, messages;
static Stack fibers[kPool], virtual_threads[kPool];
static Call spans[kPool];
static extrae_flow_t flow;

static int below(int limit) { return rand_r(&seed) % limit; }

static void begin_step(void) {
  ++step;
  Extrae_mark("step");
}

static Call new_call(const char* name) { return (Call){name, Extrae_define_region(name, NULL, 0), 0, step}; }

static extrae_attribute_t id(void) {
  return (extrae_attribute_t){Extrae_define_key("id"), EXTRAE_INTEGER, {below(3)}, 0};
}

static void pop(Stack* stack, const extrae_place_t* place) {
  const Call call = stack->calls[--stack->depth];
  place != NULL ? Extrae_leave_at(place, call.region) : Extrae_end_scope(call.region, call.scope);
  printf("%s %ld %ld\n", call.name, call.step, step);
}

/* Outer calls last much longer than inner ones. */
static void enter_or_leave(Stack* stack, const extrae_place_t* place, const char* const names[3]) {
  const extrae_attribute_t attribute = id();
  if (stack->depth == kDepth || (stack->depth > 0 && below(kDepth + 1) < stack->depth)) {
    pop(stack, place);
  } else if (stack->depth > 0 && below(3) == 0) {
    Extrae_attributes_at(place, &attribute, 1);
  } else {
    Call call = new_call(names[below(3)]);
    call.scope = place != NULL ? (extrae_scope_t)Extrae_enter_at(place, call.region)
                               : Extrae_begin_scope_with(call.region, &attribute, 1);
    if (call.scope != 0) stack->calls[stack->depth++] = call;
  }
}

static void end_span(Call* span) {
  Extrae_end_span(span->scope);
  printf("%s %ld %ld\n", span->name, span->step, step);
  span->scope = 0;
}

static void use_span(int index) {
  Call* span = &spans[index];
  const extrae_attribute_t attribute = id();
  if (span->scope == 0) {
    *span = new_call(index == 0 ? "session" : "request");
    span->scope = Extrae_begin_span(span->region, 0, &attribute, 1);
  } else if (index != 0 && below(3 * index * index) == 0) {
    end_span(span);
  } else if (below(2) == 0) {
    Extrae_span_attributes(span->scope, &attribute, 1);
  } else {
    Extrae_leave_span(Extrae_enter_span(span->scope));
  }
}

/* It began a while ago, as a device's work does. */
static void place_span(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  static int64_t busy_until;
  const int64_t end = now.tv_sec * INT64_C(1000000000) + now.tv_nsec - 200000;
  const extrae_place_t place = {Extrae_define_track("device"), busy_until + 1000, EXTRAE_CLOCK_MONOTONIC};
  const extrae_attribute_t attribute = id();
  if (busy_until != 0 && end <= place.time_ns) return;
  if (busy_until != 0) {
    Extrae_span_at(&place, Extrae_define_region("kernel", NULL, 0), end);
    Extrae_attributes_at(&place, &attribute, 1);
  }
  busy_until = end;
}

/* Each has its number as its size, which both ends give. */
static void send_or_receive(void) {
  static uint64_t sent;
  static uint64_t received;
  if (messages > below(8)) {
    --messages;
    Extrae_receive(EXTRAE_COMM_PARTNER_MYSELF, 1, ++received, 7);
  } else {
    ++messages;
    Extrae_send(EXTRAE_COMM_PARTNER_MYSELF, 1, ++sent, 7);
  }
}

static void change_values(Thread* thread) {
  const extrae_interface_t* interface = Extrae_get_interface();
  const int choice = below(4);
  if (choice == 0) Extrae_event(kPhase, (extrae_value_t)below(3));
  if (choice == 1) Extrae_event(kLevel, (extrae_value_t)step);
  if (choice == 2) {
    const int pushes = below(3) >= thread->stacked;
    Extrae_event(kStacked, pushes ? (extrae_value_t)(1 + below(2)) : 0);
    thread->stacked += pushes ? 1 : -1;
  }
  if (choice == 3) {
    const int pushes = below(3) >= thread->states;
    pushes ? interface->push_state(5 + (unsigned)below(2)) : interface->pop_state();
    thread->states += pushes ? 1 : -1;
  }
}

static void take_step(Thread* thread) {
  static const char* const own[] = {"a", "b", "c"};
  static const char* const on_fibers[] = {"f", "g", "h"};
  static const char* const on_virtual_threads[] = {"v", "w", "x"};
  const int index = below(kPool);
  const extrae_place_t fiber = {EXTRAE_FIBER_TRACK(index + 1), 0, EXTRAE_CLOCK_NOW};
  begin_step();
  switch (below(10)) {
    case 0: use_span(index); break;
    case 1: enter_or_leave(&fibers[index], &fiber, on_fibers); break;
    case 2:
      if (is_paused) break;
      Extrae_resume_virtual_thread((unsigned)index + 1);
      enter_or_leave(&virtual_threads[index], NULL, on_virtual_threads);
      Extrae_suspend_virtual_thread();
      break;
    case 3: is_paused ? (void)0 : change_values(thread); break;
    case 4: is_paused ? (void)0 : send_or_receive(); break;
    case 5: below(8) == 0 ? place_span() : (void)0; break;
    case 6:
      Extrae_end_flow(flow);
      flow = Extrae_begin_flow();
      break;
    case 7:
      if (!has_pauses || below(is_paused ? 5 : 15) != 0) break;
      is_paused = !is_paused;
      is_paused ? Extrae_shutdown() : Extrae_restart();
      break;
    default: enter_or_leave(&thread->stack, NULL, own);
  }
}

static void* run_thread(void* first);

static void start_thread(void* first) {
  pthread_t thread;
  ++threads;
  if (pthread_create(&thread, NULL, run_thread, first) != 0) abort();
  pthread_detach(thread);
}

static void resume_recording(void) {
  if (is_paused) Extrae_restart();
  is_paused = 0;
}

/* The first lives to the end, in one call. */
static void* run_thread(void* first) {
  const struct timespec pause = {0, 1000};
  Thread thread = {0};
  pthread_mutex_lock(&turn);
  begin_step();
  const Call life = new_call(first != NULL ? "long life" : "short life");
  resume_recording();
  Extrae_enter(life.region);
  while (step < steps && (first != NULL || below(12) != 0)) {
    for (int count = below(30); count > 0; --count) take_step(&thread);
    pthread_mutex_unlock(&turn);
    nanosleep(&pause, NULL);
    pthread_mutex_lock(&turn);
  }
  resume_recording();
  for (; thread.stacked > 0; --thread.stacked) Extrae_event(kStacked, 0);
  Extrae_event(kPhase, 0);
  begin_step();
  while (thread.stack.depth > 0) {
    pop(&thread.stack, NULL);
    begin_step();
  }
  Extrae_leave(life.region);
  printf("%s %ld %ld\n", life.name, life.step, step);
  if (step < steps) start_thread(NULL);
  if (--threads == 0) pthread_cond_signal(&has_ended);
  pthread_mutex_unlock(&turn);
  return NULL;
}

static void end_all(int index) {
  const extrae_place_t fiber = {EXTRAE_FIBER_TRACK(index + 1), 0, EXTRAE_CLOCK_NOW};
  for (begin_step(); fibers[index].depth > 0; begin_step()) pop(&fibers[index], &fiber);
  Extrae_resume_virtual_thread((unsigned)index + 1);
  for (; virtual_threads[index].depth > 0; begin_step()) pop(&virtual_threads[index], NULL);
  Extrae_suspend_virtual_thread();
  if (spans[index].scope != 0) end_span(&spans[index]);
}

int main(int argc, char** argv) {
  seed = (unsigned)strtoul(argv[1], NULL, 10);
  steps = strtol(argv[2], NULL, 10);
  has_pauses = argc > 3;
  Extrae_init();
  Extrae_register_stacked_type(kStacked);
  for (extrae_value_t value = 1; value < 3; ++value) {
    Extrae_define_value(kPhase, value, value == 1 ? "phase one" : "phase two");
    Extrae_define_value(kStacked, value, value == 1 ? "stacked one" : "stacked two");
  }
  pthread_mutex_lock(&turn);
  for (int index = 0; index < 4; ++index) start_thread(index == 0 ? &seed : NULL);
  while (threads > 0) pthread_cond_wait(&has_ended, &turn);
  for (int index = 0; index < kPool; ++index) end_all(index);
  while (messages > 0) send_or_receive();
  Extrae_end_flow(flow);
  printf("%ld\n", step);
  return 0;
}
