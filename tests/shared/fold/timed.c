/* Calls of known lengths.
 *
 * usage: timed FILE   records a whole region on a track for each line "NAME NANOSECONDS" of the file
 *        timed        under the real clock, 20 calls of "spin" and of the span "request", which last longer
 * each */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "extrae/extrae.h"

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void spin(void) {
  const extrae_region_t region = Extrae_define_region("spin", "", 0);
  const extrae_region_t request = Extrae_define_region("request", "", 0);
  for (int64_t call = 1; call <= 20; ++call) {
    const extrae_span_t span = Extrae_begin_span(request, 0, NULL, 0);
    Extrae_enter(region);
    for (const int64_t end = now() + call * 100000; now() < end;) continue;
    Extrae_leave(region);
    Extrae_end_span(span);
  }
}

int main(int argc, char** argv) {
  if (argc < 2) {
    spin();
    return 0;
  }
  FILE* calls = fopen(argv[1], "r");
  if (calls == NULL) return 1;
  extrae_place_t place = {Extrae_define_track("device"), now(), EXTRAE_CLOCK_MONOTONIC};
  for (char line[64]; fgets(line, sizeof line, calls) != NULL;) {
    char* blank = strchr(line, ' ');
    *blank = '\0';
    const int64_t end = place.time_ns + strtoll(blank + 1, NULL, 10);
    Extrae_span_at(&place, Extrae_define_region(line, "", 0), end);
    place.time_ns = end;
  }
  return fclose(calls);
}
