#include "shared/platform/environment.h"

#include <unistd.h>

#include <algorithm>

#include "shared/platform/fixed_text.h"
#include "shared/platform/pages.h"

namespace extrae::platform {

void export_variable(std::string_view name, std::string_view value) {
  // In pages of its own, since the environment outlives a library that is unloaded.
  static constinit FixedText<8192>* entry = nullptr;
  if (entry == nullptr) entry = create_in_pages<FixedText<8192>>();
  if (entry == nullptr) return;
  entry->assign({name, value});

  size_t count = 0;
  for (; environ != nullptr && environ[count] != nullptr; ++count) {
    if (!std::string_view(environ[count]).starts_with(name)) continue;
    environ[count] = entry->data();
    return;
  }
  auto* const longer = static_cast<char**>(allocate_pages((count + 2) * sizeof(char*)));
  if (longer == nullptr) return;
  *std::copy_n(environ, count, longer) = entry->data();
  __atomic_store_n(&environ, longer, __ATOMIC_RELEASE);
}

}  // namespace extrae::platform
