#include "host/modules/sampling/thread_list.h"

#include "shared/platform/other_threads.h"

namespace extrae::modules::sampling {

void visit_other_threads(void (*visit)(pid_t thread, bool has_room, void* context), void* context) {
  platform::search_other_threads([=](pid_t thread) {
    visit(thread, true, context);
    return false;
  });
}

}  // namespace extrae::modules::sampling
