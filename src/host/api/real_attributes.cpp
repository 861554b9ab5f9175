// The calls that take a double. They are apart from the other attributes, since a source that uses
// thread-local storage may not touch floating-point registers.
#include "host/api/module_calls.h"

namespace {

extrae_attribute_t real_attribute(extrae_key_t key, double value) {
  return {key, EXTRAE_REAL, {.real = value}, 0};
}

}  // namespace

int extrae::api::try_real_attribute(extrae_track_t track, extrae_region_t region, extrae_scope_t scope,
                                    extrae_key_t key, double value) {
  return try_any_attribute(track, region, scope, real_attribute(key, value), region != 0);
}

extern "C" void Extrae_real_attribute(extrae_key_t key, double value) {
  const extrae_attribute_t attribute = real_attribute(key, value);
  extrae::api::attributes_on(0, 0, 0, &attribute, 1);
}
