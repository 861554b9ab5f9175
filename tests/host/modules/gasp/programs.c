/* The events that some UPC programs would raise. test_gasp.py knows their lines and sizes. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

#define LEFT data_of(MYTHREAD - 1)
#define OWN data_of(MYTHREAD)
#define RIGHT data_of(MYTHREAD + 1)
#define CHECK(condition) ((condition) ? (void)0 : abort())

static char buffer[8];

static void put(int line, void* destination, size_t bytes) {
  CALL(line, GASP_UPC_PUT, 1, destination, buffer, bytes);
}

static void barrier(int line, int value) {
#ifdef GASP_UPC_BARRIER
  const unsigned tag = GASP_UPC_BARRIER;
#else
  const unsigned tag = GASP_UPC_WAIT;
  CALL(line, GASP_UPC_NOTIFY, value != 0, value);
#endif
  RAISE(GASP_START, line, tag, value != 0, value);
  meet();
  RAISE(GASP_END, line, tag, value != 0, value);
}

static void exchange(void) {
  RAISE(GASP_START, 19, GASP_C_FUNC, "exchange");
  for (int round = 0; round < 3; ++round) {
    put(20, RIGHT, 8);
    CALL(21, GASP_UPC_GET, 0, buffer, LEFT, (size_t)4);
    put(22, OWN, 2);
    barrier(23, round);
  }
  CALL(30, GASP_UPC_MEMPUT, RIGHT, buffer, (size_t)1000);
  CALL(31, GASP_UPC_MEMGET, buffer, RIGHT, (size_t)2000);
  CALL(32, GASP_UPC_MEMCPY, RIGHT, OWN, (size_t)300);
  CALL(33, GASP_UPC_MEMCPY, OWN, RIGHT, (size_t)400);
  CALL(34, GASP_UPC_MEMCPY, RIGHT, LEFT, (size_t)500);
  CALL(35, GASP_UPC_MEMSET, RIGHT, 0, (size_t)60);
  CALL(36, GASP_UPC_MEMCPY, OWN, OWN, (size_t)70);
#ifdef GASP_UPC_NB_SYNC
  CALL(40, GASP_UPC_NB_PUT_INIT, 1, RIGHT, buffer, (size_t)16, buffer);
  CALL(41, GASP_UPC_NB_GET_INIT, 1, buffer, RIGHT, (size_t)32, buffer);
  CALL(42, GASP_UPC_NB_SYNC, buffer);
#endif
  RAISE(GASP_END, 43, GASP_C_FUNC, "exchange");
}

static void collectives(void) {
#ifdef GASP_UPC_ALL_BROADCAST
  enum { INT = 4, DOUBLE = 9 };
  RAISE(GASP_START, 60, GASP_UPC_ALL_BROADCAST, data_of(0), data_of(1), (size_t)100, 0);
  CALL(902, GASP_UPC_MEMGET, buffer, RIGHT, (size_t)100); /* how the runtime does it */
  RAISE(GASP_END, 60, GASP_UPC_ALL_BROADCAST, data_of(0), data_of(1), (size_t)100, 0);
  CALL(61, GASP_UPC_ALL_SCATTER, data_of(0), data_of(2), (size_t)110, 0);
  CALL(62, GASP_UPC_ALL_GATHER, data_of(3), data_of(0), (size_t)120, 0);
  CALL(63, GASP_UPC_ALL_GATHER_ALL, data_of(0), data_of(0), (size_t)130, 0);
  CALL(64, GASP_UPC_ALL_EXCHANGE, data_of(0), data_of(0), (size_t)140, 0);
  CALL(65, GASP_UPC_ALL_PERMUTE, data_of(0), data_of(0), data_of(0), (size_t)150, 0);
  CALL(66, GASP_UPC_ALL_REDUCE, data_of(1), data_of(0), 1, (size_t)THREADS * 20, (size_t)1, NULL, 0, DOUBLE);
  CALL(67, GASP_UPC_ALL_PREFIX_REDUCE, data_of(0), data_of(0), 1, (size_t)THREADS * 5, (size_t)1, NULL, 0,
       INT);
#endif
}

static void ring(void) {
  RAISE(GASP_START, 10, GASP_C_FUNC, "main");
  CALL(11, GASP_UPC_ALL_ALLOC, (size_t)4, (size_t)64, OWN);
  CALL(12, GASP_UPC_GLOBAL_ALLOC, (size_t)2, (size_t)64, OWN);
  CALL(13, GASP_UPC_ALLOC, (size_t)48, OWN);
  CALL(14, GASP_UPC_ALL_LOCK_ALLOC, OWN);
  CALL(15, GASP_UPC_GLOBAL_LOCK_ALLOC, OWN);
#ifdef GASP_C_MALLOC
  CALL(16, GASP_C_MALLOC, (size_t)24, buffer);
  CALL(17, GASP_C_REALLOC, buffer, (size_t)40, buffer);
  CALL(18, GASP_C_FREE, buffer);
#endif
  exchange();
  CALL(50, GASP_UPC_LOCK, OWN);
  CALL(51, GASP_UPC_LOCK_ATTEMPT, OWN, MYTHREAD % 2);
  CALL(52, GASP_UPC_UNLOCK, OWN);
  CALL(53, GASP_UPC_LOCK_FREE, OWN);
  CALL(54, GASP_UPC_FREE, OWN);
  collectives();
#ifdef GASP_UPC_FORALL
  RAISE(GASP_START, 70, GASP_UPC_FORALL, 0); /* main returns from inside it */
#endif
  if (MYTHREAD == 1) put(71, data_of(3), 5);
  RAISE(GASP_END, 80, GASP_C_FUNC, "main");
}

