/* The programs of test_pairs.py. The first argument chooses one. */
#include <extrae/macros.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

enum { kTimeouts = 100, kFiller = 1, kAfter = 2000 };

static sigjmp_buf back;

static void jump(int number) { siglongjmp(back, number); }

__attribute__((noinline)) static void record_deep_down(extrae_value_t value) {
  volatile char room[32768];
  room[0] = 0;
  Extrae_event(kAfter, value + (extrae_value_t)room[0]);
}

/* Calls on the fast path and the slow one, with types that keep replacing each other in the type table. */
static void record_for_ever(void) {
  for (unsigned round = 0;; ++round) {
    Extrae_event(3000 + round % 500, 3000 + round % 500);
    if (round % 4 == 0) Extrae_real_event(kFiller, 1);
  }
}

static void timeouts(const char* how) {
  static char stack[65536];
  const stack_t signal_stack = {.ss_sp = stack, .ss_size = sizeof stack};
  struct sigaction action = {.sa_handler = jump};
  if (strcmp(how, "nodefer") == 0) action.sa_flags = SA_NODEFER;
  if (strcmp(how, "onstack") == 0) action.sa_flags = SA_ONSTACK;
  sigaltstack(&signal_stack, NULL);
  sigaction(SIGALRM, &action, NULL);
  Extrae_event(kFiller, 1);
  for (volatile int timeout = 1; timeout <= kTimeouts; ++timeout) {
    const struct itimerval soon = {.it_value = {.tv_usec = 50}};
    if (sigsetjmp(back, 1) == 0) {
      setitimer(ITIMER_REAL, &soon, NULL);
      record_for_ever();
    }
    record_deep_down(timeout);
    for (extrae_type_t type = 3000; type < 3500; ++type) Extrae_event(type, type);
  }
}

static const char addresses[6];

static void function(int number) { Extrae_function_from_address(60000019, &addresses[number]); }

static void combined(extrae_user_function_t what) {
  extrae_combined_events_t events;
  Extrae_init_CombinedEvents(&events);
  events.UserFunction = what;
  Extrae_emit_CombinedEvents(&events);
}

static void pauses(void) {
  const char* names[] = {"outer", "ends paused", "begins paused", "inner", "unseen"};
  for (extrae_value_t index = 0; index < 5; ++index)
    Extrae_register_function_address(&addresses[index + 1], names[index], "file.c", 1);
  function(1);
  function(2);
  Extrae_shutdown();
  for (int depth = 0; depth < 100; ++depth) function(5);
  for (int depth = 0; depth < 100; ++depth) Extrae_user_function(0);
  combined(EXTRAE_USER_FUNCTION_LEAVE);
  combined(EXTRAE_USER_FUNCTION_ENTER);
  function(3);
  Extrae_restart();
  function(4);
  Extrae_user_function(0);
  Extrae_user_function(0);
  combined(EXTRAE_USER_FUNCTION_LEAVE);
  function(4);
  Extrae_user_function(0);
  Extrae_user_function(0);
}

static void request(useconds_t time) {
  EXTRAE_SCOPE("request");
  usleep(time);
}

/* Two of its requests have ends. */
static void unfinished(void) {
  request(1000);
  request(1000);
  const extrae_region_t region = Extrae_define_region("request", NULL, 0);
  {
    EXTRAE_SCOPE("outer");
    Extrae_enter(region);
    usleep(30000);
  }
  Extrae_enter(Extrae_define_region("never left", NULL, 0));
  Extrae_enter(region);
  usleep(30000);
}

/* What the thread's buffer holds cannot be written. */
static void lose_buffer(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  const struct rlimit none = {0, limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &none);
  for (int count = 0; count < 3000; ++count) Extrae_event(kFiller, 1);
  setrlimit(RLIMIT_FSIZE, &limit);
}

static extrae_place_t place;
static extrae_region_t job;

static void* end_and_begin(void* must_begin) {
  Extrae_resume_virtual_thread(7);
  Extrae_leave(job);
  Extrae_suspend_virtual_thread();
  Extrae_leave_at(&place, job);
  Extrae_event_at(&place, 1000, 0);
  usleep(100000);
  if (must_begin != NULL) Extrae_enter_at(&place, job);
  lose_buffer();
  Extrae_mark_at(&place, "kept");
  return NULL;
}

/* Every job is short, and its end is lost with another thread's buffer. */
static void lost_end(const char* where, int has_second_job) {
  pthread_t thread;
  place.track = strcmp(where, "fiber") == 0 ? EXTRAE_FIBER_TRACK(1) : Extrae_define_track("track");
  job = Extrae_define_region("job", NULL, 0);
  Extrae_define_value(1000, 1, "phase");
  Extrae_enter_at(&place, job);
  Extrae_event_at(&place, 1000, 1);
  Extrae_resume_virtual_thread(7);
  Extrae_enter(job);
  Extrae_suspend_virtual_thread();
  pthread_create(&thread, NULL, end_and_begin, has_second_job ? &thread : NULL);
  pthread_join(thread, NULL);
  if (has_second_job) Extrae_leave_at(&place, job);
}

/* The end of one job and the beginning of the next are lost. */
static void lost_between(void) {
  job = Extrae_define_region("job", NULL, 0);
  Extrae_define_value(1000, 1, "phase");
  Extrae_enter(job);
  Extrae_event(1000, 1);
  Extrae_flush();
  Extrae_event(1000, 0);
  Extrae_leave(job);
  usleep(100000);
  Extrae_enter(job);
  lose_buffer();
  Extrae_leave(job);
}

int main(int count, char** words) {
  if (count < 2) return 2;
  if (strcmp(words[1], "timeouts") == 0) timeouts(words[2]);
  if (strcmp(words[1], "pauses") == 0) pauses();
  if (strcmp(words[1], "unfinished") == 0) unfinished();
  if (strcmp(words[1], "lost_end") == 0) lost_end(words[2], count > 3);
  if (strcmp(words[1], "lost_between") == 0) lost_between();
  return 0;
}
