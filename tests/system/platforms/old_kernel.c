/* old_kernel COMMAND...: runs the command, and all that it starts, as if on Linux 3.10. A seccomp filter
 * answers the system calls and flags that came later with the errors that such a kernel gives. It hides
 * nothing in /proc. The status is 125 if there can be no filter. */
#define _GNU_SOURCE
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's own headers are left out, since musl-gcc does not find them. */
struct Instruction {
  uint16_t code;
  uint8_t skip_if_true;
  uint8_t skip_if_false;
  uint32_t operand;
};
enum { LOAD = 0x20, AND = 0x54, IF_EQUAL = 0x15, IF_ABOVE = 0x25, IF_AT_LEAST = 0x35, RETURN = 0x06 };
enum { ALLOW = 0x7FFF0000, FAIL = 0x00050000, FILTER_MODE = 2, CALL_OFFSET = 0, ARGUMENTS_OFFSET = 16 };

/* The call fails if the bits of `mask` in an argument are between `least` and `most`. */
static const struct Refusal {
  uint32_t call, argument, mask, least, most, error;
} refusals[] = {
    {SYS_madvise, 2, UINT32_MAX, 8, 8, EINVAL},         /* MADV_FREE */
    {SYS_madvise, 2, UINT32_MAX, 18, 99, EINVAL},       /* from MADV_WIPEONFORK on */
    {SYS_madvise, 2, UINT32_MAX, 102, 999, EINVAL},     /* from MADV_GUARD_INSTALL on */
    {SYS_fcntl, 1, UINT32_MAX, 36, 38, EINVAL},         /* locks of an open file description */
    {SYS_fcntl, 1, UINT32_MAX, 1033, 1999, EINVAL},     /* from F_ADD_SEALS on */
    {SYS_fallocate, 1, ~3U, 1, UINT32_MAX, EOPNOTSUPP}, /* all but keeping the size and punching holes */
    {SYS_openat, 2, 020000000, 1, UINT32_MAX, EISDIR},  /* O_TMPFILE */
#ifdef SYS_open
    {SYS_open, 1, 020000000, 1, UINT32_MAX, EISDIR},
#endif
    {SYS_mmap, 3, 0xF, 3, 0xF, EINVAL},                 /* MAP_SHARED_VALIDATE and MAP_DROPPABLE */
    {SYS_mremap, 3, ~3U, 1, UINT32_MAX, EINVAL},        /* MREMAP_DONTUNMAP */
    {SYS_prctl, 0, UINT32_MAX, 41, 999, EINVAL},        /* from PR_SET_THP_DISABLE on */
    {SYS_waitid, 0, UINT32_MAX, 3, UINT32_MAX, EINVAL}, /* P_PIDFD */
    {SYS_waitid, 3, 0xE0000000, 1, UINT32_MAX, EINVAL}, /* __WALL and its like */
};

static struct Instruction filter[128];
static unsigned short length;

static void add(uint16_t code, uint32_t operand, uint8_t skip_if_true, uint8_t skip_if_false) {
  filter[length++] = (struct Instruction){code, skip_if_true, skip_if_false, operand};
}

int main(int count, char** words) {
  add(LOAD, CALL_OFFSET, 0, 0);
  add(IF_ABOVE, SYS_finit_module, 0, 1); /* the last call of Linux 3.10 */
  add(RETURN, FAIL | ENOSYS, 0, 0);
  for (size_t index = 0; index < sizeof refusals / sizeof *refusals; ++index) {
    const struct Refusal* refusal = &refusals[index];
    add(LOAD, CALL_OFFSET, 0, 0);
    add(IF_EQUAL, refusal->call, 0, 5);
    add(LOAD, ARGUMENTS_OFFSET + 8 * refusal->argument, 0, 0);
    add(AND, refusal->mask, 0, 0);
    add(IF_AT_LEAST, refusal->least, 0, 2);
    add(IF_ABOVE, refusal->most, 1, 0);
    add(RETURN, FAIL | refusal->error, 0, 0);
  }
  add(RETURN, ALLOW, 0, 0);

  const struct {
    unsigned short length;
    const struct Instruction* filter;
  } program = {length, filter};
  if (count < 2) {
    fputs("usage: old_kernel COMMAND...\n", stderr);
    return 2;
  }
  if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
      prctl(PR_SET_SECCOMP, (long)FILTER_MODE, &program) != 0) {
    perror("old_kernel: cannot set a seccomp filter");
    return 125;
  }
  execvp(words[1], words + 1);
  perror(words[1]);
  return 127;
}
