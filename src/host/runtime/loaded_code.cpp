#include "host/runtime/loaded_code.h"

#include <sys/auxv.h>

#include <algorithm>

#include "host/runtime/process.h"
#include "shared/format/build_id.h"
#include "shared/format/checksum.h"
#include "shared/format/code_addresses.h"
#include "shared/platform/loaded_object.h"

namespace extrae::runtime {
namespace {

using platform::LoadedObject;

// A range does not settle the matter for these: another library may take their place.
constinit CodeTable<1024> unloadable;

// Too large for the stack of a signal handler. The process lock guards them.
constinit platform::Path path;
constinit std::array<char, sizeof(format::Module) + sizeof path + sizeof(format::BuildId::Digits)> payload{};

std::span<const std::byte> content_of(const LoadedObject& object, const Elf64_Phdr& segment) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
  return {reinterpret_cast<const std::byte*>(object.bias + segment.p_vaddr), segment.p_filesz};
}

format::BuildId build_id_of(const LoadedObject& object) {
  format::BuildId id;
  for (const auto& segment : object.segments) {
    if (segment.p_type == PT_NOTE) id.find_in(content_of(object, segment));
  }
  return id;
}

std::string_view spell_build(const LoadedObject& object, format::BuildId::Digits& digits) {
  const std::string_view id = build_id_of(object).spell(digits);
  const auto table = std::ranges::find(object.segments, uint32_t{PT_GNU_EH_FRAME}, &Elf64_Phdr::p_type);
  if (!id.empty() || table == object.segments.end()) return id;
  return format::spell_function_table(content_of(object, *table), digits);
}

// Never 0.
uint64_t identity_of(const LoadedObject& object) {
  return format::hash(std::string_view(object.name),
                      format::hash(build_id_of(object).bytes(), object.begin)) |
         1;
}

std::span<const std::byte> definition_of(const LoadedObject& object) {
  platform::find_path(object, path);
  const format::Module fields{object.begin, object.end, object.bias};
  std::memcpy(payload.data(), &fields, sizeof fields);
  char* end = std::ranges::copy(std::string_view(path), payload.data() + sizeof fields).out;
  *end++ = '\0';
  format::BuildId::Digits digits;
  end = std::ranges::copy(spell_build(object, digits), end).out;
  return std::as_bytes(std::span(payload.data(), end));
}

// Its own entry, or else a vacant one. Null if there is none.
template <size_t Size>
DefinedCode* entry_for(CodeTable<Size>& table, const LoadedObject& object, uint64_t identity) {
  DefinedCode* vacant = nullptr;
  for (DefinedCode& entry : used(table)) {
    if (entry.identity == identity) return &entry;
    if (entry.begin < object.end && object.begin < entry.end) entry.identity = entry.end = 0;
    if (entry.identity == 0) vacant = &entry;
  }
  if (vacant == nullptr && table.count < Size) vacant = &table.entries[table.count++];
  if (vacant == nullptr) return nullptr;
  vacant->epoch = kUnsettled;
  vacant->recording = 0;
  vacant->begin = object.begin;
  vacant->end = object.end;
  vacant->identity = identity;
  return vacant;
}

[[gnu::noinline]] void define_unless_known(uint64_t address, uint32_t epoch) {
  // A sample is taken in a quiet section, and may have interrupted the loader.
  const std::optional<LoadedObject> object = platform::is_in_quiet_section()
                                                 ? platform::find_running_object(address)
                                                 : platform::find_loaded_object(address);
  if (!object) return;
  const uint64_t identity = identity_of(*object);
  for (const DefinedCode& entry : used(unloadable)) {
    if (entry.epoch.load(std::memory_order_acquire) == epoch && entry.identity == identity) return;
  }

  const LockedProcess process;
  Recording* recording = process->recording();
  if (recording == nullptr) return;
  DefinedCode* entry =
      platform::is_permanent(*object) ? entry_for(permanent_code, *object, identity) : nullptr;
  if (entry == nullptr) entry = entry_for(unloadable, *object, identity);
  bool is_kept = true;  // or it is defined again in the next epoch
  if (entry == nullptr || entry->recording != process->recording_number()) {
    const std::span<const std::byte> definition = definition_of(*object);
    is_kept = recording->would_keep(format::Tag::kModule, definition);
    recording->define(recording->clock().now(), format::Tag::kModule, 0, definition);
  }
  if (entry == nullptr) return;
  entry->recording = is_kept ? process->recording_number() : 0;
  entry->epoch.store(read_epoch(), std::memory_order_release);
}

}  // namespace

constinit CodeTable<64> permanent_code;

constinit std::atomic<bool> events_hold_addresses{false};

void expect_addresses_in_events(uintptr_t caller) {
  events_hold_addresses.store(true, std::memory_order_relaxed);
  // Any other object might be unloaded while it is read.
  for (const uintptr_t address : {uintptr_t{getauxval(AT_ENTRY)}, caller}) {
    const std::optional<LoadedObject> object = platform::find_loaded_object(address);
    if (!object) continue;
    const LockedProcess process;
    process->define(format::Tag::kModule, 0, definition_of(*object));
  }
}

void define_code_at_nonzero(uint64_t address) {
  const uint32_t epoch = read_epoch();
  if (epoch == kUnsettled) [[unlikely]] {
    define_unless_known(address, kClosed);  // which no entry matches
    return;
  }
  if (is_defined_for_good(address, epoch)) return;
  if (epoch != kClosed && read_gate() != kWaiting) define_unless_known(address, epoch);
}

}  // namespace extrae::runtime
