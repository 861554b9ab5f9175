// The entries of these names in extrae/interface.h.
#pragma once

#include "extrae/tracer.h"

namespace extrae::api {

int try_events(unsigned count, extrae_type_t type1, extrae_value_t value1, extrae_type_t type2,
               extrae_value_t value2, extrae_type_t type3, extrae_value_t value3, extrae_type_t type4,
               extrae_value_t value4);
int try_enter(extrae_region_t region);

}  // namespace extrae::api
