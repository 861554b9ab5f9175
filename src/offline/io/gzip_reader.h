// Unpacks a gzip file of one or more members. Damage ends the data early, so what precedes it can be used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "offline/io/file.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace extrae::io {

class GzipReader {
 public:
  static bool recognises(const File& file);

  // `file` must outlive the reader.
  explicit GzipReader(const File& file);
  ~GzipReader();
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;

  // Fills `buffer` unless the data ends first, and returns the count.
  size_t read_some(std::span<std::byte> buffer);

  uint64_t file_offset() const { return file_offset_; }
  // Why the data ended early, or empty.
  const std::string& damage() const { return damage_; }

 private:
  bool read_packed();

  const File& file_;
  std::unique_ptr<z_stream_s> stream_;
  std::vector<std::byte> packed_;
  uint64_t file_offset_ = 0;
  bool is_in_member_ = true;
  std::string damage_;
};

}  // namespace extrae::io
