// For the modules that have no other reason to take over pthread_create.
#include "host/modules/support/interposer.h"
#include "host/modules/support/thread_stacks.h"

namespace extrae::modules {

EXTRAE_INTERPOSE(int, pthread_create, pthread_t* thread, const pthread_attr_t* attributes,
                 void* (*routine)(void*), void* argument) {
  return create_thread(EXTRAE_NEXT(pthread_create), thread, attributes, routine, argument);
}

}  // namespace extrae::modules
