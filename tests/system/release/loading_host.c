/* Opens the runtime that its argument names, as a JVM does, and records on two threads and in a child. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*event)(unsigned, unsigned long long);

static void* work(void* unused) {
  event(1000, 2);
  return unused;
}

int main(int count, char** arguments) {
  void* runtime = dlopen(arguments[count - 1], RTLD_NOW);
  if (runtime == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  *(void**)&event = dlsym(runtime, "Extrae_event");
  event(1000, 1);
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  if (fork() == 0) {
    event(1000, 3);
    _exit(0);
  }
  wait(NULL);
  event(1000, 4);
  return 0;
}
