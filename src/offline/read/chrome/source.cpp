#include "offline/read/chrome/source.h"

#include <fmt/format.h>

#include "offline/io/findings.h"
#include "offline/read/chrome/size_limits.h"

namespace extrae::readers::chrome {

Source::Source(const std::filesystem::path& path, io::Progress& progress)
    : path_(path.string()), file_(io::File::open(path)), progress_(progress) {
  progress_.begin("reading " + path.filename().string(), file_.size());
  if (io::GzipReader::recognises(file_)) gzip_.emplace(file_);
  read_block();
  if (block_.starts_with("\xEF\xBB\xBF")) next_ += 3;
}

void Source::read_block() {
  if (offset_of_end_ - released_ > kMostEventBytes) {
    throw io::Error(fmt::format("{}: an event or a text is longer than the limit of {} MiB", place(released_),
                                kMostEventBytes >> 20));
  }
  block_.resize(size_t{64} * 1024);
  const std::span<std::byte> room = std::as_writable_bytes(std::span(block_));
  const uint64_t packed_offset = gzip_ ? gzip_->file_offset() : 0;
  block_.resize(gzip_ ? gzip_->read_some(room) : file_.read_some(offset_of_end_, room));
  progress_.advance(gzip_ ? gzip_->file_offset() - packed_offset : block_.size());
  offset_of_end_ += block_.size();
  next_ = block_.c_str();
  end_ = next_ + block_.size();
}

std::string Source::place(uint64_t offset) const {
  return fmt::format("{}: offset {}{}", path_, offset, gzip_ ? " of the unpacked data" : "");
}

}  // namespace extrae::readers::chrome
