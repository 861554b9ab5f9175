#include "offline/read/raw/files/cursor.h"

#include "shared/platform/text.h"

namespace extrae::raw {

using format::kWordSize;
using format::Tag;

std::string_view text_of(const Record& record, size_t fields_size, size_t index) {
  std::string_view texts(reinterpret_cast<const char*>(record.rest.data()), record.rest.size());
  texts.remove_prefix(std::min(fields_size, texts.size()));
  for (; index > 0; --index) platform::take_item(texts, '\0');
  return platform::take_item(texts, '\0');
}

// Makes the next `size` bytes of the chunk available at position_.
void Cursor::fill(size_t size) {
  const size_t kept = end_ - position_;
  if (kept >= size) return;
  if (size > kept + unread_) throw io::Error(store_.describe(chunk_) + ": a record runs past its chunk");
  if (kept > 0) std::memmove(buffer_.data(), buffer_.data() + position_, kept);
  const size_t count = std::min(unread_, std::max(size, buffer_size_) - kept);
  if (buffer_.size() < kept + count) buffer_.resize(kept + count);
  store_.read(chunk_, sizeof header_ + chunk_.length - unread_, std::span(buffer_).subspan(kept, count));
  unread_ -= count;
  position_ = 0;
  end_ = kept + count;
}

bool Cursor::start_chunk() {
  if (chunks_left_.empty()) return false;
  chunk_ = chunks_left_.front();
  chunks_left_ = chunks_left_.subspan(1);
  unread_ = sizeof header_ + chunk_.length;
  fill(sizeof header_);
  std::memcpy(static_cast<void*>(&header_), buffer_.data(), sizeof header_);
  position_ = sizeof header_;
  base_ticks_ = header_.base_ticks;
  types_ = {};
  record_ = {.tag = kChunkStart, .operand = 0, .ticks = base_ticks_, .value = 0, .rest = {}};
  return true;
}

bool Cursor::next_of_any_kind() {
  while (position_ < end_ || unread_ > 0) {
    fill(kWordSize);
    const uint64_t head = word_at(position_);
    const unsigned tag = format::tag_of(head);
    const size_t size = format::record_size(head);
    fill(size);
    const size_t body = position_ + kWordSize;
    position_ += size;
    if (tag == static_cast<unsigned>(Tag::kAdvance)) {
      base_ticks_ += format::advance_of(head);
      continue;
    }
    if (tag == 0) throw io::Error(store_.describe(chunk_) + ": a record has no kind");

    record_ = {static_cast<Tag>(tag), format::operand_of(head), base_ticks_ + format::offset_of(head), 0, {}};
    if (tag >= format::kFirstShortEventTag) {
      record_.tag = Tag::kEvent;
      record_.value = record_.operand;
      record_.operand = types_[tag - format::kFirstShortEventTag];
    } else if (tag >= format::kFirstPayloadTag) {
      record_.rest = std::span(buffer_).subspan(body, record_.operand);
    } else if (tag >= format::kFirstTwoWordTag) {
      record_.value = word_at(body);
      if (record_.tag == Tag::kEvent) types_[format::type_entry(record_.operand)] = record_.operand;
    }
    return true;
  }
  return start_chunk();
}

}  // namespace extrae::raw
