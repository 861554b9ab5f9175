#include "io/output_file.h"

#include <algorithm>

namespace extrae::io {

OutputFile::OutputFile(std::filesystem::path destination)
    : path_(std::move(destination)), file_(File::create(path_.hidden())), buffer_(kBufferSize) {
  file_.call_it(path_.destination());
}

void OutputFile::write(std::string_view text) {
  while (!text.empty()) {
    const size_t count = std::min(text.size(), kBufferSize);
    advance_to(std::copy_n(text.data(), count, reserve(count)));
    text.remove_prefix(count);
  }
}

void OutputFile::flush() {
  file_.write(written_, std::as_bytes(std::span(buffer_).first(used_)));
  written_ += used_;
  used_ = 0;
}

const PendingPath* OutputFile::finish() {
  flush();
  file_.close();
  return &path_;
}

}  // namespace extrae::io
