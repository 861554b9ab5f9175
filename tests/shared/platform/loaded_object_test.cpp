#include "shared/platform/loaded_object.h"

#include <dlfcn.h>

#include <future>

#include "support/sandbox.h"

using namespace extrae::platform;

namespace {

void compare_with_loader(uintptr_t address) {
  // Another thread searches while this one holds the loader's lock.
  struct Search {
    uintptr_t address;
    std::optional<LoadedObject> result{};
  } search{address};
  dl_iterate_phdr(
      [](dl_phdr_info* /*object*/, size_t /*size*/, void* state) {
        auto& [wanted, result] = *static_cast<Search*>(state);
        result = std::async(std::launch::async, search_link_maps, wanted).get();
        return 1;
      },
      &search);
  const LoadedObject found = search.result.value_or(LoadedObject{});
  const LoadedObject expected = find_loaded_object(address).value_or(LoadedObject{});
  CHECK(found.begin == expected.begin);
  CHECK(found.end == expected.end);
  CHECK(std::string_view(found.name) == expected.name);
}

}  // namespace

TEST_CASE("the code that a sample interrupts is found without the loader's lock") {
  void* library = dlopen("libresolv.so.2", RTLD_NOW);
  REQUIRE(library != nullptr);
  const int on_stack = 0;
  const void* in_library = dlsym(library, "ns_initparse");
  CHECK(search_link_maps(reinterpret_cast<uintptr_t>(in_library)).has_value());
  compare_with_loader(reinterpret_cast<uintptr_t>(in_library));
  compare_with_loader(reinterpret_cast<uintptr_t>(dlsym(RTLD_DEFAULT, "qsort")));
  compare_with_loader(reinterpret_cast<uintptr_t>(&compare_with_loader));
  compare_with_loader(reinterpret_cast<uintptr_t>(&on_stack));
  dlclose(library);
}
