// A buffered output that appears whole or not at all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "io/file.h"
#include "io/pending_path.h"

namespace extrae::io {

class OutputFile {
 public:
  static constexpr size_t kBufferSize = size_t{256} * 1024;

  explicit OutputFile(std::filesystem::path destination);

  // For formatting in place: room for `size` bytes, at most kBufferSize. Pass their end to advance_to().
  char* reserve(size_t size) {
    if (used_ + size > kBufferSize) flush();
    return buffer_.data() + used_;
  }
  void advance_to(const char* end) { used_ = static_cast<size_t>(end - buffer_.data()); }

  void write(std::string_view text);

  // Closes the file, and returns what to pass to PendingPath::commit.
  const PendingPath* finish();

 private:
  void flush();

  PendingPath path_;
  File file_;
  std::vector<char> buffer_;
  size_t used_ = 0;
  uint64_t written_ = 0;
};

}  // namespace extrae::io
