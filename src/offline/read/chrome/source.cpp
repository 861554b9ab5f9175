#include "offline/read/chrome/source.h"

#include <fmt/format.h>

#include "offline/io/findings.h"
#include "offline/read/chrome/size_limits.h"

namespace extrae::readers::chrome {

Source::Source(const std::filesystem::path& path, io::Progress& progress)
    : path_(path.string()), input_(path), progress_(progress) {
  progress_.begin("reading " + path.filename().string(), file_size());
  read_block();
  if (block_.starts_with("\xEF\xBB\xBF")) next_ += 3;
}

void Source::read_block() {
  if (offset_of_end_ - released_ > kMostEventBytes) {
    throw io::Error(fmt::format("{}: an event or a text is longer than the limit of {} MiB", place(released_),
                                kMostEventBytes >> 20));
  }
  const uint64_t file_offset = input_.file_offset();
  block_.clear();
  input_.append_to(block_, size_t{64} * 1024);
  progress_.advance(input_.file_offset() - file_offset);
  offset_of_end_ += block_.size();
  next_ = block_.c_str();
  end_ = next_ + block_.size();
}

std::string Source::place(uint64_t offset) const {
  return fmt::format("{}: offset {}{}", path_, offset, input_.is_packed() ? " of the unpacked data" : "");
}

}  // namespace extrae::readers::chrome
