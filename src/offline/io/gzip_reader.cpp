#include "offline/io/gzip_reader.h"

#include <zlib.h>

#include <array>
#include <new>

namespace extrae::io {

bool GzipReader::recognises(const File& file) {
  std::array<std::byte, 2> start{};
  file.read_some(0, start);
  return start == std::array{std::byte{0x1F}, std::byte{0x8B}};
}

GzipReader::GzipReader(const File& file)
    : file_(file), stream_(std::make_unique<z_stream>()), packed_(size_t{64} * 1024) {
  constexpr int kGzipFraming = 16;
  if (inflateInit2(stream_.get(), MAX_WBITS + kGzipFraming) != Z_OK) throw std::bad_alloc();
}

GzipReader::~GzipReader() { inflateEnd(stream_.get()); }

bool GzipReader::read_packed() {
  stream_->next_in = reinterpret_cast<Bytef*>(packed_.data());
  stream_->avail_in = static_cast<uInt>(file_.read_some(file_offset_, packed_));
  file_offset_ += stream_->avail_in;
  return stream_->avail_in > 0;
}

size_t GzipReader::read_some(std::span<std::byte> buffer) {
  z_stream& stream = *stream_;
  stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
  stream.avail_out = static_cast<uInt>(buffer.size());
  while (stream.avail_out > 0 && damage_.empty()) {
    if (stream.avail_in == 0 && !read_packed() && !is_in_member_) break;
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
