#include "io/line_reader.h"

#include <algorithm>

#include "io/findings.h"

namespace extrae::io {

LineReader::LineReader(std::filesystem::path path, size_t max_line_size)
    : path_(std::move(path)), file_(File::open(path_)), max_line_size_(max_line_size) {
  read_more();
  if (buffer_.starts_with("\xEF\xBB\xBF")) position_ = 3;
  if (buffer_.starts_with("\xFF\xFE") || buffer_.starts_with("\xFE\xFF")) {
    throw Error(path_.string() + " is saved as UTF-16; save it as UTF-8");
  }
}

bool LineReader::read_more() {
  constexpr size_t kBlockSize = size_t{256} * 1024;
  buffer_.erase(0, position_);
  position_ = 0;
  const size_t kept = buffer_.size();
  buffer_.resize(kept + kBlockSize);
  const size_t count =
      file_.read_some(file_offset_, std::as_writable_bytes(std::span(buffer_).subspan(kept)));
  file_offset_ += count;
  buffer_.resize(kept + count);
  return count > 0;
}

bool LineReader::next(std::string_view& line) {
  if (position_ == buffer_.size() && !read_more()) return false;
  if (follows_carriage_return_ && buffer_[position_] == '\n') ++position_;
  if (position_ == buffer_.size() && !read_more()) return false;
  ++line_number_;
  size_t size = 0;
  do {
    const std::string_view rest = std::string_view(buffer_).substr(position_ + size);
    size += std::ranges::find_if(rest, [](char byte) { return byte == '\n' || byte == '\r'; }) - rest.begin();
    if (size > max_line_size_) {
      throw Error(place() + ": the line is longer than the limit of " + counted(max_line_size_, "byte"));
    }
  } while (position_ + size == buffer_.size() && read_more());
  line = std::string_view(buffer_).substr(position_, size);
  position_ += size;
  follows_carriage_return_ = position_ < buffer_.size() && buffer_[position_] == '\r';
  position_ = std::min(position_ + 1, buffer_.size());
  return true;
}

}  // namespace extrae::io
