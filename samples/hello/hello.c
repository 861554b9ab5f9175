/* Run it with EXTRAE_OUTPUT=hello.prv. */
#include <extrae/extrae.h>
#include <unistd.h>

int main(void) {
  const extrae_type_t phase = 1000;
  const unsigned count = 3;
  const extrae_value_t values[] = {0, 1, 2};
  const char* labels[] = {"End", "Load", "Solve"};
  Extrae_define_event_type(&phase, "Phase", &count, values, labels);

  Extrae_event(phase, 1);
  usleep(10000);
  Extrae_event(phase, 2);
  usleep(20000);
  Extrae_event(phase, 0);
  return 0;
}
