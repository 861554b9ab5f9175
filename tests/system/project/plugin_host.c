/* Finds the API at run time, as OpenFOAM and DLB do, and then unloads it. */
#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

static const char* path;

static void* use_library(void* unused) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void (*event)(unsigned, unsigned long long) = NULL;
  *(void**)&event = dlsym(library, "Extrae_event");
  event(1000, 1);
  dlclose(library);
  return unused;
}

int main(int argc, char** argv) {
  pthread_t thread = 0;
  path = argv[argc - 1];
  return pthread_create(&thread, NULL, use_library, NULL) != 0 || pthread_join(thread, NULL) != 0;
}
