// The lines of a text file as people save it: with or without a byte order mark, and with any line ending.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "offline/io/file.h"
#include "offline/io/findings.h"
#include "offline/io/gzip_reader.h"

namespace extrae::io {

class LineReader {
 public:
  enum class Packing : uint8_t { kPlain, kPlainOrGzip };

  // A longer line than `max_line_size` is an Error, as is UTF-16.
  LineReader(std::filesystem::path path, size_t max_line_size, Packing packing = Packing::kPlain);

  // False at the end. `line` has no ending, and is valid until the next call.
  bool next(std::string_view& line);

  // Starts again on the same file, even if another has taken its name since.
  void rewind();

  // False for a last line that just stops.
  bool line_had_ending() const { return line_had_ending_; }
  // After the end: why a gzip file ended early, or empty. The line that it broke off is not given.
  std::string_view damage() const { return gzip_ ? std::string_view(gzip_->damage()) : ""; }

  uint64_t file_size() const { return file_.size(); }
  uint64_t file_offset() const { return gzip_ ? gzip_->file_offset() : file_offset_; }

  // "path:line", for messages.
  std::string place() const { return path_.string() + ":" + std::to_string(line_number_); }

 private:
  bool read_more();

  std::filesystem::path path_;
  File file_;
  bool is_gzip_;
  std::optional<GzipReader> gzip_;
  size_t max_line_size_;
  std::string buffer_;
  size_t position_ = 0;
  uint64_t file_offset_ = 0;
  uint64_t line_number_ = 0;
  bool follows_carriage_return_ = false;
  bool line_had_ending_ = true;
};

// Names the first line that is not.
void warn_unless_utf8(LineReader lines, Findings& findings);

}  // namespace extrae::io
