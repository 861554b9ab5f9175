/* A server whose requests are named fibers, two of them alive at a time. Each gets a flow from the thread,
 * and ends in a phase that it never leaves. usage: many_fibers COUNT */
#include <extrae/extrae.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  const int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
  const extrae_region_t serve = Extrae_define_region("serve", NULL, 0);
  const extrae_region_t request = Extrae_define_region("request", NULL, 0);
  extrae_type_t phase = 1000;
  unsigned value_count = 1;
  extrae_value_t value = 1;
  char label[] = "answered";
  char* labels[] = {label};
  char type_name[] = "Phase";
  Extrae_define_event_type(&phase, type_name, &value_count, &value, labels);

  Extrae_enter_at(NULL, serve);
  /* Falling numbers, so that their order says nothing about time. */
  for (int number = count; number >= 0; --number) {
    const extrae_place_t next = {EXTRAE_FIBER_TRACK(number), 0, EXTRAE_CLOCK_NOW};
    const extrae_place_t previous = {EXTRAE_FIBER_TRACK(number + 1), 0, EXTRAE_CLOCK_NOW};
    if (number > 0) {
      char name[32];
      snprintf(name, sizeof name, "request-%d", number);
      Extrae_name_track(next.track, name);
      Extrae_end_flow_at(&next, Extrae_begin_flow());
      Extrae_enter_at(&next, request);
    }
    if (number < count) {
      Extrae_leave_at(&previous, request);
      Extrae_event_at(&previous, phase, value);
    }
  }
  Extrae_leave_at(NULL, serve);
  return 0;
}
