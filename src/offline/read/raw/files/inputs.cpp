#include "offline/read/raw/files/inputs.h"

#include <sys/stat.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_set>

#include "offline/read/raw/files/file_list.h"
#include "offline/read/raw/files/held_directories.h"
#include "offline/read/raw/files/salvage.h"
#include "offline/read/raw/run_file/run_file.h"

namespace extrae::raw {
namespace {

namespace fs = std::filesystem;

struct Unreadable {
  fs::path path;
  std::string problem;
  size_t readable_before;  // how many readable files precede it
};

struct Headers {
  Run files;
  std::vector<Unreadable> unreadable;
};

void add_raw_files_in(const fs::path& directory, Paths& paths, Paths* sets) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    const std::string name = entry.path().filename();
    // macOS archives leave "._name" beside each file.
    if (name.ends_with(format::kDataExtension) && !name.starts_with("._")) paths.push_back(entry.path());
    const bool is_set = name.starts_with("set-") || name == format::kHiddenRawDirectory;
    if (sets != nullptr && is_set && entry.is_directory()) sets->push_back(entry.path());
  }
  if (error) throw io::Error("cannot read " + directory.string() + ": " + error.message());
}

// Another job may remove its files between the listing of a directory and their reading.
enum class IfMissing : uint8_t { kReport, kSkip };

RawFile read_header_of_file_that_stays(const fs::path& path) {
  RawFile file = read_raw_header(path);
  if (!file.is_bounded) return file;
  hold_directory(fs::absolute(path).parent_path());
  return read_raw_header(path);  // it may have been deleted just before
}

Headers read_headers(const Paths& paths, IfMissing if_missing) {
  Headers headers;
  for (const fs::path& path : paths) {
    try {
      headers.files.push_back(read_header_of_file_that_stays(path));
    } catch (const io::Error& error) {
      if (std::error_code ignored;
          if_missing == IfMissing::kSkip && !fs::exists(fs::symlink_status(path, ignored)))
        continue;
      headers.unreadable.push_back({path, error.what(), headers.files.size()});
    }
  }
  return headers;
}

// An unreadable file does not say which run it belongs to. Its age does, or else its place in the list.
void salvage_or_report(const Headers& headers, Run& run, io::Findings& findings) {
  if (headers.unreadable.empty()) return;
  std::unordered_set<uint64_t> ids;
  for (const RawFile& file : run) ids.insert(file.file_id);
  const size_t first_of_run =
      std::ranges::find_if(headers.files, [&](const RawFile& file) { return ids.contains(file.file_id); }) -
      headers.files.begin();
  std::vector<std::string> earlier;
  for (const auto& [path, problem, readable_before] : headers.unreadable) {
    struct stat status{};
    constexpr uint64_t kSecond = 1'000'000'000;
    const bool is_earlier =
        !run.empty() && (stat(path.c_str(), &status) == 0 ? static_cast<uint64_t>(status.st_mtime) + 1 <
                                                                run.front().start.wall_ns / kSecond
                                                          : readable_before <= first_of_run);
    if (is_earlier) {
      earlier.push_back(problem);
    } else if (std::optional<RawFile> salvaged = salvage_raw_file(path)) {
      findings.damage(path.string() + " has a damaged header; its records are used, with an unknown host");
      run.push_back(std::move(*salvaged));
    } else {
      const fs::path live = fs::path(path).replace_extension(format::kLiveExtension);
      findings.damage(problem + (fs::exists(live) ? "; " + live.string() + " is of no use without it" : "") +
                      (run.empty() ? "" : "; the trace is of the latest run that can be read"));
    }
  }
  if (!earlier.empty()) {
    findings.warn("passed over " + io::counted(earlier.size(), "file") +
                  " from before this run's first: " + earlier.back());
  }
}

Run latest_run(const Paths& paths, const std::string& input, io::Findings& findings) {
  const Headers headers =
      read_headers(paths, fs::is_directory(input) ? IfMissing::kSkip : IfMissing::kReport);
  std::vector<Run> runs = split_into_runs(headers.files);
  if (runs.size() > 1)
    findings.note(input + " holds " + io::counted(runs.size(), "run") +
                  "; this is the latest (extrae runs lists them, and --run picks another)");
  Run latest = runs.empty() ? Run() : std::move(runs.back());
  salvage_or_report(headers, latest, findings);
  return latest;
}

// By application.
std::vector<Paths> paths_in(const std::string& input, io::Findings& findings) {
  if (fs::is_directory(input)) return {raw_files_in(input)};
  if (input.ends_with(format::kDataExtension)) return {{input}};
  return read_list(input, findings);
}

// Empty unless the input is a directory with run files.
std::string hint_at_run_files(const fs::path& input) {
  std::set<fs::path> paths;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(input, ignored)) {
    if (entry.path().extension() == kRunFileExtension && entry.is_regular_file(ignored))
      paths.insert(entry.path());
  }
  if (paths.empty()) return "";
  return (paths.size() == 1 ? "; name its run file, " : "; name one of its run files, such as ") +
         paths.begin()->lexically_normal().string();
}

void add_input(const std::string& input, std::vector<Run>& applications, io::Findings& findings) {
  const std::vector<Paths> paths = paths_in(input, findings);
  for (const Paths& of_application : paths) {
    if (&of_application != paths.data()) applications.emplace_back();
    std::ranges::move(latest_run(of_application, input, findings), std::back_inserter(applications.back()));
  }
}

}  // namespace

Paths raw_files_in(const fs::path& directory) {
  Paths paths;
  Paths sets;
  add_raw_files_in(directory, paths, &sets);
  for (const fs::path& set : sets) add_raw_files_in(set, paths, nullptr);
  std::ranges::sort(paths);
  return paths;
}

void refuse_input_without_files(const std::string& input) {
  throw io::Error("found no usable raw file in " + input + hint_at_run_files(input));
}

Run read_whole_directory(const fs::path& directory, io::Findings& findings) {
  const Headers headers = read_headers(raw_files_in(directory), IfMissing::kSkip);
  Run files = headers.files;
  sort_by_start(files);
  salvage_or_report(headers, files, findings);
  sort_by_start(files);
  return files;
}

std::vector<Run> list_runs(const std::string& input, io::Findings& findings) {
  Paths paths;
  for (const Paths& of_application : paths_in(input, findings))
    paths.insert(paths.end(), of_application.begin(), of_application.end());
  Headers headers = read_headers(paths, IfMissing::kSkip);
  for (const Unreadable& file : headers.unreadable) findings.warn(file.problem + ", so it is in no run");
  return split_into_runs(std::move(headers.files));
}

Run run_with(const fs::path& data_file) {
  const RawFile own = read_raw_header(data_file);
  io::Findings of_any_job;
  for (Run& run : list_runs(fs::absolute(data_file).parent_path(), of_any_job)) {
    if (std::ranges::count(run, own.file_id, &RawFile::file_id) > 0) return std::move(run);
  }
  throw io::Error("cannot find " + own.path + " in its directory");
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
    if (inputs.size() == 1) refuse_input_without_files(inputs.front());
    throw io::Error("found no usable raw file in the inputs");
  }
  return applications;
}

}  // namespace extrae::raw
