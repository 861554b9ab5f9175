/* Waits for locks of every kind. Each scenario prints what its calls returned, or the bounds of its waits. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sleepers.h"

#define SHOW(call) (errno = 77, show(#call, call))

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t index_lock = PTHREAD_RWLOCK_INITIALIZER;
static struct {
  long first[4];
  pthread_mutex_t lock;
} shard;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static sem_t items;
static const struct timespec past = {1, 0};
static const struct timespec malformed = {0, -1};

static void show(const char* call, int result) { printf("%s: %d, errno %d\n", call, result, errno); }

static pthread_t start(void* (*routine)(void*), void* argument) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, routine, argument) != 0) abort();
  return thread;
}

static void* take(void* mutex) {
  announce_wait();
  const int result = pthread_mutex_lock(mutex); /* take */
  pthread_mutex_unlock(mutex);
  report_wait(result);
  return NULL;
}

static void* hold(void* mutex) {
  pthread_mutex_lock(mutex);
  const pthread_t waiter = start(take, mutex);
  keep_waiting();
  pthread_mutex_unlock(mutex); /* hold */
  pthread_join(waiter, NULL);
  return NULL;
}

static void* read_index(void* unused) {
  announce_wait();
  const int result = pthread_rwlock_rdlock(&index_lock);
  pthread_rwlock_unlock(&index_lock);
  report_wait(result);
  return unused;
}

static void* write_index(void* unused) {
  announce_wait();
  const int result = pthread_rwlock_wrlock(&index_lock);
  pthread_rwlock_unlock(&index_lock);
  report_wait(result);
  return unused;
}

static void* give_up(void* mutex) {
  struct timespec limit;
  clock_gettime(CLOCK_MONOTONIC, &limit);
  limit.tv_nsec += 20000000;
  limit.tv_sec += limit.tv_nsec / 1000000000;
  limit.tv_nsec %= 1000000000;
  SHOW(pthread_mutex_clocklock(mutex, CLOCK_MONOTONIC, &limit));
  return NULL;
}

static void* die_holding(void* mutex) {
  pthread_mutex_lock(mutex);
  return NULL;
}

