#include "offline/io/output_file.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>

namespace extrae::io {
namespace {

// A gzip file may have any number of members, so each buffer can be one.
std::vector<std::byte> gzip_member(std::span<const std::byte> bytes) {
  constexpr int kLevel = 2;
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (compressor == nullptr) throw std::bad_alloc();
  std::vector<std::byte> member(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()));
  member.resize(
      libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(), member.data(), member.size()));
  return member;
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path destination)
    : path_(std::move(destination)),
      file_(File::create(path_.hidden())),
      is_compressed_(path_.destination().extension() == ".gz"),
      buffer_(kBufferSize) {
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
  std::promise<uint64_t> end;
  auto begin = std::exchange(end_of_last_, end.get_future().share());
  // With the default policy it is done on this thread if no other can be started. A later write could then
  // wait for it for ever, so in that case it is done at once.
  writes_.push_back(std::async([this, buffer = std::move(buffer_), size = used_, begin,
                                end = std::move(end)]() mutable {
    std::promise<uint64_t> own_end = std::move(end);  // broken by a failure here, which frees the next write
    std::span<const std::byte> bytes = std::as_bytes(std::span(buffer).first(size));
    const std::vector<std::byte> member = is_compressed_ ? gzip_member(bytes) : std::vector<std::byte>();
    if (is_compressed_) bytes = member;
    const uint64_t offset = begin.valid() ? begin.get() : 0;
    file_.write(offset, bytes);
    own_end.set_value(offset + bytes.size());  // no earlier, or the next write would spin on the file's lock
    return std::move(buffer);
  }));
  if (writes_.back().wait_for(std::chrono::seconds(0)) == std::future_status::deferred) writes_.back().wait();

  static const size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  if (writes_.size() > (is_compressed_ ? cores : 2)) {
    buffer_ = writes_.front().get();
    writes_.pop_front();
  } else {
    buffer_ = Buffer(kBufferSize);
  }
  used_ = 0;
}

const PendingPath* OutputFile::finish() {
  flush();
  for (; !writes_.empty(); writes_.pop_front()) writes_.front().get();
  file_.close();
  return &path_;
}

}  // namespace extrae::io
