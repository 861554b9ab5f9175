// Encodes protobuf messages into memory that is known to have room. Their lengths take a fixed number of
// bytes, so nothing is checked or moved, as it is by protozero's own writers.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <protozero/types.hpp>
#include <protozero/varint.hpp>
#include <string_view>

namespace extrae::writers::perfetto {

class ShortMessage {
 public:
  static constexpr size_t kMostSize = 127;

  explicit ShortMessage(char* begin) : end_(begin) {}
  const char* end() const { return end_; }

  void add_unsigned(uint32_t field, uint64_t value) {
    put_key(field, protozero::pbf_wire_type::varint);
    end_ += protozero::add_varint_to_buffer(end_, value);
  }

  void add_signed(uint32_t field, int64_t value) { add_unsigned(field, static_cast<uint64_t>(value)); }

  void add_fixed64(uint32_t field, uint64_t value) {
    put_key(field, protozero::pbf_wire_type::fixed64);
    for (int shift = 0; shift < 64; shift += 8) *end_++ = static_cast<char>(value >> shift);
  }

  void add_double(uint32_t field, double value) { add_fixed64(field, std::bit_cast<uint64_t>(value)); }

  void add_string(uint32_t field, std::string_view text) {
    put_key(field, protozero::pbf_wire_type::length_delimited);
    end_ += protozero::add_varint_to_buffer(end_, text.size());
    end_ = std::ranges::copy(text, end_).out;
  }

  // fill(ShortMessage&) adds the fields of the inner message. Each byte of its length allows seven bits.
  template <int kLengthBytes = 1, typename Fill>
  void add_message(uint32_t field, Fill fill) {
    put_key(field, protozero::pbf_wire_type::length_delimited);
    ShortMessage inner(end_ + kLengthBytes);
    fill(inner);
    auto length = inner.end_ - end_ - kLengthBytes;
    for (int index = 1; index < kLengthBytes; ++index, length >>= 7)
      *end_++ = static_cast<char>(length | 0x80);
    *end_ = static_cast<char>(length);
    end_ = inner.end_;
  }

 private:
  void put_key(uint32_t field, protozero::pbf_wire_type type) {
    end_ += protozero::add_varint_to_buffer(end_, field << 3 | static_cast<uint32_t>(type));
  }

  char* end_;
};

}  // namespace extrae::writers::perfetto
