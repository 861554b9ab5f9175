/* Prints whether dlsym and a weak reference find each function that older C libraries lack. */
#include <dlfcn.h>
#include <stdio.h>

#define LOOK_FOR(name)                                                    \
  {                                                                       \
    __attribute__((weak)) void name(void);                                \
    printf(#name " %d %d\n", dlsym(program, #name) != NULL, (name) != 0); \
  }

int main(void) {
  void* program = dlopen(NULL, RTLD_LAZY);
  LOOK_FOR(pthread_clockjoin_np)
  LOOK_FOR(pthread_cond_clockwait)
  LOOK_FOR(pthread_mutex_clocklock)
  LOOK_FOR(pthread_rwlock_clockrdlock)
  LOOK_FOR(pthread_rwlock_clockwrlock)
  LOOK_FOR(sem_clockwait)
  LOOK_FOR(preadv2)
  LOOK_FOR(preadv64v2)
  LOOK_FOR(pwritev2)
  LOOK_FOR(pwritev64v2)
  return 0;
}
