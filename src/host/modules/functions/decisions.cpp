#include "host/modules/functions/decisions.h"

#include <cxxabi.h>

#include <cstdlib>
#include <functional>
#include <optional>
#include <utility>

#include "host/modules/support/runtime.h"
#include "shared/platform/futex_lock.h"
#include "shared/platform/loaded_object.h"
#include "shared/symbols/debug_info.h"
#include "shared/symbols/elf_file.h"

namespace extrae::functions {
namespace {

// A loaded program or library that has instrumented functions.
struct Object {
  uintptr_t begin = 0;
  const char* name = "";
  std::optional<symbols::ElfFile> file;
  std::span<symbols::Symbol> symbols;
  std::optional<symbols::DebugInfo> debug_info;
  Decision* decisions = nullptr;
  Object* next = nullptr;
};

constinit platform::FutexLock lock;
// The lock guards these.
constinit Arena arena;
constinit Object* objects = nullptr;
constinit platform::Path path;
constinit platform::Path source_path;
constinit platform::Path bare_name;

void read_symbols(Object& object, const symbols::ElfFile& file) {
  size_t count = 0;
  file.for_each_function([&](const symbols::Symbol&) { ++count; });
  auto* list = static_cast<symbols::Symbol*>(platform::allocate_pages(count * sizeof(symbols::Symbol)));
  if (list == nullptr) return;
  object.symbols = {list, count};
  file.for_each_function([&](const symbols::Symbol& symbol) { *list++ = symbol; });
  std::ranges::sort(object.symbols, std::less{});
}

Object* object_for(const platform::LoadedObject& loaded, const Rules& rules) {
  for (Object* object = objects; object != nullptr; object = object->next) {
    if (object->begin == loaded.begin) return object;
  }
  auto* object = arena.create<Object>();
  const char* name = arena.copy(loaded.name);
  if (object == nullptr || name == nullptr) return nullptr;
  object->begin = loaded.begin;
  object->name = name;
  platform::find_path(loaded, path);
  const symbols::ElfFile& file = object->file.emplace(path.c_str());
  read_symbols(*object, file);
  if (file.section(".symtab").empty())
    modules::warn({path, " is stripped, so names in lists and filters may not match its functions"});
  if (rules.files != nullptr) {
    object->debug_info.emplace(path.c_str());
    if (!file.has_lines() || !symbols::DebugInfo::is_available())
      modules::warn({"rules for file names need libdw.so.1, and -g in ", path, "; they are ignored there"});
  }
  object->next = objects;
  objects = object;
  return object;
}

const char* source_file_of(const Object& object, uint64_t address) {
  const symbols::SourcePlace place =
      object.debug_info ? object.debug_info->find_entry(address) : symbols::SourcePlace();
  if (place.file == nullptr) return "";
  if (*place.file == '/' || place.directory == nullptr) return place.file;
  source_path.assign({place.directory, "/", place.file});
  return source_path.c_str();
}

void apply_rules(Decision& decision, const Names& names, const Rules& rules) {
  decision.is_included = is_included(rules, names);
  CountedRule** last = &decision.counted_rules;
  const CallRule* general = nullptr;
  for (const CallRule* rule = rules.calls; rule != nullptr && general == nullptr; rule = rule->next) {
    if (!applies_to(*rule, names)) continue;
    *last = arena.create<CountedRule>();
    if (*last == nullptr) continue;
    (*last)->rule = rule;
    last = &(*last)->next;
    if (rule->subject != CallRule::Subject::kPath) general = rule;
  }
  const bool is_never_recorded = !decision.is_included || (general != nullptr && general->limit == 0);
  decision.is_invisible =
      is_never_recorded && !rules.needs_all_frames && (general == nullptr || !general->drops_callees);
  if (!rules.needs_all_frames) return;
  const auto keep = [](const char* text) -> const char* {
    const char* copy = arena.copy(text);
    return copy != nullptr ? copy : "";
  };
  decision.names = {keep(names.symbol), keep(names.demangled), keep(names.bare)};
}

Names names_of(uintptr_t function, const platform::LoadedObject& loaded, const Object& object) {
  const uint64_t address = function - loaded.bias;
  const symbols::Symbol* symbol = symbols::find_symbol(object.symbols, address);
  return {.symbol = symbol != nullptr ? symbol->name : "",
          .file = source_file_of(object, address),
          .address_in_program = *loaded.name == '\0' ? address : 0};
}

void forget(Object& object) {
  for (Decision* decision = object.decisions; decision != nullptr; decision = decision->next_in_object) {
    // Taken off its bucket if that is simple, so that reloading a library does not lengthen the search.
    Decision* expected = decision;
    bucket_of(decision->function.exchange(0)).compare_exchange_strong(expected, decision->next_in_bucket);
  }
  if (!object.symbols.empty()) platform::free_pages(object.symbols.data(), object.symbols.size_bytes());
  object.~Object();
}

}  // namespace

constinit Buckets buckets{};

LockedArena::LockedArena() { lock.lock(); }
LockedArena::~LockedArena() { lock.unlock(); }
Arena& LockedArena::operator*() const { return arena; }
void LockedArena::reset_in_child() { new (&lock) platform::FutexLock; }

const Decision* decide(uintptr_t function, const Rules& rules) {
  const platform::QuietSection quiet;
  // Before our lock, because a thread that holds the loader's may be waiting for it.
  if (rules.files != nullptr) symbols::DebugInfo::is_available();
  const std::optional<platform::LoadedObject> loaded = platform::find_loaded_object(function);

  const LockedArena locked;
  if (const Decision* known = find_decision(function)) return known;
  auto* decision = arena.create<Decision>();
  if (decision == nullptr) return nullptr;
  Names names;
  Object* object = loaded ? object_for(*loaded, rules) : nullptr;
  if (loaded && object != nullptr) {
    names = names_of(function, *loaded, *object);
    decision->next_in_object = object->decisions;
    object->decisions = decision;
  }
  const bool is_mangled = std::string_view(names.symbol).starts_with("_Z");
  char* demangled = is_mangled ? abi::__cxa_demangle(names.symbol, nullptr, nullptr, nullptr) : nullptr;
  if (demangled != nullptr) {
    bare_name.assign({rules::without_signature(demangled)});
    names.demangled = demangled;
    names.bare = bare_name.c_str();
  }
  apply_rules(*decision, names, rules);
  std::free(demangled);  // NOLINT(cppcoreguidelines-no-malloc): the demangler's result
  decision->function = function;
  decision->next_in_bucket = bucket_of(function).load(std::memory_order_relaxed);
  bucket_of(function).store(decision, std::memory_order_release);
  return decision;
}

void forget_unloaded_functions() {
  const LockedArena locked;
  for (Object** link = &objects; *link != nullptr;) {
    Object& object = **link;
    const std::optional<platform::LoadedObject> now = platform::find_loaded_object(object.begin);
    if (now && now->begin == object.begin && std::strcmp(now->name, object.name) == 0) {
      link = &object.next;
    } else {
      *link = object.next;
      forget(object);
    }
  }
}

void forget_decisions(const LockedArena& /*proof_of_lock*/) {
  while (objects != nullptr) forget(*std::exchange(objects, objects->next));
  // Most pages of the table have never been touched, and should stay so.
  for (std::atomic<Decision*>& bucket : buckets) {
    if (bucket.load(std::memory_order_relaxed) != nullptr) bucket = nullptr;
  }
}

}  // namespace extrae::functions
