// The lines of a text file as people save it: plain or packed with gzip, with or without a byte order mark,
// and with any line ending.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "offline/io/file.h"
#include "offline/io/findings.h"
#include "offline/io/input_file.h"

namespace extrae::io {

class LineReader {
 public:
  // A longer line than `max_line_size` is an Error, as is UTF-16.
  LineReader(const std::filesystem::path& path, size_t max_line_size)
      : LineReader(File::open(path), max_line_size) {}
  LineReader(File file, size_t max_line_size) : input_(std::move(file)), max_line_size_(max_line_size) {
    rewind();
  }

  // False at the end. `line` has no ending, and is valid until the next call.
  bool next(std::string_view& line);

  void rewind();

  // False for a last line that just stops.
  bool line_had_ending() const { return line_had_ending_; }
  // The line that its damage broke off is not given.
  const InputFile& input() const { return input_; }
  // "path:line", for messages.
  std::string place() const { return input_.file().name().string() + ":" + std::to_string(line_number_); }

 private:
  bool read_more();

  InputFile input_;
  size_t max_line_size_;
  std::string buffer_;
  size_t position_ = 0;
  uint64_t line_number_ = 0;
  bool follows_carriage_return_ = false;
  bool line_had_ending_ = true;
};

// Reads them from the start, and names the first line that is not.
void warn_unless_utf8(LineReader& lines, Findings& findings);

}  // namespace extrae::io
