#include "offline/io/line_reader.h"

#include <algorithm>
#include "shared/platform/unicode.h"

namespace extrae::io {
namespace {

// The library's search for one byte is the fast one. Short steps keep it from running through a whole block
// after the kind of ending that the file does not use.
size_t size_before_ending(std::string_view text) {
  constexpr size_t kStep = 256;
  for (size_t start = 0; start < text.size(); start += kStep) {
    const std::string_view part = text.substr(start, kStep);
    const size_t feed = part.find('\n');
    const size_t ending = std::min(feed, part.substr(0, feed).find('\r'));
    if (ending != std::string_view::npos) return start + ending;
  }
  return text.size();
}

}  // namespace

void LineReader::rewind() {
  input_.rewind();
  buffer_.clear();
  position_ = 0;
  line_number_ = 0;
  follows_carriage_return_ = false;
  read_more();
  const std::optional<std::string_view> text = platform::skip_mark(buffer_);
  if (!text)
    throw Error(input_.file().name().string() + " is saved as UTF-16, or is not text; save it as UTF-8");
  position_ = buffer_.size() - text->size();
}

void warn_unless_utf8(LineReader& lines, Findings& findings) {
  lines.rewind();
  for (std::string_view line; lines.next(line);) {
    if (platform::is_utf8(line)) continue;
    findings.warn(lines.place() + ": the line is not UTF-8, so some letters show as bytes; save it as UTF-8");
    return;
  }
}

bool LineReader::read_more() {
  constexpr size_t kBlockSize = size_t{256} * 1024;
  buffer_.erase(0, position_);
  position_ = 0;
  return input_.append_to(buffer_, kBlockSize);
}

bool LineReader::next(std::string_view& line) {
  if (position_ == buffer_.size() && !read_more()) return false;
  if (follows_carriage_return_ && buffer_[position_] == '\n') ++position_;
  if (position_ == buffer_.size() && !read_more()) return false;
  ++line_number_;
  size_t size = 0;
  do {
    size += size_before_ending(std::string_view(buffer_).substr(position_ + size));
    if (size > max_line_size_) {
      throw Error(place() + ": the line is longer than the limit of " + counted(max_line_size_, "byte"));
    }
  } while (position_ + size == buffer_.size() && read_more());
  line = std::string_view(buffer_).substr(position_, size);
  position_ += size;
  line_had_ending_ = position_ < buffer_.size();
  follows_carriage_return_ = line_had_ending_ && buffer_[position_] == '\r';
  position_ = std::min(position_ + 1, buffer_.size());
  return line_had_ending_ || input_.damage().empty();
}

}  // namespace extrae::io
