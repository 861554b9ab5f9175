// The lines of a text file as people save it: with or without a byte order mark, and with any line ending.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/file.h"

namespace extrae::io {

class LineReader {
 public:
  // A longer line than `max_line_size` is an Error, as is UTF-16.
  LineReader(std::filesystem::path path, size_t max_line_size);

  // False at the end. `line` has no ending, and is valid until the next call.
  bool next(std::string_view& line);

  // "path:line", for messages.
  std::string place() const { return path_.string() + ":" + std::to_string(line_number_); }

 private:
  bool read_more();

  std::filesystem::path path_;
  File file_;
  size_t max_line_size_;
  std::string buffer_;
  size_t position_ = 0;
  uint64_t file_offset_ = 0;
  uint64_t line_number_ = 0;
  bool follows_carriage_return_ = false;
};

}  // namespace extrae::io
