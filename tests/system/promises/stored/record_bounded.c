/* Records numbered requests until a bound of 1M has gone round several times, and is then killed. */
#include <extrae/attributes.h>
#include <extrae/extrae.h>
#include <signal.h>

int main(void) {
  const extrae_region_t request = Extrae_define_region("request", "", 0);
  const extrae_key_t id = Extrae_define_key("id");
  for (int number = 1; number <= 100000; ++number) {
    Extrae_enter(request);
    Extrae_integer_attribute(id, number);
    Extrae_leave(request);
  }
  return raise(SIGKILL);
}
