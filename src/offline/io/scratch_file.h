// A temporary file that is only added to, and is not created until then.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "offline/io/file.h"

namespace extrae::io {

class ScratchFile {
 public:
  // Returns the offset of `bytes`.
  uint64_t append(std::span<const std::byte> bytes) {
    if (file_ == nullptr) file_ = std::make_unique<File>(File::temporary());
    file_->write(size_, bytes);
    size_ += bytes.size();
    return size_ - bytes.size();
  }

  // Only what was appended.
  void read(uint64_t offset, std::span<std::byte> buffer) const { file_->read(offset, buffer); }

 private:
  std::unique_ptr<File> file_;
  uint64_t size_ = 0;
};

}  // namespace extrae::io
