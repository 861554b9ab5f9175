/* Attributes, spans and categories through the C API. The argument names what it does. */
#include <extrae/extrae.h>
#include <extrae/interface.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 4, SPANS = 3000 };

static extrae_region_t region(const char* name) { return Extrae_define_region(name, NULL, 0); }

static extrae_attribute_t integer(const char* key, int64_t value) {
  const extrae_attribute_t attribute = {Extrae_define_key(key), EXTRAE_INTEGER, {.integer = value}, 0};
  return attribute;
}

static extrae_attribute_t text(const char* key, const char* value, size_t size) {
  const extrae_attribute_t attribute = {Extrae_define_key(key), EXTRAE_TEXT, {.text = value}, size};
  return attribute;
}

static void on_threads(void* (*work)(void*)) {
  static int indexes[THREADS] = {0, 1, 2, 3};
  pthread_t threads[THREADS];
  for (int index = 0; index < THREADS; ++index) pthread_create(&threads[index], NULL, work, &indexes[index]);
  for (int index = 0; index < THREADS; ++index) pthread_join(threads[index], NULL);
}

/* Gives the text in every way that encodes it differently. */
static void in_every_way(const char* value, size_t size) {
  const extrae_interface_t* runtime = Extrae_get_interface();
  const extrae_region_t call = region("call");
  const extrae_attribute_t list[] = {text("listed", value, size), integer("size", (int64_t)size)};
  const extrae_attribute_t bare = text("bare", value, size);
  const extrae_attribute_t outer = text("outer", value, size);
  extrae_scope_t scope = Extrae_begin_scope_with_text(call, Extrae_define_key("first"), value, size);
  Extrae_attributes_at(NULL, &bare, 1);
  Extrae_attributes_at(NULL, list, 2);
  Extrae_enter(region("inner"));
  Extrae_scope_attributes(call, scope, &outer, 1);
  Extrae_leave(region("inner"));
  Extrae_end_scope(call, scope);
  Extrae_end_scope(call, Extrae_begin_scope_with(call, list, 2));
  scope = runtime->begin_scope_with_on(EXTRAE_FIBER_TRACK(1), call, list, 2);
  runtime->attributes_on(EXTRAE_FIBER_TRACK(1), call, scope, &outer, 1);
  runtime->end_scope_on(EXTRAE_FIBER_TRACK(1), call, scope);
  Extrae_end_span(Extrae_begin_span(call, 0, list, 2));
  Extrae_mark_with(NULL, "mark", list, 2);
}

static void texts(void) {
  static char value[8100];
  for (size_t index = 0; index < sizeof value; ++index) value[index] = (char)('a' + index % 26);
  value[7999] = '\xc3'; /* a character of two bytes */
  value[8000] = '\xa9';
  for (size_t size = 0; size < 300; ++size) in_every_way(value, size);
  in_every_way(value, 7999);
  in_every_way(value, sizeof value);
}

static void numbers(void) {
  const int64_t values[] = {0, (1 << 24) - 1, 1 << 24, -1, INT64_MIN};
  char name[16];
  for (int index = 0; index < 4002; ++index) {
    snprintf(name, sizeof name, "key %d", index);
    const extrae_key_t key = Extrae_define_key(name);
    if (index != 0 && index != 247 && index != 248 && index != 4001) continue;
    for (size_t each = 0; each < sizeof values / sizeof *values; ++each)
      Extrae_end_scope(region("call"), Extrae_begin_scope_with_integer(region("call"), key, values[each]));
  }
  const extrae_scope_t scope = Extrae_begin_scope_with(region("nothing"), NULL, 3);
  Extrae_integer_attribute(0, 1);
  Extrae_text_attribute(Extrae_define_key("key 0"), NULL);
  Extrae_end_scope(region("nothing"), scope);
}

/* Gives an attribute after a mark, in every way that is not a part of a beginning. */
static void late(void) {
  const extrae_interface_t* runtime = Extrae_get_interface();
  const extrae_key_t key = Extrae_define_key("n");
  const extrae_attribute_t list[] = {integer("n", 1), text("t", "a", 1)};
  const extrae_region_t call = region("call");
  const extrae_scope_t scope = Extrae_begin_scope(call);
  for (int way = 0; way < 9; ++way) {
    if (way == 8) Extrae_enter(region("inner"));
    Extrae_mark("before");
    switch (way) {
      case 0: Extrae_integer_attribute(key, 1); break;
      case 1: Extrae_real_attribute(key, 0.5); break;
      case 2: Extrae_text_attribute(key, "a"); break;
      case 3: Extrae_attributes_at(NULL, list, 2); break;
      case 4: Extrae_scope_attributes(call, scope, list, 1); break;
      case 5: runtime->try_integer_attribute(0, 0, 0, key, 1); break;
      case 6: runtime->try_real_attribute(0, 0, 0, key, 0.5); break;
      case 7: runtime->try_text_attribute(0, 0, 0, key, "a", 1); break;
      default: runtime->try_integer_attribute(0, call, scope, key, 1); break;
    }
  }
  Extrae_leave(region("inner"));
  Extrae_end_scope(call, scope);
}

