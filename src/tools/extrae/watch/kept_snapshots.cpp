#include "tools/extrae/watch/kept_snapshots.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <tuple>

#include "offline/read/raw/run_file/run_file.h"
#include "shared/platform/text.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kNsPerMs = 1'000'000;
constexpr const char* kTimeForm = "snapshot-%Y%m%dT%H%M%S.";

bool is_letter_or_digit(char character) {
  const char lower = platform::in_lower_case(character);
  return (lower >= 'a' && lower <= 'z') || (character >= '0' && character <= '9');
}

bool is_slower(const SnapshotName& left, const SnapshotName& right) {
  return std::tie(left.duration_ns, left.begin_ns, left.region) >
         std::tie(right.duration_ns, right.begin_ns, right.region);
}

// A name has whole milliseconds, and a time moves a little with the clock's anchors.
bool is_beginning_of(const SnapshotName& name, const SnapshotName& call) {
  const uint64_t distance = std::max(name.begin_ns, call.begin_ns) - std::min(name.begin_ns, call.begin_ns);
  return name.is_unfinished && name.region == call.region &&
         distance < 2 * kNsPerMs + call.duration_ns / 10'000;
}

}  // namespace

// With no dot and no dash, so that a copy which the user has given a suffix is not taken for one of ours.
std::string spelt_for_file(std::string_view region) {
  constexpr size_t kLongest = 80;
  std::string spelt;
  for (const char character : region) {
    if (spelt.size() == kLongest) break;
    if (is_letter_or_digit(character)) {
      spelt += character;
    } else if (!spelt.empty() && spelt.back() != '_') {
      spelt += '_';
    }
  }
  if (spelt.ends_with('_')) spelt.pop_back();
  return spelt.empty() ? "region" : spelt;
}

std::string file_name_of(const SnapshotName& name) {
  const auto seconds = static_cast<time_t>(name.begin_ns / kNsPerMs / 1000);
  tm parts{};
  std::array<char, 64> time{};
  static_cast<void>(strftime(time.data(), time.size(), kTimeForm, gmtime_r(&seconds, &parts)));
  return fmt::format("{}{:03}Z-{}{}.{:03}ms-{}{}", time.data(), name.begin_ns / kNsPerMs % 1000,
                     name.is_unfinished ? "over-" : "", name.duration_ns / kNsPerMs,
                     name.duration_ns / 1000 % 1000, name.region, raw::kRunFileExtension);
}

// It is read loosely, and must then be spelt the same again.
std::optional<SnapshotName> parse_snapshot_name(const std::string& file_name) {
  tm parts{};
  const char* after_time = strptime(file_name.c_str(), kTimeForm, &parts);
  if (after_time == nullptr) return std::nullopt;
  std::string_view rest = after_time;
  SnapshotName name;
  name.begin_ns =
      (static_cast<uint64_t>(timegm(&parts)) * 1000 + platform::number_in(platform::take_item(rest, '-'))) *
      kNsPerMs;
  name.is_unfinished = rest.starts_with("over-");
  if (name.is_unfinished) platform::take_item(rest, '-');
  name.duration_ns = platform::number_in(platform::take_item(rest, '.')) * kNsPerMs;
  name.duration_ns += platform::number_in(platform::take_item(rest, '-')) * 1000;
  name.region = spelt_for_file(platform::take_item(rest, '.'));
  return file_name_of(name) == file_name ? std::optional(name) : std::nullopt;
}

void keep_slowest(std::vector<SnapshotName>& names, size_t count) {
  std::ranges::sort(names, is_slower);
  std::vector<SnapshotName> kept;
  size_t unfinished = 0;
  for (SnapshotName& name : names) {
    if (kept.size() < count && (!name.is_unfinished || 2 * unfinished++ < count))
      kept.push_back(std::move(name));
  }
  names = std::move(kept);
}

std::vector<SnapshotName> KeptSnapshots::list() const {
  std::vector<SnapshotName> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory_, ignored)) {
    std::optional<SnapshotName> name = parse_snapshot_name(entry.path().filename());
    if (name && fs::is_regular_file(entry.symlink_status(ignored))) names.push_back(std::move(*name));
  }
  return names;
}

bool KeptSnapshots::add(const fs::path& file, const SnapshotName& name) const {
  const std::vector<SnapshotName> present = list();
  std::vector<SnapshotName> kept = present;
  kept.push_back(name);
  keep_slowest(kept, count_);
  const auto is_kept = [&](const SnapshotName& each) { return std::ranges::count(kept, each) > 0; };
  std::error_code ignored;
  for (const SnapshotName& each : present) {
    if (!is_kept(each)) fs::remove(directory_ / file_name_of(each), ignored);
  }
  if (is_kept(name)) fs::rename(file, directory_ / file_name_of(name));
  return is_kept(name);
}

bool KeptSnapshots::lengthen_unfinished(const std::vector<SnapshotName>& calls) const {
  bool has_found = false;
  for (SnapshotName name : calls.empty() ? calls : list()) {
    const auto call =
        std::ranges::find_if(calls, [&](const SnapshotName& each) { return is_beginning_of(name, each); });
    if (call == calls.end()) continue;
    const fs::path earlier = directory_ / file_name_of(name);
    name.duration_ns = std::max(name.duration_ns, call->duration_ns);
    std::error_code ignored;
    fs::rename(earlier, directory_ / file_name_of(name), ignored);
    has_found = true;
  }
  return has_found;
}

void KeptSnapshots::remove_unfinished(const SnapshotName& call) const {
  std::error_code ignored;
  for (const SnapshotName& name : list()) {
    if (is_beginning_of(name, call)) fs::remove(directory_ / file_name_of(name), ignored);
  }
}

}  // namespace extrae::cli
