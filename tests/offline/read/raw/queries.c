/* Each of two processes serves requests, three at a time, and each request makes a query with a text of its
 * own. usage: queries COUNT [kill] */
#include <extrae/extrae.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static extrae_attribute_t integer(const char* key, int64_t value) {
  const extrae_attribute_t attribute = {Extrae_define_key(key), EXTRAE_INTEGER, {value}, 0};
  return attribute;
}

static void query(extrae_span_t span, int id, int is_killed) {
  const extrae_region_t region = Extrae_define_region("query", NULL, 0);
  const extrae_region_t parse = Extrae_define_region("parse", NULL, 0);
  const extrae_attribute_t own = integer("id", id);
  const extrae_attribute_t rows = integer("rows", id % 7);
  const extrae_work_t work = Extrae_enter_span(span);
  const extrae_scope_t scope = Extrae_begin_scope_with(region, &own, 1);
  char sql[64];
  snprintf(sql, sizeof sql, "select '%d'\nfrom orders", id);
  Extrae_enter_at(NULL, parse);
  Extrae_text_attribute(Extrae_define_key("dialect"), id % 2 ? "007" : "");
  Extrae_scope_attributes(region, scope, &rows, 1);
  Extrae_leave_at(NULL, parse);
  Extrae_text_attribute(Extrae_define_key("sql"), sql);
  Extrae_real_attribute(Extrae_define_key("cost"), id / 8.0);
  Extrae_mark_with(NULL, "done", &own, 1);
  if (is_killed) raise(SIGKILL);
  Extrae_end_scope(region, scope);
  Extrae_leave_span(work);
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
  const pid_t child = fork();
  const int first = child == 0 ? count : 0;
  if (child == 0) Extrae_define_key("sql");
  const extrae_region_t request = Extrae_define_region("request", NULL, 0);
  extrae_span_t spans[3] = {0};
  if (child != 0) waitpid(child, NULL, 0);
  for (int id = first; id < first + count; ++id) {
    const extrae_attribute_t own = integer("id", id);
    Extrae_end_span(spans[id % 3]);
    spans[id % 3] = Extrae_begin_span(request, 0, &own, 1);
    query(spans[id % 3], id, argc > 2 && id == count - 1);
  }
  for (int index = 0; index < 3; ++index) Extrae_end_span(spans[index]);
  return 0;
}
