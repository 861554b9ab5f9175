// Encodes a protobuf message of less than 128 bytes into memory that is known to have room. Its length then
// takes one byte, so nothing is checked or moved, as it is by protozero's own writers.
#pragma once

#include <bit>
#include <cstdint>
#include <protozero/types.hpp>
#include <protozero/varint.hpp>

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

  // fill(ShortMessage&) adds the fields of the inner message.
  template <typename Fill>
  void add_message(uint32_t field, Fill fill) {
    put_key(field, protozero::pbf_wire_type::length_delimited);
    ShortMessage inner(end_ + 1);
    fill(inner);
    *end_ = static_cast<char>(inner.end_ - end_ - 1);
    end_ = inner.end_;
  }

 private:
  void put_key(uint32_t field, protozero::pbf_wire_type type) {
    end_ += protozero::add_varint_to_buffer(end_, field << 3 | static_cast<uint32_t>(type));
  }

  char* end_;
};

}  // namespace extrae::writers::perfetto
