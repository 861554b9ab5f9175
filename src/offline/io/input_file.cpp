#include "offline/io/input_file.h"

#include <zlib.h>

#include <array>
#include <new>

namespace extrae::io {

InputFile::InputFile(File file) : file_(std::move(file)) {
  constexpr int kGzipFraming = 16;
  std::array<std::byte, 2> start{};
  file_.read_some(0, start);
  if (start != std::array{std::byte{0x1F}, std::byte{0x8B}}) return;
  packed_.resize(size_t{64} * 1024);
  stream_ = std::make_unique<z_stream>();
  if (inflateInit2(stream_.get(), MAX_WBITS + kGzipFraming) != Z_OK) throw std::bad_alloc();
}

InputFile::~InputFile() { inflateEnd(stream_.get()); }

void InputFile::rewind() {
  file_offset_ = 0;
  is_in_member_ = true;
  damage_.clear();
  if (inflateReset(stream_.get()) == Z_OK) stream_->avail_in = 0;
}

bool InputFile::append_to(std::string& text, size_t size) {
  const size_t kept = text.size();
  text.resize(kept + size);
  const std::span<std::byte> room = std::as_writable_bytes(std::span(text).subspan(kept));
  text.resize(kept + (is_packed() ? unpack(room) : read_file(room)));
  return text.size() > kept;
}

size_t InputFile::read_file(std::span<std::byte> buffer) {
  const size_t count = file_.read_some(file_offset_, buffer);
  file_offset_ += count;
  return count;
}

size_t InputFile::unpack(std::span<std::byte> buffer) {
  z_stream& stream = *stream_;
  stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
  stream.avail_out = static_cast<uInt>(buffer.size());
  while (stream.avail_out > 0 && damage_.empty()) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(packed_.data());
      stream.avail_in = static_cast<uInt>(read_file(packed_));
    }
    if (stream.avail_in == 0 && !is_in_member_) break;
    if (!is_in_member_ && *stream.next_in == 0) {  // padding, which gzip also passes over
      ++stream.next_in;
      --stream.avail_in;
      continue;
    }
    const int result = inflate(&stream, Z_NO_FLUSH);
    is_in_member_ = result != Z_STREAM_END;
    if (result == Z_STREAM_END) {
      inflateReset(&stream);
    } else if (result == Z_BUF_ERROR) {
      damage_ = "the compressed data is cut short";
    } else if (result != Z_OK) {
      damage_ = std::string("the compressed data is corrupt (") +
                (stream.msg != nullptr ? stream.msg : zError(result)) +
                "), so earlier lines may be wrong too";
    }
  }
  return buffer.size() - stream.avail_out;
}

}  // namespace extrae::io