static pthread_mutex_t* new_mutex(int type, int robustness, int protocol, int sharing) {
  pthread_mutexattr_t kind;
  pthread_mutexattr_init(&kind);
  pthread_mutexattr_settype(&kind, type);
  pthread_mutexattr_setrobust(&kind, robustness);
  pthread_mutexattr_setprotocol(&kind, protocol);
  pthread_mutexattr_setpshared(&kind, sharing);
  pthread_mutex_t* mutex =
      mmap(NULL, sizeof(pthread_mutex_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pthread_mutex_init(mutex, &kind) != 0) abort();
  return mutex;
}

static void for_each_kind(void (*scenario)(pthread_mutex_t* mutex, int type, int is_robust)) {
  for (int type = PTHREAD_MUTEX_NORMAL; type <= PTHREAD_MUTEX_ADAPTIVE_NP; type++) {
    for (int bits = 0; bits < 8; bits++)
      scenario(new_mutex(type, bits & 1, bits >> 1 & 1, bits >> 2), type, bits & 1);
  }
}

static void show_results(pthread_mutex_t* mutex, int type, int is_robust) {
  SHOW(pthread_mutex_clocklock(mutex, CLOCK_THREAD_CPUTIME_ID, &past));
  SHOW(pthread_mutex_timedlock(mutex, &malformed));
  SHOW(pthread_mutex_timedlock(mutex, &past));
  SHOW(pthread_mutex_trylock(mutex));
  if (type == PTHREAD_MUTEX_RECURSIVE || type == PTHREAD_MUTEX_ERRORCHECK) {
    SHOW(pthread_mutex_lock(mutex));
    for (int count = 0; count < 4; count++) SHOW(pthread_mutex_unlock(mutex));
  } else {
    SHOW(pthread_mutex_unlock(mutex));
  }
  if (!is_robust) return;
  pthread_join(start(die_holding, mutex), NULL);
  SHOW(pthread_mutex_lock(mutex));
  SHOW(pthread_mutex_unlock(mutex));
  for (int count = 0; count < 2; count++) SHOW(pthread_mutex_lock(mutex));
}

static void* wait_while_cancelled(void* unused) {
  pthread_cancel(pthread_self());
  sem_wait(&items);
  return unused;
}

static void results(void) {
  void* result = NULL;
  sem_init(&items, 0, 1);
  pthread_join(start(wait_while_cancelled, NULL), &result);
  SHOW(result == PTHREAD_CANCELED);
  SHOW(sem_timedwait(&items, &malformed));
  SHOW(sem_clockwait(&items, CLOCK_THREAD_CPUTIME_ID, &past));
  SHOW(sem_init(&items, 0, 1));
  SHOW(sem_wait(&items));
  SHOW(sem_timedwait(&items, &past));
  SHOW(sem_trywait(&items));
  SHOW(sem_post(&items));
  int error = 0;
  SHOW(error = pthread_rwlock_timedrdlock(&index_lock, &malformed));
  if (error == 0) pthread_rwlock_unlock(&index_lock); /* older C libraries check a limit only to wait */
  SHOW(pthread_rwlock_clockwrlock(&index_lock, CLOCK_THREAD_CPUTIME_ID, &past));
  SHOW(pthread_rwlock_timedwrlock(&index_lock, &past));
#ifdef __GLIBC__ /* musl would wait for ever */
  SHOW(pthread_rwlock_wrlock(&index_lock));
  SHOW(pthread_rwlock_rdlock(&index_lock));
#endif
  SHOW(pthread_rwlock_unlock(&index_lock));
  SHOW((int)syscall(SYS_close, -1));
  for_each_kind(show_results);
}

static void contend(pthread_mutex_t* mutex, int type, int is_robust) {
  (void)type, (void)is_robust;
  printf("%p ", (void*)mutex);
  pthread_join(start(hold, mutex), NULL);
}

static void kinds(void) { for_each_kind(contend); }

static void globals(void) {
  for (int round = 0; round < 3; round++) hold(&table_lock);
  pthread_join(start(hold, &shard.lock), NULL);
  for (int is_writing = 0; is_writing < 2; is_writing++) {
    (is_writing ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&index_lock);
    const pthread_t waiter = start(is_writing ? read_index : write_index, NULL);
    keep_waiting();
    pthread_rwlock_unlock(&index_lock);
    pthread_join(waiter, NULL);
  }
}

static void* take_and_keep(void* unused) {
  pthread_mutex_lock(&table_lock);
  sem_post(&items);
  pause();
  return unused;
}

static void deadlock(void) {
  sem_init(&items, 0, 0);
  start(take_and_keep, NULL);
  sem_wait(&items);
  give_up(&table_lock);
  start(take, &table_lock);
  keep_waiting();
  raise(SIGKILL);
}

static void abandon(void) {
  pthread_mutex_lock(&table_lock);
  start(take, &table_lock);
  keep_waiting();
}

static void processes(void) {
  pthread_mutex_t* shared = new_mutex(PTHREAD_MUTEX_NORMAL, 0, 0, PTHREAD_PROCESS_SHARED);
  pthread_mutex_lock(shared);
  const int is_child = fork() == 0;
  hold(&table_lock);
  if (is_child) give_up(shared);
  wait(NULL);
}

static void* consume(void* unused) {
  pthread_mutex_lock(&table_lock);
  announce_wait();
  pthread_cond_wait(&wake, &table_lock);
  pthread_mutex_unlock(&table_lock);
  announce_wait();
  sem_wait(&items);
  return unused;
}

static void conditions(void) {
  sem_init(&items, 0, 0);
  const pthread_t consumer = start(consume, NULL);
  keep_waiting();
  pthread_cond_signal(&wake);
  keep_waiting();
  sem_post(&items);
  pthread_join(consumer, NULL);
  for (int count = 0; count < 1000; count++) {
    pthread_mutex_lock(&table_lock);
    pthread_cond_signal(&wake);
    pthread_mutex_unlock(&table_lock);
    pthread_rwlock_rdlock(&index_lock);
    pthread_rwlock_unlock(&index_lock);
    sem_post(&items);
    sem_wait(&items);
  }
}

int main(int count, char** words) {
  const struct {
    const char* name;
    void (*run)(void);
  } scenarios[] = {{"results", results},      {"kinds", kinds},     {"globals", globals},
                   {"deadlock", deadlock},    {"abandon", abandon}, {"processes", processes},
                   {"conditions", conditions}};
  for (size_t index = 0; count > 1 && index < sizeof scenarios / sizeof scenarios[0]; index++) {
    if (strcmp(words[1], scenarios[index].name) == 0) scenarios[index].run();
  }
  return 0;
}
