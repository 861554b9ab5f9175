// Numbers and bytes sorted into columns, so that like values are compressed together.
//
// The writer and the reader have the same calls: each takes a value and returns it, and the reader ignores
// what it is given. So one function template describes a layout for both, and they cannot disagree.
#pragma once

#include <algorithm>
#include <cstdint>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offline/io/findings.h"

namespace extrae::raw::run_file {

// The content of a part is not what a writer makes, although its checksum is right.
class Malformed : public io::Error {
 public:
  Malformed() : io::Error("a part of the run file is malformed") {}
};

inline void require(bool condition) {
  if (!condition) throw Malformed();
}

class ColumnWriter {
 public:
  explicit ColumnWriter(size_t count) : columns_(count) {}

  unsigned byte(size_t column, unsigned value) {
    columns_[column].push_back(static_cast<char>(value));
    return value;
  }
  uint64_t number(size_t column, uint64_t value) {
    protozero::add_varint_to_buffer(&columns_[column], value);
    return value;
  }
  void bytes(size_t column, std::span<std::byte> values) {
    columns_[column].append(reinterpret_cast<const char*>(values.data()), values.size());
  }
  void text(size_t column, std::string& value) {
    number(column, value.size());
    columns_[column] += value;
  }

  // The sizes of the columns, and then the columns.
  std::vector<std::string> finish() && {
    std::string sizes;
    for (const std::string& column : columns_) protozero::add_varint_to_buffer(&sizes, column.size());
    columns_.insert(columns_.begin(), std::move(sizes));
    return std::move(columns_);
  }

 private:
  std::vector<std::string> columns_;
};

// Throws Malformed at the end of a column.
class ColumnReader {
 public:
  ColumnReader(size_t count, std::string_view content) : columns_(count) {
    std::vector<uint64_t> sizes(count);
    for (uint64_t& size : sizes) size = take_number(content);
    for (size_t index = 0; index < count; ++index) columns_[index] = take(content, sizes[index]);
  }

  unsigned byte(size_t column, unsigned /*value*/) {
    return static_cast<uint8_t>(take(columns_[column], 1).front());
  }
  uint64_t number(size_t column, uint64_t /*value*/) { return take_number(columns_[column]); }
  void bytes(size_t column, std::span<std::byte> values) {
    std::ranges::copy(take(columns_[column], values.size()), reinterpret_cast<char*>(values.data()));
  }
  void text(size_t column, std::string& value) { value = take(columns_[column], number(column, 0)); }

 private:
  static std::string_view take(std::string_view& from, uint64_t size) {
    require(size <= from.size());
    const std::string_view taken(from.data(), size);
    from.remove_prefix(size);
    return taken;
  }

  static uint64_t take_number(std::string_view& from) {
    const char* position = from.data();
    try {
      const uint64_t value = protozero::decode_varint(&position, position + from.size());
      from.remove_prefix(position - from.data());
      return value;
    } catch (const protozero::exception&) {
      throw Malformed();
    }
  }

  std::vector<std::string_view> columns_;
};

// A value that is likely to be near `predicted`, on either side.
template <typename Value>
Value code_difference(auto& coder, size_t column, Value value, uint64_t predicted) {
  const uint64_t folded =
      protozero::encode_zigzag64(static_cast<int64_t>(static_cast<uint64_t>(value) - predicted));
  return static_cast<Value>(predicted + protozero::decode_zigzag64(coder.number(column, folded)));
}

}  // namespace extrae::raw::run_file
