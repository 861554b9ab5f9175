#include "host/runtime/region_filter.h"

#include <algorithm>
#include <cstring>

#include "shared/format/payloads.h"
#include "shared/platform/diagnostics.h"
#include "shared/rules/rule_files.h"

namespace extrae::runtime {
namespace {

// The process lock guards these.
constinit bool has_read = false;
constinit bool has_filter = false;
constinit bool checks_all = false;
constinit rules::Arena arena;
constinit rules::Rules filter;
constinit platform::Path name_text;
constinit platform::Path file_text;

// `texts` begins with the name and the file, each followed by a NUL.
bool is_never_recorded(std::string_view texts) {
  const auto take_text = [&texts](platform::Path& text) {
    text.assign({platform::take_item(texts, '\0')});
    return text.c_str();
  };
  return rules::is_never_recorded(filter, {.symbol = take_text(name_text), .file = take_text(file_text)});
}

void set_highest_excluded(uint32_t region) {
  region_decisions.highest_excluded.store(region, std::memory_order_relaxed);
  region_decisions.highest_checked.store(
      checks_all ? UINT32_MAX : std::max(region, region_decisions.highest_off.load()),
      std::memory_order_relaxed);
}

}  // namespace

constinit RegionDecisions region_decisions;

void read_region_filter(const config::Settings& settings) {
  if (has_read) return;
  for (const char* name : rules::kFilterSettings) {
    const std::string_view path = settings.text(config::setting_of(*config::find_setting(name)));
    if (path.empty()) continue;
    file_text.assign({path});
    rules::TextFile file(file_text.c_str(), arena);
    filter = {};
    rules::read_filter(file, rules::own_rank(), arena, filter);
    if (file.has_failed()) platform::warn({file.problem(), rules::kConsequenceOfMistake});
    has_filter = !file.has_failed();
    break;
  }
  has_read = true;
}

void forget_region_filter() {
  set_highest_excluded(0);
  has_filter = false;
  has_read = false;
  std::atomic_signal_fence(std::memory_order_release);
  arena.release();
}

void check_every_region(bool is_needed) {
  checks_all = is_needed;
  set_highest_excluded(region_decisions.highest_excluded);
}

bool filter_region(std::span<const std::byte> definition) {
  format::Region region{};
  std::memcpy(&region, definition.data(), sizeof region);
  const std::span<const std::byte> texts = definition.subspan(sizeof region);
  // A region with a type of its own is a module's call, which the filter is not about.
  const bool is_kept = !has_filter || region.type != 0 ||
                       !is_never_recorded({reinterpret_cast<const char*>(texts.data()), texts.size()});
  auto& kept_bits = region_decisions.is_kept;
  const uint64_t bit = uint64_t{1} << region.region % 64;
  if (is_kept) {
    kept_bits[region.region / 64] |= bit;
  } else {
    kept_bits[region.region / 64] &= ~bit;
    set_highest_excluded(std::max(region_decisions.highest_excluded.load(), region.region));
  }
  return is_kept;
}

void set_region_off(uint32_t region, bool is_off) {
  const uint64_t bit = uint64_t{1} << region % 64;
  if (!is_off) {
    region_decisions.is_off[region / 64] &= ~bit;
    return;
  }
  region_decisions.is_off[region / 64] |= bit;
  region_decisions.highest_off = std::max(region_decisions.highest_off.load(), region);
  set_highest_excluded(region_decisions.highest_excluded);
}

}  // namespace extrae::runtime
