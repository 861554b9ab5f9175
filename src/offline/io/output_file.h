// A buffered output that appears whole or not at all. It is compressed if its name ends in ".gz". Full
// buffers are compressed and written by other threads, so a write error is thrown by a later call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <future>
#include <string_view>
#include <vector>

#include "offline/io/file.h"
#include "offline/io/pending_path.h"

namespace extrae::io {

class OutputFile {
 public:
  static constexpr size_t kBufferSize = size_t{1024} * 1024;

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
  using Buffer = std::vector<char>;

  void flush();

  PendingPath path_;
  File file_;
  bool is_compressed_;
  Buffer buffer_;
  size_t used_ = 0;
  std::shared_future<uint64_t> end_of_last_;  // known once the last buffer is written
  std::deque<std::future<Buffer>> writes_;    // last, so that they end before the file does
};

}  // namespace extrae::io
