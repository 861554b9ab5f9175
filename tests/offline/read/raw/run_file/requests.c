// A server with a thread for each request, which has a span, attributes and some calls.
// usage: requests COUNT CALLS_IN_EACH
#include <extrae/extrae.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct Request {
  extrae_span_t span;
  long id;
  long calls;
};

static void* serve(void* argument) {
  const struct Request* request = argument;
  const extrae_region_t handle = Extrae_define_region("handle", NULL, 0);
  const extrae_region_t query = Extrae_define_region("query", NULL, 0);
  const extrae_work_t work = Extrae_enter_span(request->span);
  char path[32];
  snprintf(path, sizeof path, "/orders/%ld", request->id);
  Extrae_enter_at(NULL, handle);
  Extrae_text_attribute(Extrae_define_key("path"), path);
  for (long call = 0; call < request->calls; ++call) {
    Extrae_enter_at(NULL, query);
    Extrae_integer_attribute(Extrae_define_key("rows"), call % 7);
    Extrae_leave_at(NULL, query);
  }
  Extrae_leave_at(NULL, handle);
  Extrae_leave_span(work);
  Extrae_end_span(request->span);
  return NULL;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const extrae_region_t region = Extrae_define_region("request", NULL, 0);
  for (long id = 0; id < strtol(argv[1], NULL, 10); ++id) {
    const extrae_attribute_t own = {Extrae_define_key("id"), EXTRAE_INTEGER, {id}, 0};
    struct Request request = {Extrae_begin_span(region, 0, &own, 1), id, strtol(argv[2], NULL, 10)};
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, &request) != 0 || pthread_join(thread, NULL) != 0) return 1;
  }
  return 0;
}
