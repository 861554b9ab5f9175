/* What the modules must get right on every C library. The argument names a scenario. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "../../host/modules/sleepers.h"

#define CHECK(condition) ((condition) ? (void)0 : (fputs("failed: " #condition, stderr), _exit(9)))

static int ends[2];
static sigjmp_buf back;
static char signal_stack[1 << 17];

static void allocate(void) {
  void* aligned = NULL;
  void* small = malloc(100);
  void* large = calloc(50, 100);
  CHECK(posix_memalign(&aligned, 64, 3000) == 0);
  void* larger = realloc(large, 9000);
  free(small), free(larger), free(aligned);
}

static void files(void) {
  char letter = 0;
  const int file = open("data", O_CREAT | O_RDWR, 0600);
  CHECK(write(file, "x", 1) == 1 && pread(file, &letter, 1, 0) == 1 && fsync(file) == 0 && close(file) == 0);
  const pid_t child = fork();
  if (child == 0) _exit(3);
  CHECK(wait(NULL) == child);
  printf("%d\n", child);
}

static void jump_back(int signal) { siglongjmp(back, signal); }

/* The jump stays inside the handler, and so ends no call. */
static void jump_in_place(int signal) {
  jmp_buf here;
  if (setjmp(here) == 0) longjmp(here, signal);
}

/* Overwrites the frames that a jump has left. */
static __attribute__((noinline)) void use_stack(void) {
  volatile char bytes[1 << 15];
  for (size_t index = 0; index < sizeof bytes; index++) bytes[index] = 1;
}

static void* read_until_signal(void* stack) {
  char letter = 0;
  if (stack != NULL)
    CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof signal_stack}, NULL) == 0);
  if (sigsetjmp(back, 1) == 0) {
    announce_wait();
    CHECK(read(ends[0], &letter, 1) < 0);
    CHECK(!"the read returned");
  }
  use_stack();
  fdatasync(-1);
  pthread_exit(NULL);
}

static void abandon(void) {
  char higher_stack[sizeof signal_stack];
  void* const stacks[] = {NULL, signal_stack, higher_stack};
  pthread_t thread;
  CHECK(pipe(ends) == 0);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = jump_back, .sa_flags = SA_ONSTACK}, NULL);
  sigaction(SIGUSR2, &(struct sigaction){.sa_handler = jump_in_place, .sa_flags = SA_ONSTACK | SA_RESTART},
            NULL);
  for (int index = 0; index < 3; index++) {
    pthread_create(&thread, NULL, read_until_signal, stacks[index]);
    keep_waiting();
    pthread_kill(thread, SIGUSR2);
    usleep(2000);
    pthread_kill(thread, SIGUSR1);
    pthread_join(thread, NULL);
  }
}

/* Until the thread has had that much CPU time. */
static __attribute__((noinline)) void* spin(void* unused) {
  for (struct timespec used = {0}; used.tv_sec == 0 && used.tv_nsec < 300000000;) {
    for (volatile int count = 0; count < 1000000; count = count + 1) {
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
  return unused;
}

static void compute(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, spin, NULL);
  pthread_join(thread, NULL);
}

/* A call for each module, and 60 ms for the samples. */
static void* work_briefly(void* unused) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  free(malloc(5000));
  close(open("/dev/null", O_WRONLY));
  pthread_mutex_unlock(&mutex);
  for (struct timespec used = {0}; used.tv_sec == 0 && used.tv_nsec < 60000000;) {
    for (volatile int count = 0; count < 100000; count = count + 1) {
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
  return unused;
}

static void* fork_child(void* unused) {
  int status = 0;
  if (fork() == 0) _exit(close(open("/dev/null", O_WRONLY)));
  CHECK(wait(&status) > 0 && status == 0);
  return unused;
}

/* Prints how many threads it ran: one for each size that the C library allows. */
static void run_on_small_stacks(int supplies_them, void* (*routine)(void*)) {
  const size_t sizes[] = {2048, 4096, 6144, 16384, 32768};
  const size_t guard = 65536;
  int count = 0;
  for (size_t index = 0; index < sizeof sizes / sizeof sizes[0]; index++) {
    const size_t size = sizes[index];
    pthread_attr_t attributes;
    pthread_t thread;
    size_t size_after = 0;
    if (size < PTHREAD_STACK_MIN) continue;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, size) == 0);
    if (supplies_them) {
      char* memory = mmap(NULL, guard + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      CHECK(mprotect(memory + guard, size, PROT_READ | PROT_WRITE) == 0);
      CHECK(pthread_attr_setstack(&attributes, memory + guard, size) == 0);
    }
    CHECK(pthread_create(&thread, &attributes, routine, NULL) == 0 && pthread_join(thread, NULL) == 0);
    CHECK(pthread_attr_getstacksize(&attributes, &size_after) == 0 && size_after == size);
    count++;
  }
  printf("%d\n", count);
}

static void small_stacks(void) { run_on_small_stacks(0, work_briefly); }
static void own_stacks(void) { run_on_small_stacks(1, work_briefly); }
static void forks_on_own_stacks(void) { run_on_small_stacks(1, fork_child); }

int main(int count, char** words) {
  const struct {
    const char* name;
    void (*run)(void);
  } scenarios[] = {{"allocate", allocate},
                   {"files", files},
                   {"abandon", abandon},
                   {"compute", compute},
                   {"small_stacks", small_stacks},
                   {"own_stacks", own_stacks},
                   {"forks_on_own_stacks", forks_on_own_stacks}};
  for (size_t index = 0; count > 1 && index < sizeof scenarios / sizeof scenarios[0]; index++) {
    if (strcmp(words[1], scenarios[index].name) == 0) scenarios[index].run();
  }
  return 0;
}