static long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

/* Prints by how much its memory grew over 12 MB of different texts, and dies in a call. */
static void killed(void) {
  char value[1001];
  long before = 0;
  for (int index = 0; index < 13000; ++index) {
    if (index == 1000) before = peak_kib();
    snprintf(value, sizeof value, "%01000d", index);
    Extrae_enter(region("call"));
    Extrae_text_attribute(Extrae_define_key("text"), value);
    Extrae_leave(region("call"));
  }
  dprintf(1, "%ld", peak_kib() - before);
  Extrae_enter(region("fatal"));
  Extrae_real_attribute(Extrae_define_key("dt"), 0.5);
  raise(SIGKILL);
}

static void try_categories(const char* name) {
  static extrae_key_t key;
  const char* const categories[] = {"io", "mesh.refine", "mesh.split", "two words", "", NULL};
  if (key == 0) key = Extrae_define_key("category");
  for (size_t index = 0; index < sizeof categories / sizeof *categories; ++index) {
    const extrae_region_t each = Extrae_define_region_in(categories[index], name, NULL, 0);
    const int is_open = *Extrae_category_gate(categories[index]) != EXTRAE_GATE_CLOSED;
    if (Extrae_enter(each) != is_open) _exit(3);
    if (!is_open) continue;
    Extrae_text_attribute(key, categories[index] != NULL ? categories[index] : "null");
    Extrae_leave(each);
  }
}

static void chosen(void) { try_categories("call"); }

static void forked(void) {
  int status = 0;
  Extrae_enable("io", 0);
  Extrae_enable("mesh.split", 1);
  try_categories("parent");
  if (fork() == 0) {
    try_categories("child");
    _exit(0);
  }
  wait(&status);
  if (status != 0) _exit(4);
}

static void sessions(void) {
  const extrae_setting_t first[] = {{"output", "first.pftrace"}, {"categories", "io"}};
  const extrae_setting_t second[] = {{"output", "second.pftrace"}, {"categories", "-io"}};
  Extrae_enable("two words", 0);
  int session = Extrae_start(first, 2);
  try_categories("call");
  Extrae_stop(session);
  session = Extrae_start(second, 2);
  try_categories("call");
  Extrae_stop(session);
}

static long recorded_calls;

static void* switch_in_scopes(void* argument) {
  const extrae_region_t flush = Extrae_define_region_in("io", "flush", NULL, 0);
  const extrae_track_t track = EXTRAE_FIBER_TRACK(*(int*)argument);
  for (int index = 0; index < 500; ++index) {
    const extrae_scope_t scope = Extrae_begin_scope(flush);
    const int entered = Extrae_enter(flush);
    const extrae_scope_t on_track = Extrae_get_interface()->begin_scope_on(track, flush);
    const extrae_span_t span = Extrae_begin_span(flush, 0, NULL, 0);
    Extrae_enable("io", index % 2);
    __atomic_add_fetch(&recorded_calls, (scope != 0) + entered + (on_track != 0) + (span != 0),
                       __ATOMIC_RELAXED);
    Extrae_end_span(span);
    Extrae_get_interface()->end_scope_on(track, flush, on_track);
    if (entered) Extrae_leave(flush);
    Extrae_end_scope(flush, scope);
  }
  return NULL;
}

static void switched(void) {
  on_threads(switch_in_scopes);
  printf("%ld", recorded_calls);
}

static void skipped(void) {
  const extrae_key_t key = Extrae_define_key("n");
  const extrae_region_t hidden = Extrae_define_region_in("off", "hidden", NULL, 0);
  Extrae_enable("off", 0);
  const extrae_scope_t outer = Extrae_begin_scope(region("outer"));
  const extrae_scope_t scope = Extrae_skip_scope();
  Extrae_enter(region("inner"));
  Extrae_integer_attribute(key, 1);
  Extrae_leave(region("inner"));
  Extrae_integer_attribute(key, 2);
  const extrae_span_t span = Extrae_begin_span(region("span"), 0, NULL, 0);
  const extrae_work_t work = Extrae_enter_span(span);
  Extrae_integer_attribute(key, 3);
  Extrae_leave_span(work);
  Extrae_end_span(span);
  Extrae_end_scope(hidden, scope);
  Extrae_end_scope(region("outer"), outer);

  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  extrae_place_t place = {Extrae_define_track("device"), now.tv_sec * 1000000000 + now.tv_nsec,
                          EXTRAE_CLOCK_MONOTONIC};
  const extrae_attribute_t right = integer("n", 4);
  const extrae_attribute_t wrong = integer("n", 5);
  Extrae_span_at(&place, region("kernel"), place.time_ns + 100);
  Extrae_attributes_at(&place, &right, 1);
  place.time_ns += 10;
  Extrae_span_at(&place, hidden, place.time_ns + 10);
  Extrae_attributes_at(&place, &wrong, 1);
  Extrae_mark_with(&place, "placed", &right, 1);
}

