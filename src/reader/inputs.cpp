#include "reader/inputs.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_set>

#include "io/line_reader.h"
#include "io/text.h"

namespace extrae::reader {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr size_t kMaxListLine = size_t{16} * 1024;

// A line is "PATH named NAME", where both may hold spaces and the name is optional.
std::string_view path_in(std::string_view line) {
  const size_t end = line.find(".mpit named");
  if (end != std::string_view::npos) return line.substr(0, end + format::kDataExtension.size());
  return line.ends_with(format::kDataExtension) ? line : "";
}

// Lists hold absolute paths. Beside the list comes first, so that a moved or copied directory is whole.
fs::path locate(const fs::path& listed, const fs::path& list) {
  const fs::path beside = list.parent_path() / listed.parent_path().filename() / listed.filename();
  std::error_code ignored;
  return fs::exists(beside, ignored) ? beside : list.parent_path() / listed;
}

// By application, whether or not they exist.
std::vector<Paths> read_list(const fs::path& list, io::Findings& findings) {
  std::vector<Paths> applications(1);
  io::LineReader lines(list, kMaxListLine);
  for (std::string_view line; lines.next(line);) {
    line = io::trimmed(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (line == kApplicationSeparator) {
      applications.emplace_back();
    } else if (const std::string_view path = path_in(line); !path.empty()) {
      applications.back().push_back(locate(path, list));
    } else if (applications.front().empty() && list.extension() != format::kListExtension) {
      // Scripts give lists any name, so only the content tells that this is something else.
      throw io::Error("cannot read " + list.string() +
                      ": an input is a directory, a .mpits list or a .mpit file");
    } else {
      findings.damage(lines.place() + ": the line names no .mpit file");
    }
  }
  return applications;
}

void add_raw_files_in(const fs::path& directory, bool with_sets, Paths& paths) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    const std::string name = entry.path().filename();
    // macOS archives leave "._name" beside each file.
    if (name.ends_with(format::kDataExtension) && !name.starts_with("._")) paths.push_back(entry.path());
    if (with_sets && name.starts_with("set-") && entry.is_directory())
      add_raw_files_in(entry.path(), false, paths);
  }
  if (error) throw io::Error("cannot read " + directory.string() + ": " + error.message());
}

Run read_headers(const Paths& paths, io::Findings& findings) {
  Run files;
  for (const fs::path& path : paths) {
    try {
      files.push_back(read_raw_header(path));
    } catch (const io::Error& error) {
      findings.damage(error.what());
    }
  }
  return files;
}

// By application. Only a list can have several.
std::vector<Paths> paths_in(const fs::path& input, io::Findings& findings) {
  if (!fs::is_directory(input)) return read_list(input, findings);
  Paths paths;
  add_raw_files_in(input, true, paths);
  std::ranges::sort(paths);
  return {paths};
}

Run latest_run(const Paths& paths, const std::string& input, io::Findings& findings) {
  std::vector<Run> runs = split_into_runs(read_headers(paths, findings));
  if (runs.size() > 1) {
    findings.note(input + " holds " + io::counted(runs.size(), "run") + "; this is the latest");
  }
  return runs.empty() ? Run() : std::move(runs.back());
}

void add_input(const std::string& input, std::vector<Run>& applications, io::Findings& findings) {
  const auto add = [&](Run files) { std::ranges::move(files, std::back_inserter(applications.back())); };
  if (input.ends_with(format::kDataExtension) && !fs::is_directory(input)) {
    add(read_headers({input}, findings));
    return;
  }
  const std::vector<Paths> listed = paths_in(input, findings);
  for (const Paths& paths : listed) {
    if (&paths != listed.data()) applications.emplace_back();
    add(latest_run(paths, input, findings));
  }
}

bool names_any_file(const fs::path& list) {
  io::Findings ignored;
  return std::ranges::any_of(read_list(list, ignored), [](const Paths& paths) {
    return std::ranges::any_of(paths, [](const fs::path& path) { return fs::exists(path); });
  });
}

}  // namespace

std::vector<Run> find_runs(const fs::path& input, io::Findings& findings) {
  Paths all;
  for (const Paths& paths : paths_in(input, findings)) all.insert(all.end(), paths.begin(), paths.end());
  return split_into_runs(read_headers(all, findings));
}

std::vector<Run> find_applications(const std::vector<std::string>& inputs, io::Findings& findings) {
  std::vector<Run> applications(1);
  for (const std::string& input : inputs) {
    if (input == kApplicationSeparator) {
      applications.emplace_back();
    } else {
      add_input(input, applications, findings);
    }
  }
  for (Run& files : applications) {
    // A file that is named twice, or as a copy, counts once.
    std::unordered_set<uint64_t> seen;
    std::erase_if(files, [&seen](const RawFile& file) { return !seen.insert(file.file_id).second; });
    sort_by_start(files);
  }
  std::erase_if(applications, [](const Run& files) { return files.empty(); });
  if (applications.empty()) {
    throw io::Error("found no usable raw file in " + (inputs.size() == 1 ? inputs.front() : "the inputs"));
  }
  return applications;
}

void remove_merged(const std::vector<Run>& applications, io::Findings& findings) {
  const auto has_running = [](const Run& files) { return std::ranges::any_of(files, is_still_recording); };
  if (findings.has_damage() || std::ranges::any_of(applications, has_running)) {
    findings.warn("the raw files are kept, because the trace may not have all that is in them");
    return;
  }
  std::set<fs::path> lists;
  for (const Run& files : applications) {
    for (const RawFile& file : files) {
      lists.insert(fs::absolute(file.path).parent_path().parent_path() /
                   prefix_of(file).append(format::kListExtension));
      remove_raw_file(file);
    }
  }
  for (const fs::path& list : lists) {
    if (fs::is_regular_file(list) && !names_any_file(list)) fs::remove(list);
  }
}

}  // namespace extrae::reader
