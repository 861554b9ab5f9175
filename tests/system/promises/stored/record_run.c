/* The program that record.sh traces and profiles. */
#include <extrae/extrae.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { kPhase = 1000, kWide, kSequence, kClock, kStacked, kPaused, kChild };

static unsigned task;
static extrae_flow_t flow;

static unsigned task_id(void) { return task; }

static int64_t now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (time.tv_sec * 1000000000LL) + time.tv_nsec;
}

/* An event whose value is its own time, so that a reader's clock can be checked. */
static void note_the_time(void) { Extrae_event(kClock, (extrae_value_t)now_ns()); }

static extrae_region_t region(const char* name) { return Extrae_define_region(name, "record_run.c", 7); }

static void nest(void) {
  Extrae_enter(region("outer"));
  for (int step = 0; step < 3; ++step) {
    Extrae_enter(region("inner \"é\""));
    Extrae_leave(region("inner \"é\""));
  }
  Extrae_leave(region("outer"));
}

static void record_values(void) {
  const extrae_type_t phase = kPhase;
  Extrae_define_event_type(&phase, "Phase", NULL, NULL, NULL);
  Extrae_define_value(kPhase, 1, "Load");
  Extrae_define_value(kPhase, 2, "Solve");
  Extrae_event(kPhase, 1);
  Extrae_event2(kPhase, 2, kWide, 5000000000ULL);
  Extrae_event(kWide, (extrae_value_t)-7);
  Extrae_event(kPhase, 0);
  Extrae_real_event(Extrae_define_counter("Residual", "K"), 0.25);
  Extrae_real_event(Extrae_define_counter("Residual", "K"), -1.5);
  Extrae_mark("converged");
  Extrae_shutdown();
  Extrae_event(kPaused, 1);
  Extrae_restart();
}

static void record_on_a_track(void) {
  const extrae_place_t place = {Extrae_define_track("Device"), now_ns(), EXTRAE_CLOCK_MONOTONIC};
  Extrae_span_at(&place, region("kernel"), place.time_ns + 1500000);
  const extrae_place_t fiber = {EXTRAE_FIBER_TRACK(9), 0, EXTRAE_CLOCK_NOW};
  Extrae_mark_at(&fiber, "on a fiber");
}

static void* work(void* unused) {
  Extrae_set_thread_name(1, "Worker");
  Extrae_end_flow(flow);
  Extrae_resume_virtual_thread(1);
  Extrae_event(kStacked, 0);
  Extrae_suspend_virtual_thread();
  return unused;
}

/* Its first events reach the data file, and its last only the live file. */
static void be_killed(void) {
  task = 1;
  Extrae_set_taskid_function(task_id);
  Extrae_set_thread_name(0, "Killed");
  Extrae_receive(0, 5, 64, 0);
  for (unsigned number = 1; number <= 100; ++number) {
    Extrae_event(kSequence, number);
    if (number == 60) Extrae_flush();
  }
  Extrae_send(0, 6, 128, 0);
  Extrae_define_value(kChild, 3, "Late label");
  Extrae_event(kChild, 3);
  Extrae_enter(region("never left"));
  note_the_time();
  (void)raise(SIGKILL);
}

int main(void) {
  Extrae_set_taskid_function(task_id);
  Extrae_init();
  Extrae_set_thread_name(0, "Main");
  Extrae_register_stacked_type(kStacked);
  nest();
  note_the_time();
  record_values();
  record_on_a_track();

  Extrae_resume_virtual_thread(1);
  Extrae_event(kStacked, 4);
  Extrae_suspend_virtual_thread();
  flow = Extrae_begin_flow();
  pthread_t worker = 0;
  pthread_create(&worker, NULL, work, NULL);
  pthread_join(worker, NULL);

  Extrae_send(1, 5, 64, 0);
  if (fork() == 0) be_killed();
  wait(NULL);
  Extrae_receive(1, 6, 128, 0);
  usleep(50000);
  note_the_time();
  Extrae_fini();
  return 0;
}