static void* give_in_work(void* span) {
  const extrae_work_t work = Extrae_enter_span(*(extrae_span_t*)span);
  Extrae_text_attribute(Extrae_define_key("thread"), "first");
  Extrae_text_attribute(Extrae_define_key("thread"), "second");
  Extrae_leave_span(work);
  return NULL;
}

static void give(const char* key) { Extrae_integer_attribute(Extrae_define_key(key), 1); }

static void at_work(void) {
  const extrae_scope_t loop = Extrae_begin_scope(region("loop"));
  const extrae_scope_t accept = Extrae_begin_scope(region("accept"));
  extrae_span_t request = Extrae_begin_span(region("request"), 0, NULL, 0);
  const extrae_span_t part = Extrae_begin_span(region("part"), request, NULL, 0);
  const extrae_attribute_t named = integer("named", 1);
  extrae_work_t work = Extrae_enter_span(request);
  give("first");
  Extrae_scope_attributes(region("accept"), accept, &named, 1);
  Extrae_enter(region("query"));
  give("in query");
  extrae_work_t inner = Extrae_enter_span(part);
  give("in part");
  Extrae_leave_span(inner);
  give("after part");
  Extrae_leave(region("query"));
  inner = Extrae_enter_span(0);
  give("wrong");
  Extrae_leave_span(inner);
  give("last");
  Extrae_leave_span(work);
  Extrae_end_scope(region("accept"), accept);
  give("between");

  Extrae_shutdown();
  work = Extrae_enter_span(request);
  Extrae_restart();
  give("after pause");
  Extrae_leave_span(work);
  pthread_t thread;
  pthread_create(&thread, NULL, give_in_work, &request);
  pthread_join(thread, NULL);
  Extrae_end_span(part);
  Extrae_end_span(request);
  give("last");
  Extrae_end_scope(region("loop"), loop);
}

static void out_of_turn(void) {
  const extrae_scope_t outer = Extrae_begin_scope(region("outer"));
  extrae_scope_t recorded = Extrae_begin_scope(region("call"));
  extrae_scope_t hidden = Extrae_skip_scope();
  Extrae_end_scope(region("call"), recorded);
  give("wrong");
  Extrae_end_scope(0, hidden);
  give("first");

  hidden = Extrae_skip_scope();
  recorded = Extrae_begin_scope(region("call"));
  Extrae_end_scope(0, hidden);
  give("own");
  Extrae_end_scope(region("call"), recorded);
  give("second");
  Extrae_end_scope(region("outer"), outer);
}

static extrae_span_t spans[SPANS];
static extrae_scope_t scopes[SPANS];

static void* begin_requests(void* argument) {
  for (int index = *(int*)argument; index < SPANS; index += THREADS) {
    const extrae_attribute_t id = integer("id", index);
    spans[index] = Extrae_begin_span(region("request"), 0, &id, 1);
    scopes[index] = Extrae_get_interface()->begin_scope_on(EXTRAE_FIBER_TRACK(index), region("fiber"));
  }
  return NULL;
}

static void* end_requests(void* argument) {
  const extrae_interface_t* runtime = Extrae_get_interface();
  for (int index = (*(int*)argument + 1) % THREADS; index < SPANS; index += THREADS) {
    const extrae_track_t fiber = EXTRAE_FIBER_TRACK(index);
    const extrae_work_t work = Extrae_enter_span(spans[index]);
    const extrae_key_t key = Extrae_define_key("id");
    Extrae_end_scope(region("query"), Extrae_begin_scope_with_integer(region("query"), key, index));
    Extrae_leave_span(work);
    const extrae_scope_t work_on_fiber = runtime->enter_span_on(fiber, spans[index]);
    runtime->end_scope_on(fiber, region("step"), runtime->begin_scope_on(fiber, region("step")));
    runtime->leave_span_on(fiber, spans[index], work_on_fiber);
    runtime->end_scope_on(fiber, region("fiber"), scopes[index]);
    Extrae_end_span(spans[index]);
  }
  return NULL;
}

/* All are open at once, and each ends on another thread. */
static void requests(void) {
  on_threads(begin_requests);
  on_threads(end_requests);
}

/* The last records are only in the buffer. */
static void requests_then_killed(void) {
  int first = 0;
  on_threads(begin_requests);
  for (; first < THREADS; ++first) end_requests(&first);
  raise(SIGKILL);
}

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {{"texts", texts},
               {"numbers", numbers},
               {"killed", killed},
               {"chosen", chosen},
               {"forked", forked},
               {"sessions", sessions},
               {"switched", switched},
               {"skipped", skipped},
               {"late", late},
               {"at work", at_work},
               {"out of turn", out_of_turn},
               {"requests", requests},
               {"requests, killed", requests_then_killed}};
  for (size_t index = 0; argc == 2 && index < sizeof cases / sizeof *cases; ++index) {
    if (strcmp(argv[1], cases[index].name) != 0) continue;
    cases[index].run();
    return 0;
  }
  return 2;
}
