/* Gives attributes in regions of Tracy, VampirTrace and Score-P that are not recorded. As C and as C++. */
#include <extrae/macros.h>
#include <scorep/SCOREP_User.h>
#include <tracy/TracyC.h>
#include <vt_user.h>

/* NOLINTNEXTLINE(readability-function-cognitive-complexity) */
int main(void) {
  EXTRAE_SCOPE("outer");
  TracyCZoneN(inactive, "inactive", 0);
  TracyCZoneValue(inactive, 1);
  EXTRAE_ATTRIBUTE("inactive", 1);
  TracyCZoneEnd(inactive);
  TracyCZoneN(filtered, "filtered", 1);
  EXTRAE_ATTRIBUTE("filtered", 1);
  TracyCZoneEnd(filtered);

  VT_USER_START("filtered");
  VT_USER_START("inner");
  EXTRAE_ATTRIBUTE("right", 2);
  VT_USER_END("inner");
  EXTRAE_ATTRIBUTE("vampirtrace", 1);
  VT_USER_END("filtered");

  Extrae_shutdown();
  SCOREP_USER_REGION_BY_NAME_BEGIN("paused", SCOREP_USER_REGION_TYPE_COMMON);
  Extrae_restart();
  EXTRAE_ATTRIBUTE("scorep", 1);
  SCOREP_USER_REGION_BY_NAME_END("paused");
#ifdef __cplusplus
  {
    VT_TRACER("filtered");
    EXTRAE_ATTRIBUTE("scoped", 1);
  }
#endif
  EXTRAE_ATTRIBUTE("right", 1);
  return inactive.active + filtered.active;
}
