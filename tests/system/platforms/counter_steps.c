/* usage: counter_steps STEP AFTER ENDING
 * Two threads take turns to make 12 calls of a region, each with an event. After call AFTER (0 is before the
 * first) the CPU counter moves by STEP ticks, or is reset, while CLOCK_MONOTONIC goes on. For that, rdtsc is
 * made to trap, and gets an offset outside the vDSO. Each line of output has the true times before and after
 * one call's beginning, and before and after its end. */
#define _GNU_SOURCE
#include <extrae/extrae.h>
#include <extrae/interface.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>
#include <x86intrin.h>

static volatile uint64_t offset;
static const char* step;
static int step_after;
static pthread_barrier_t turn;

static void emulate_rdtsc(int signal, siginfo_t* information, void* context) {
  (void)signal, (void)information;
  greg_t* registers = ((ucontext_t*)context)->uc_mcontext.gregs;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the register holds an address */
  const unsigned char* instruction = (const unsigned char*)registers[REG_RIP];
  if (instruction[0] != 0x0f || (instruction[1] != 0x31 && instruction[1] != 0x01)) _exit(139);
  prctl(PR_SET_TSC, PR_TSC_ENABLE);
  uint64_t ticks = __rdtsc();
  prctl(PR_SET_TSC, PR_TSC_SIGSEGV);
  if ((uintptr_t)instruction - getauxval(AT_SYSINFO_EHDR) > 0x4000) ticks += offset;
  registers[REG_RAX] = (uint32_t)ticks;
  registers[REG_RDX] = (greg_t)(ticks >> 32);
  registers[REG_RIP] += instruction[1] == 0x31 ? 2 : 3;
}

static long long now(void) {
  struct timespec time;
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void make_call(int number) {
  const extrae_region_t region = Extrae_define_region("call", "", 0);
  const long long before_enter = now();
  Extrae_enter(region);
  Extrae_event(1000, number);
  const long long after_enter = now();
  usleep(20000);
  /* The second of these takes the fast path. Modules compare the times that both return. */
  const uint64_t slow_ticks = Extrae_get_interface()->write_records(NULL, 0, 0);
  if (Extrae_get_interface()->write_records(NULL, 0, 0) - slow_ticks > 100000000000ULL) _exit(3);
  const long long before_leave = now();
  Extrae_leave(region);
  dprintf(1, "%lld %lld %lld %lld\n", before_enter, after_enter, before_leave, now());
}

static void* take_turns(void* parity) {
  for (int number = 1; number <= 12; ++number) {
    const int is_mine = number % 2 == (intptr_t)parity;
    if (is_mine && number == step_after + 1)
      offset = strcmp(step, "reset") == 0 ? -__rdtsc() : (uint64_t)strtoll(step, NULL, 10);
    if (number == step_after + 1) prctl(PR_SET_TSC, PR_TSC_SIGSEGV);
    if (is_mine) make_call(number);
    pthread_barrier_wait(&turn);
  }
  return NULL;
}

int main(int count, char** arguments) {
  if (count != 4) return 2;
  step = arguments[1];
  step_after = (int)strtol(arguments[2], NULL, 10);
  const struct sigaction action = {.sa_sigaction = emulate_rdtsc, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  pthread_barrier_init(&turn, NULL, 2);
  pthread_t other;
  pthread_create(&other, NULL, take_turns, (void*)0);
  take_turns((void*)1);
  pthread_join(other, NULL);
  if (strcmp(arguments[3], "kill") == 0) raise(SIGKILL);
  return 0;
}
