/* Traces only if the runtime is in the process, as under: extrae run --preload ./weak */
#include <stdio.h>

__attribute__((weak)) void Extrae_event(unsigned type, unsigned long long value);

int main(void) {
  if (Extrae_event) Extrae_event(1000, 1);
  puts(Extrae_event ? "traced" : "not traced");
  if (Extrae_event) Extrae_event(1000, 0);
  return 0;
}
