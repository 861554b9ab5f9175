#include "offline/read/raw/files/file_list.h"

#include "offline/io/line_reader.h"
#include "offline/io/text.h"
#include "shared/format/file_header.h"

namespace extrae::raw {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxLineSize = size_t{16} * 1024;

// Both the path and the name may hold spaces, and the name is optional.
fs::path path_in(std::string_view line) {
  constexpr std::string_view kMark = ".mpit named";
  const size_t end = line.ends_with(kMark) ? line.size() - kMark.size() : line.find(kMark);
  if (end != std::string_view::npos) return line.substr(0, end + format::kDataExtension.size());
  return line.ends_with(format::kDataExtension) ? line : "";
}

// Lists hold absolute paths. Beside the list comes first, so that a moved or copied directory is whole.
fs::path locate(const fs::path& listed, const fs::path& list) {
  const fs::path beside = list.parent_path() / listed.parent_path().filename() / listed.filename();
  std::error_code ignored;
  return fs::exists(beside, ignored) ? beside : list.parent_path() / listed;
}

}  // namespace

std::vector<Paths> read_list(const fs::path& list, io::Findings& findings) {
  std::vector<Paths> applications(1);
  io::LineReader lines(list, kMaxLineSize);
  for (std::string_view line; lines.next(line);) {
    line = io::trimmed(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (line == kApplicationSeparator) {
      applications.emplace_back();
    } else if (const fs::path path = path_in(line); !path.empty()) {
      applications.back().push_back(locate(path, list));
    } else if (applications.front().empty() && list.extension() != format::kListExtension) {
      // Scripts give lists any name, so only the content tells that this is something else.
      throw io::Error("cannot read " + list.string() +
                      ": an input is a directory, a .mpits list, a .mpit file, an .extrae run file, a "
                      ".prv[.gz] or .json[.gz] trace or a "
                      "Nextflow trace file");
    } else {
      findings.damage(lines.place() + ": the line names no .mpit file");
    }
  }
  return applications;
}

void strike_from_list(const fs::path& list, const std::set<std::string>& names) {
  // In place and under the lock that processes take to add themselves.
  const io::File file = io::File::open_locked(list);
  std::string kept;
  io::LineReader lines(list, kMaxLineSize);
  for (std::string_view line; lines.next(line);) {
    if (!names.contains(path_in(io::trimmed(line)).filename())) kept.append(line).append("\n");
  }
  file.write(0, std::as_bytes(std::span(kept)));
  fs::resize_file(list, kept.size());
  if (kept.find(format::kDataExtension) == std::string::npos) fs::remove(list);
}

}  // namespace extrae::raw
