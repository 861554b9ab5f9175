/* Written as for Extrae. It is compiled as C99 and as C++11, with each of Extrae's header names. */
#include <extrae.h>
#include <extrae/extrae.h>
#include <extrae/interface.h>
#include <extrae_internals.h>
#include <extrae_types.h>
#include <extrae_user_events.h>
#include <extrae_version.h>
#include <mpitrace_user_events.h>
#include <stddef.h>

typedef char layouts_are_extraes[sizeof(extrae_user_communication_t) == 24 &&
                                         offsetof(struct extrae_UserCommunication, partner) == 12 &&
                                         sizeof(extrae_combined_events_t) == 48 &&
                                         offsetof(struct extrae_CombinedEvents, nCommunications) == 32
                                     ? 1
                                     : -1];

__attribute__((constructor)) static void before_main(void) { Extrae_event(1000, 1); }
__attribute__((destructor)) static void after_main(void) { Extrae_event(1000, 3); }

int main(void) {
  extrae_type_t type = 1000;
  unsigned count = 1;
  extrae_value_t value = 2;
  char text[] = "two";
  char* labels[] = {text};
  const char* constant_labels[] = {"two"};
  unsigned major = 0;
  Extrae_define_event_type(&type, "Count", &count, &value, labels);
  OMPItrace_define_event_type(&type, "Count", &count, &value, constant_labels);
  Extrae_set_options(MPITRACE_ENABLE_ALL_OPTIONS);
  MPItrace_event(type, value);
  Extrae_get_version(&major, NULL, NULL);
  return major == EXTRAE_MAJOR ? 0 : 1;
}
