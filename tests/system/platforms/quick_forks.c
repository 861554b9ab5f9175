/* quick_forks HOW COUNT: makes children just after an event of type 1, and each records one of type 2 at
 * once. HOW is fork, clone for the bare system call, or vfork. With fork and clone, each child then has one
 * of its own. */
#define _GNU_SOURCE
#include <extrae/extrae.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static long copy_process(int is_bare) {
  return is_bare ? syscall(SYS_clone, (long)SIGCHLD, 0L, 0L, 0L, 0L) : fork();
}

static void await_success(void) {
  int status = 0;
  if (wait(&status) < 0 || status != 0) abort();
}

static void share_memory_with_child(extrae_value_t number) {
  if (vfork() != 0) return; /* NOLINT(*-unsafe-functions,cert-msc*,*.vfork): programs do use it */
  Extrae_event(2, number);  /* NOLINT(clang-analyzer-unix.Vfork) */
  _exit(0);
}

int main(int count, char** words) {
  if (count != 3) return 2;
  const int is_bare = strcmp(words[1], "clone") == 0;
  const int is_shared = strcmp(words[1], "vfork") == 0;
  const extrae_value_t children = strtoull(words[2], NULL, 10);
  for (extrae_value_t number = 1; number <= children; ++number) {
    Extrae_event(1, number);
    if (is_shared) {
      share_memory_with_child(number);
    } else if (copy_process(is_bare) == 0) {
      Extrae_event(2, number);
      if (copy_process(is_bare) == 0) {
        Extrae_event(3, number);
      } else {
        await_success();
      }
      Extrae_fini();
      _exit(0);
    }
    await_success();
  }
  return 0;
}
