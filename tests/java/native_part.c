/* A JNI library of the application's that is instrumented itself. */
#include <extrae/extrae.h>

__attribute__((constructor)) static void on_load(void) {
#ifdef STARTS_SESSION
  const extrae_setting_t output = {"output", "out.prv"};
  Extrae_start(&output, 1);
#endif
  const extrae_region_t region = Extrae_define_region("native", __FILE__, __LINE__);
  if (Extrae_enter(region)) Extrae_leave(region);
}
