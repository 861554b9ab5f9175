/* Looks for the API as it starts, and finds it under: extrae run --preload ./lookup */
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  void (*event)(unsigned type, unsigned long long value) = NULL;
  *(void**)&event = dlsym(dlopen(NULL, RTLD_LAZY), "Extrae_event");

  if (event) event(1000, 1);
  puts(event ? "traced" : "not traced");
  if (event) event(1000, 0);
  return 0;
}
