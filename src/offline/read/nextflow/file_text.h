// A text file in memory, however it was saved: packed with gzip or not, as UTF-8 or UTF-16, with any line
// ending.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace extrae::readers::nextflow {

struct FileText {
  std::string text;    // with LF, and no byte order mark
  std::string damage;  // why a gzip file ended early
};

FileText read_beginning(const std::filesystem::path& path);
// Throws io::Error beyond the size limit.
FileText read_whole(const std::filesystem::path& path);

}  // namespace extrae::readers::nextflow
