#include "offline/write/otf2/share.h"

#include "offline/io/findings.h"

namespace extrae::writers::otf2 {

namespace fs = std::filesystem;

Share::Share(const model::Topology& topology, io::Team& team) : team_(team) {
  const size_t count = topology.threads.size();
  is_own_.resize(2 * count);
  for (size_t location = 0; location < is_own_.size(); ++location)
    is_own_[location] = topology.threads[location % count].task % team.size() == team.rank();
}

std::vector<uint64_t> Share::complete(std::vector<uint64_t> by_location) const {
  struct Entry {
    uint64_t location;
    uint64_t value;
  };
  std::vector<Entry> own;
  for (uint32_t location = 0; location < by_location.size(); ++location) {
    if (has(location) && by_location[location] != 0) own.push_back({location, by_location[location]});
  }
  for (const Entry& entry : team_.gather(own)) by_location.at(entry.location) = entry.value;
  return by_location;
}

void Share::hand_over(const fs::path& locations, const fs::path& shown_path) const {
  const fs::path joint = team_.exchange(fs::absolute(locations).string()).front();
  if (!team_.leads()) {
    if (!fs::exists(joint))
      throw io::Error("cannot write " + shown_path.string() + ": the ranks do not share its directory");
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(locations), {}))
      fs::rename(file, joint / file.filename());
  }
  team_.meet();
}

}  // namespace extrae::writers::otf2
