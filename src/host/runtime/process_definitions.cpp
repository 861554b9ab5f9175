// The definitions that last as long as the process, on their way into each of its recordings.
#include "host/runtime/categories.h"
#include "host/runtime/process.h"
#include "host/runtime/region_filter.h"
#include "shared/format/decoded.h"
#include "shared/format/payloads.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/fixed_text.h"

namespace extrae::runtime {
namespace {

using format::Tag;

void write_unless_excluded(Recording& recording, uint64_t ticks, Tag tag, uint32_t operand,
                           std::span<const std::byte> payload) {
  if (tag != Tag::kRegion || filter_region(payload)) recording.define(ticks, tag, operand, payload);
}

}  // namespace

uint32_t Process::define_category(std::string_view name) {
  return runtime::define_category(name, settings_.text(config::Setting::kCategories));
}

void Process::enable_category(std::string_view name, bool is_enabled) {
  if (switch_category(define_category(name), is_enabled)) follow_categories();
}

void Process::follow_categories() const {
  definitions_.replay([](Tag tag, uint32_t /*operand*/, std::span<const std::byte> payload) {
    if (tag != Tag::kRegion) return;
    const auto region = format::fields_of<format::Region>({.rest = payload});
    // The group is the last of its texts.
    const std::string_view group =
        platform::after_last({reinterpret_cast<const char*>(payload.data()), payload.size()}, '\0');
    if (region.type == 0 && !group.empty())
      set_region_off(region.region, is_category_off(find_category(group)));
  });
  publish_category_gates();
}

void Process::write_definitions_so_far() {
  read_region_filter(settings_);
  definitions_.replay([this](Tag tag, uint32_t operand, std::span<const std::byte> payload) {
    write_unless_excluded(*recording_, start_.ticks, tag, operand, payload);
  });
}

bool Process::has_room_for_handle(size_t payload_size) {
  return recording() == nullptr || recording_->has_room_for_handle(payload_size);
}

bool Process::is_to_be_remembered(Tag tag, std::span<const std::byte> payload) {
  return recording_ == nullptr || recording_->would_keep(tag, payload);
}

// These two open the files first, or the new definition would be written twice.
void Process::define(Tag tag, uint32_t operand, std::span<const std::byte> payload) {
  recording();
  if (definitions_.has(tag, operand, payload)) return;
  write_definition(is_to_be_remembered(tag, payload) ? definitions_.add(tag, operand, payload)
                                                     : DefinitionLog::Outcome::kNotRemembered,
                   tag, operand, payload);
}

void Process::rename(Tag tag, std::span<const std::byte> payload) {
  recording();
  if (definitions_.is_last_name(tag, payload)) return;
  const bool is_remembered = is_to_be_remembered(tag, payload);
  if (!is_remembered) definitions_.forget_last_name(tag, payload);
  write_definition(is_remembered ? definitions_.rename(tag, payload) : DefinitionLog::Outcome::kNotRemembered,
                   tag, 0, payload);
}

void Process::write_definition(DefinitionLog::Outcome outcome, Tag tag, uint32_t operand,
                               std::span<const std::byte> payload) {
  if (recording_ != nullptr) write_unless_excluded(*recording_, clock_.now(), tag, operand, payload);
  if (outcome == DefinitionLog::Outcome::kNoMemory && settings_.asks_for_tracing())
    platform::warn({"there is no memory to remember a label, so later sessions and forked children lack it"});
}

}  // namespace extrae::runtime
