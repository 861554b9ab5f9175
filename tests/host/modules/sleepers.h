/* Makes a thread's wait certain on a loaded machine, and measures it. One thread waits at a time. */
#pragma once

#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(modernize-*,readability-implicit-bool-conversion): it is C, which a C++ program includes too */
static long sleeper;
static long announced_ns;
static long kept_ns;

static inline long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

/* Just before the call that waits. */
static inline void announce_wait(void) {
  announced_ns = now_ns();
  __atomic_store_n(&sleeper, syscall(SYS_gettid), __ATOMIC_SEQ_CST);
}

static inline int is_asleep(long thread) {
  char text[256] = "";
  snprintf(text, sizeof text, "/proc/self/task/%ld/stat", thread);
  FILE* file = fopen(text, "r");
  if (!file) return 0;
  const int result = fgets(text, sizeof text, file) && strstr(text, ") S ");
  fclose(file);
  return result;
}

/* Returns once that thread has been seen asleep for some milliseconds on end. */
static inline void keep_waiting(void) {
  long since = now_ns();
  for (int looks = 0; looks < 8; looks++) {
    usleep(500);
    if (!is_asleep(__atomic_load_n(&sleeper, __ATOMIC_SEQ_CST))) looks = -1;
    if (looks == 0) since = now_ns();
  }
  __atomic_store_n(&sleeper, 0, __ATOMIC_SEQ_CST);
  kept_ns = now_ns() - since;
}

/* Prints the call's result, and the least and the most that it can have waited. */
static inline void report_wait(int result) {
  printf("%d %ld %ld\n", result, kept_ns, now_ns() - announced_ns);
}
/* NOLINTEND(modernize-*,readability-implicit-bool-conversion) */
