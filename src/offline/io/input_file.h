// A file that is read from its start to its end, and unpacked if it is gzip of one or more members. Damage
// ends the data early, so what precedes it can be used.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "offline/io/file.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace extrae::io {

class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path) : InputFile(File::open(path)) {}
  explicit InputFile(File file);
  ~InputFile();

  // Appends `size` bytes to `text`, unless the data ends first. False if none were left.
  bool append_to(std::string& text, size_t size);
  // Starts again on the same file, even if another has taken its name since.
  void rewind();

  const File& file() const { return file_; }
  uint64_t file_offset() const { return file_offset_; }
  bool is_packed() const { return stream_ != nullptr; }
  // Why the data ended early, or empty.
  const std::string& damage() const { return damage_; }

 private:
  size_t read_file(std::span<std::byte> buffer);
  size_t unpack(std::span<std::byte> buffer);

  File file_;
  std::unique_ptr<z_stream_s> stream_;
  std::vector<std::byte> packed_;
  uint64_t file_offset_ = 0;
  bool is_in_member_ = true;
  std::string damage_;
};

}  // namespace extrae::io
