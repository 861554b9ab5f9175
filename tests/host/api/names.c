/* The programs of test_names.py. The first argument chooses one. */
#define _GNU_SOURCE
#include <extrae/macros.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void visit(const char* name) { EXTRAE_SCOPE_DYNAMIC(name); }

static int start(const char* output, const char* filter) {
  const extrae_setting_t settings[] = {{"output", output}, {"filter", filter}};
  return Extrae_start(settings, filter != NULL ? 2 : 1);
}

static void* work(void* name) {
  pthread_setname_np(pthread_self(), name);
  visit(name);
  return NULL;
}

/* Each image gives the same numbers to its regions, address, second thread, fiber and flow. */
static void image(char** words) {
  char* name = words[2];
  const int is_last = words[3] == NULL;
  const extrae_place_t fiber = {EXTRAE_FIBER_TRACK(1), 0, EXTRAE_CLOCK_NOW};
  pthread_t thread;
  visit(name);
  Extrae_register_function_address((void*)16, name, "file.c", 1);
  Extrae_function_from_address(60000019, (void*)16);
  Extrae_function_from_address(60000019, NULL);
  Extrae_name_track(fiber.track, name);
  const extrae_region_t region = Extrae_define_region(name, NULL, 0);
  Extrae_enter_at(&fiber, region);
  Extrae_leave_at(&fiber, region);
  const extrae_flow_t flow = Extrae_begin_flow();
  pthread_create(&thread, NULL, work, name);
  pthread_join(thread, NULL);
  if (is_last) Extrae_end_flow(flow);
  if (!is_last) execl(words[0], words[0], "image", words[3], (char*)NULL);
}

/* Arguments are a name, a unit and a value, again and again. */
static void counters(char** words) {
  const extrae_place_t track = {Extrae_define_track("track"), 0, EXTRAE_CLOCK_NOW};
  for (words += 2; *words != NULL; words += 3) {
    const extrae_type_t type = Extrae_define_counter(words[0], words[1]);
    const int value = (int)strtol(words[2], NULL, 10);
    printf("%u\n", type);
    Extrae_event(type, value);
    Extrae_event_at(&track, type, value);
    Extrae_real_event(type, value);
  }
}

static void many_labels(void) {
  static char text[4000];
  memset(text, 'x', sizeof text - 1);
  for (int value = 1; value <= 4300; ++value) Extrae_define_value(1000, value, text);
  for (int round = 0; round < 3; ++round) Extrae_define_value(1001, 1, "late label");
  visit("late region");
  const int session = Extrae_start(NULL, 0);
  for (int round = 0; round < 3; ++round) Extrae_define_value(1001, 1, "late label");
  visit("late region");
  Extrae_stop(session);
}

static long mapped_kib(void) {
  char line[128];
  FILE* file = fopen("/proc/self/statm", "r");
  if (fgets(line, sizeof line, file) == NULL) abort();
  fclose(file);
  return strtol(line, NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024);
}

static void first_labels(void) {
  const long before = mapped_kib();
  Extrae_define_counter("counter", "unit");
  Extrae_name_track(Extrae_define_track("track"), "name");
  Extrae_define_region("region", NULL, 0);
  printf("%ld\n", mapped_kib() - before);
}

static void sites(void) {
  const extrae_place_t track = {Extrae_define_track("track"), 0, EXTRAE_CLOCK_NOW};
  const extrae_region_t region = Extrae_define_region("hot track", NULL, 0);
  {
    EXTRAE_SCOPE("hot");
  }
  {
    EXTRAE_SCOPE("cold");
  }
  if (Extrae_enter_at(&track, region)) Extrae_leave_at(&track, region);
}

static void filters(void) {
  const char* outputs[] = {"1.prv", "2.prv", "3.prv", "4.prv"};
  const char* filters[] = {"hot.filter", NULL, "cold.filter", "hot.filter"};
  for (int index = 0; index < 4; ++index) {
    const int session = start(outputs[index], filters[index]);
    sites();
    Extrae_stop(session);
  }
}

static void renames(void) {
  const char* names[] = {"idle", "busy", "idle"};
  const extrae_place_t track = {Extrae_define_track("worker"), 0, EXTRAE_CLOCK_NOW};
  for (int index = 0; index < 3; ++index) Extrae_set_thread_name(0, names[index]);
  int session = start("1.prv", NULL);
  for (int index = 0; index < 3; ++index) Extrae_name_track(track.track, names[index]);
  Extrae_define_track("worker");
  Extrae_mark_at(&track, "mark");
  Extrae_stop(session);
  session = start("2.prv", NULL);
  Extrae_mark_at(&track, "mark");
  Extrae_stop(session);
}

int main(int count, char** words) {
  if (count < 2) return 2;
  if (strcmp(words[1], "image") == 0) image(words);
  if (strcmp(words[1], "counters") == 0) counters(words);
  if (strcmp(words[1], "many_labels") == 0) many_labels();
  if (strcmp(words[1], "first_labels") == 0) first_labels();
  if (strcmp(words[1], "filters") == 0) filters();
  if (strcmp(words[1], "renames") == 0) renames();
  return 0;
}
