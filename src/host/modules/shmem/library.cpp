#include "host/modules/shmem/library.h"

#include <dlfcn.h>

#include <cerrno>

#include "host/modules/support/untraced.h"

namespace extrae::shmem {
namespace {

// An interpreter opens its extension, and with it OpenSHMEM, in a scope where RTLD_NEXT does not look.
void* find_in_scope_of(const void* call_site, const char* name) {
  constinit static std::atomic<void*> scope{nullptr};
  if (void* known = scope.load()) return dlsym(known, name);
  Dl_info caller{};
  if (call_site == nullptr || dladdr(call_site, &caller) == 0) return nullptr;
  void* library = dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return nullptr;
  void* found = dlsym(library, name);
  if (found != nullptr) {
    scope.store(library);  // it stays open, since we keep pointers into it
  } else {
    dlclose(library);
  }
  return found;
}

}  // namespace

void* find_function(const char* name, const void* call_site) {
  const int saved_errno = errno;
  const char* const plain_name = name + 1;
  void* found = dlsym(RTLD_NEXT, name);
  if (found == nullptr) found = dlsym(RTLD_NEXT, plain_name);
  if (found == nullptr) found = find_in_scope_of(call_site, name);
  modules::forget_loader_error();
  if (found == nullptr) modules::warn({"no library of the program has ", plain_name});
  errno = saved_errno;
  return found;
}

}  // namespace extrae::shmem
