/* Written for Score-P, and compiled with -DSCOREP_USER_ENABLE. */
#include <scorep/SCOREP_User.h>

/* clang-format off */
static double halve(double error) {
  SCOREP_USER_FUNC_BEGIN()
  SCOREP_USER_PARAMETER_STRING("method", "bisection")
  error /= 2;
  SCOREP_USER_FUNC_END()
  return error;
}

int main(void) {
  double error = 1;
  SCOREP_USER_REGION_DEFINE(loop)
  SCOREP_USER_METRIC_LOCAL(errors)
  SCOREP_USER_METRIC_INIT(errors, "Error", "m", SCOREP_USER_METRIC_TYPE_DOUBLE, SCOREP_USER_METRIC_CONTEXT_GLOBAL)

  SCOREP_USER_REGION_BEGIN(loop, "iterate", SCOREP_USER_REGION_TYPE_LOOP)
  while (error > 0.25) {
    error = halve(error);
    SCOREP_USER_METRIC_DOUBLE(errors, error)
  }
  SCOREP_USER_REGION_END(loop)
  return 0;
}
