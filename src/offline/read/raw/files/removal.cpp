#include "offline/read/raw/files/removal.h"

#include <algorithm>
#include <map>
#include <set>

#include "offline/read/raw/files/file_list.h"

namespace extrae::raw {

namespace fs = std::filesystem;

void remove_files(const Run& files) {
  std::map<fs::path, std::set<std::string>> names_by_list;
  for (const RawFile& file : files) {
    const fs::path path = fs::absolute(file.path);
    names_by_list[path.parent_path().parent_path() / prefix_of(file).append(format::kListExtension)].insert(
        path.filename());
    remove_raw_file(file);
  }
  for (const auto& [list, names] : names_by_list) {
    if (fs::is_regular_file(list)) strike_from_list(list, names);
  }
}

void remove_merged(const std::vector<Run>& applications, io::Findings& findings) {
  const auto has_running = [](const Run& files) { return std::ranges::any_of(files, is_in_use); };
  if (findings.has_damage() || std::ranges::any_of(applications, has_running)) {
    findings.warn("the raw files are kept, because the trace may not have all that is in them");
    return;
  }
  for (const Run& files : applications) {
    for (const RawFile& file : files) {
      if (names_outputs(file)) fs::remove(lock_path_of(file));
    }
    remove_files(files);
  }
}

}  // namespace extrae::raw
