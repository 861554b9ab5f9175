#include "host/modules/sites/site_frames.h"

#include <algorithm>
#include <atomic>
#include <string_view>

#include "shared/platform/iteration.h"
#include "shared/platform/loaded_object.h"
#include "shared/platform/pages.h"
#include "shared/symbols/elf_file.h"
#include "shared/symbols/system_code.h"

namespace extrae::modules {
namespace {

using symbols::Symbol;

// What is known of a loaded file. It does not change once it is in the list, and is never freed.
struct Object {
  const Object* next = nullptr;
  uintptr_t begin = 0;
  uintptr_t end = 0;
  uintptr_t bias = 0;
  bool is_permanent = false;
  bool is_system_library = false;
  std::span<Symbol> system_functions{};  // sorted; their names are gone
  platform::Path name;                   // as it was loaded
};

// Stored with release and loaded with acquire. Threads that meet a file at once may each add it.
constinit std::atomic<const Object*> objects{nullptr};

std::span<Symbol> read_system_functions(const char* path) {
  const symbols::ElfFile file(path);
  size_t room = 0;
  file.for_each_function([&](const Symbol& /*symbol*/) { ++room; });
  auto* functions = static_cast<Symbol*>(platform::allocate_pages(room * sizeof(Symbol)));
  if (functions == nullptr) return {};
  size_t count = 0;
  file.for_each_function([&](const Symbol& symbol) {
    if (count < room && symbols::is_system_function(symbol.name)) functions[count++] = symbol;
  });
  std::sort(functions, functions + count);
  return {functions, count};
}

[[gnu::noinline]] const Object* add_object(const platform::LoadedObject& loaded) {
  auto* object = platform::create_in_pages<Object>();
  if (object == nullptr) return nullptr;
  object->begin = loaded.begin;
  object->end = loaded.end;
  object->bias = loaded.bias;
  object->is_permanent = platform::is_permanent(loaded);
  // A signal handler's stack may have no room for a path.
  platform::Path& path = object->name;
  platform::find_path(loaded, path);
  object->is_system_library = symbols::is_system_library(path);
  if (!object->is_system_library) object->system_functions = read_system_functions(path.c_str());
  object->name.assign({loaded.name});
  object->next = objects.load(std::memory_order_acquire);
  while (!objects.compare_exchange_weak(object->next, object, std::memory_order_acq_rel)) {
  }
  return object;
}

// Null for code in no file.
const Object* object_at(uintptr_t address) {
  const Object* const first = objects.load(std::memory_order_acquire);
  for (const Object* object = first; object != nullptr; object = object->next) {
    if (object->is_permanent && address >= object->begin && address < object->end) return object;
  }
  const std::optional<platform::LoadedObject> loaded = platform::find_loaded_object(address);
  if (!loaded) return nullptr;
  for (const Object* object = first; object != nullptr; object = object->next) {
    if (object->begin == loaded->begin && std::string_view(object->name) == loaded->name) return object;
  }
  return add_object(*loaded);
}

enum class Owner : uint8_t { kProgram, kSystemLibrary, kSystemFunction };

Owner owner_of(uintptr_t return_address) {
  const uintptr_t call = return_address - 1;
  const Object* object = object_at(call);
  if (object == nullptr) return Owner::kProgram;
  if (object->is_system_library) return Owner::kSystemLibrary;
  return symbols::find_symbol(object->system_functions, call - object->bias) != nullptr
             ? Owner::kSystemFunction
             : Owner::kProgram;
}

}  // namespace

size_t find_site_frames(const void* call_site, std::span<uint64_t> addresses) {
  addresses[0] = reinterpret_cast<uintptr_t>(call_site);
  if (owner_of(addresses[0]) == Owner::kProgram) return 1;
  size_t depth = 0;  // 0 until the walk has left the module's own frames
  size_t count = 1;
  platform::search_frames([&](_Unwind_Context* frame) {
    const uintptr_t address = _Unwind_GetIP(frame);
    if (depth == 0) {
      depth = address == addresses[0] ? 1 : 0;
      return false;
    }
    if (address == 0 || depth == addresses.size()) return true;
    const Owner owner = owner_of(address);
    addresses[depth++] = owner == Owner::kSystemLibrary ? 0 : address;
    if (owner != Owner::kSystemLibrary) count = depth;
    return owner == Owner::kProgram;
  });
  return count;
}

}  // namespace extrae::modules
