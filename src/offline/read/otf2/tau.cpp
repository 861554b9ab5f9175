#include "offline/read/otf2/tau.h"

#include <charconv>

namespace extrae::readers::otf2::tau {
namespace {

// TAU gives MPI's paradigm to every timer with those letters in its name. Only its group tells a call.
void correct_paradigms(Definitions& definitions) {
  for (const auto& [id, group] : definitions.groups) {
    if (group.type != OTF2_GROUP_TYPE_REGIONS || definitions.text(group.name) == "MPI") continue;
    for (const uint64_t member : group.members) {
      Definitions::Region* region = entry_of(definitions.regions, static_cast<uint32_t>(member));
      if (region != nullptr && region->paradigm == OTF2_PARADIGM_MPI) region->paradigm = OTF2_PARADIGM_USER;
    }
  }
}

OTF2_RegionRole role_of(std::string_view name) {
  if (name == "pthread_create") return OTF2_REGION_ROLE_THREAD_CREATE;
  if (name == "pthread_join") return OTF2_REGION_ROLE_THREAD_WAIT;
  return name == "pthread_barrier_wait" ? OTF2_REGION_ROLE_BARRIER : OTF2_REGION_ROLE_FUNCTION;
}

// From a name such as "void solve(int) [{solve.c} {12,1}-{40,1}]". The file is empty if there is none.
std::pair<std::string, uint32_t> source_of(std::string_view name) {
  constexpr std::string_view kBeforeFile = "[{";
  constexpr std::string_view kBeforeLine = "} {";
  const size_t place = name.rfind(kBeforeFile);
  if (place == std::string_view::npos) return {};
  name.remove_prefix(place + kBeforeFile.size());
  const size_t length = name.find(kBeforeLine);
  if (length == std::string_view::npos) return {};
  uint32_t line = 0;
  std::from_chars(name.data() + length + kBeforeLine.size(), name.data() + name.size(), line);
  return {std::string(name.substr(0, length)), line};
}

}  // namespace

void complete_regions(Definitions& definitions) {
  correct_paradigms(definitions);
  uint32_t free_string = OTF2_UNDEFINED_STRING - 1;
  for (auto& [id, region] : definitions.regions) {
    const std::string& name = definitions.text(region.name);
    if (region.role == OTF2_REGION_ROLE_FUNCTION) region.role = role_of(name);
    auto [file, line] = source_of(name);
    if (file.empty()) continue;
    while (definitions.strings.contains(free_string)) --free_string;
    definitions.strings[free_string] = std::move(file);
    region.file = free_string;
    region.line = line;
  }
}

// The sizes of a gather and a scatter hold only on the root, which is not recorded. That of an all-to-all
// counts one direction or both, by TAU's version, which is not recorded either.
model::Pattern pattern_sized_by(std::string_view metric) {
  using model::Pattern;
  if (metric == "Message size for broadcast") return Pattern::kBroadcast;
  if (metric == "Message size for reduce") return Pattern::kReduce;
  if (metric == "Message size for all-reduce") return Pattern::kAllReduce;
  if (metric == "Message size for scan") return Pattern::kScan;
  return metric == "Message size for all-gather" ? Pattern::kAllGather : Pattern::kNone;
}

}  // namespace extrae::readers::otf2::tau