static void control(void) {
  RAISE(GASP_START, 1, GASP_C_FUNC, "seen");
  if (MYTHREAD == 0) CHECK(gasp_control(driver_context, 0) != 0);
  meet();
  put(2, RIGHT, 1);
  RAISE(GASP_END, 3, GASP_C_FUNC, "seen");
  RAISE(GASP_START, 4, GASP_C_FUNC, "begun unseen");
  meet();
  CHECK(gasp_control(driver_context, 7) == (MYTHREAD == 0 ? 0 : 1));
  errno = EDOM;
  put(5, RIGHT, 1);
  CHECK(errno == EDOM);
  RAISE(GASP_END, 6, GASP_C_FUNC, "begun unseen");
  CHECK(gasp_control(driver_context, 0) == 7);
}

/* As pupc_event_atomic does, with no line. */
static void mark(const char* name, const char* description, ...) {
  va_list arguments;
  va_start(arguments, description);
  gasp_event_notifyVA(driver_context, gasp_create_event(driver_context, name, description), GASP_ATOMIC, NULL,
                      0, 0, arguments);
  va_end(arguments);
}

static void user_events(void) {
  const unsigned step = gasp_create_event(driver_context, "step", "number %d");
  CHECK(step >= GASP_UPC_USEREVT_START && step <= GASP_UPC_USEREVT_END);
  CHECK(gasp_create_event(driver_context, "step", "number %d") == step);
  CALL(1, step, 7);
  mark(NULL, NULL);
  mark("all", "%5d|%-4u|%#x|%hhd|%hu|%ld|%lld|%zu|%.2f|%Lg|%c|%.3s|%p|%%", -1, 2U, 255U, 255, 65537, -3L,
       -4LL, (size_t)5, 1.5, 2.5L, 'z', "abcdef", (void*)16);

  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char* pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  memset(pages + page - 3, 'e', 3);
  mark("strings", "%s %s %s", NULL, pages + page, pages + page - 3);
  int untouched = -1;
  mark("writes", "abc%n", &untouched);
  CHECK(untouched == -1);
  mark("prose", "100% sure");
  mark("star", "%*d", 1 << 30, 1);
  mark("wide", "%999999999d", 1);
  mark("cut", "50%");
  mark("long", "%999d%999d%999d", 1, 2, 3);
}

static void faults(void) {
  CHECK(gasp_init(GASP_MODEL_UPC, NULL, NULL) == driver_context);
  gasp_event_notify(gasp_init(GASP_MODEL_CAF, NULL, NULL), GASP_UPC_LOCK, GASP_START, NULL, 0, 0);
  CALL(1, 77777, 0);
  RAISE(GASP_END, 2, GASP_UPC_LOCK, OWN);
  gasp_event_notify(driver_context, GASP_UPC_UNLOCK, GASP_ATOMIC, NULL, 0, 0, OWN);
  for (int depth = 0; depth < 100; ++depth) RAISE(GASP_START, 3, GASP_C_FUNC, NULL);
  unsigned tag = 0;
  for (int number = 0; number < 1001; ++number) {
    char name[16];
    snprintf(name, sizeof name, "%d", number);
    tag = gasp_create_event(driver_context, name, NULL);
  }
  CALL(4, tag, 0);
}

static void many_lines(void) {
  for (int line = 1; line <= 25000; ++line) put(line, RIGHT, 1);
}

static void late(void) {
  put(1, RIGHT, 8);
  if (MYTHREAD == THREADS - 1) usleep(300000);
}

static void abrupt(void) {
  put(1, RIGHT, 8);
  meet();
  if (MYTHREAD == 2) global_exit(2, 3);
  meet();
}

int play(const char* program) {
  static const struct {
    const char* name;
    void (*run)(void);
  } programs[] = {{"ring", ring},     {"control", control},       {"user_events", user_events},
                  {"faults", faults}, {"many_lines", many_lines}, {"late", late},
                  {"abrupt", abrupt}};
  for (size_t index = 0; index < sizeof programs / sizeof *programs; ++index) {
    if (strcmp(programs[index].name, program) != 0) continue;
    programs[index].run();
    return 1;
  }
  return 0;
}
