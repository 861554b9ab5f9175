#include "offline/write/otf2/destination.h"

#include <fmt/format.h>

#include <span>
#include <string>

#include "offline/io/file.h"
#include "offline/io/findings.h"
#include "offline/io/pending_path.h"

namespace extrae::writers::otf2 {
namespace {

namespace fs = std::filesystem;

// A link is always the user's own work, so links are not followed.
fs::file_type type_of(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
}

// A path that cannot be looked at cannot be replaced either, and writing it will say why.
bool is_taken(const fs::path& path) {
  const fs::file_type type = type_of(path);
  return type != fs::file_type::not_found && type != fs::file_type::none;
}

// Each file starts with the tag of a chunk and a byte for its endianness.
bool is_otf2_file(const fs::path& path, std::string_view signature) {
  if (type_of(path) != fs::file_type::regular) return false;
  std::string start(2 + signature.size(), '\0');
  io::File::open(path).read_some(0, std::as_writable_bytes(std::span(start)));
  return start[0] == '\3' && start.ends_with(signature);
}

bool is_location_file(const fs::directory_entry& entry) {
  const std::string number = entry.path().stem();
  const fs::path extension = entry.path().extension();
  return !entry.is_symlink() && entry.is_regular_file() &&
         number.find_first_not_of("0123456789") == std::string::npos &&
         (extension == ".evt" || extension == ".def" || extension == ".snap");
}

[[noreturn]] void refuse(const ArchivePaths& paths, const fs::path& obstacle) {
  throw io::Error(fmt::format(
      "cannot write {}: it would replace {}, which is not part of an OTF2 archive; move that, or choose "
      "another name, such as {}-otf2/traces.otf2",
      paths.anchor.string(), obstacle.string(), paths.locations.string()));
}

}  // namespace

ArchivePaths paths_of(const fs::path& anchor) {
  return {.anchor = anchor,
          .definitions = fs::path(anchor).replace_extension(".def"),
          .locations = fs::path(anchor).replace_extension()};
}

void check_replaceable(const fs::path& anchor) {
  const ArchivePaths paths = paths_of(anchor);
  const fs::path earlier = is_taken(anchor) ? anchor : io::earlier_run_of(anchor);
  const bool has_anchor = is_taken(earlier);
  if (has_anchor && !is_otf2_file(earlier, "OTF2")) refuse(paths, earlier);
  if (is_taken(paths.definitions) && !(has_anchor && is_otf2_file(paths.definitions, ""))) {
    refuse(paths, paths.definitions);
  }
  if (!is_taken(paths.locations)) return;
  if (!has_anchor || type_of(paths.locations) != fs::file_type::directory) refuse(paths, paths.locations);
  for (const fs::directory_entry& entry : fs::directory_iterator(paths.locations)) {
    if (!is_location_file(entry)) refuse(paths, entry.path());
  }
}

}  // namespace extrae::writers::otf2
