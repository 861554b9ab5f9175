// Numbers the names that the page keeps, so that a label which nothing shows takes no room.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "offline/model/trace.h"
#include "offline/write/html/bytes.h"
#include "offline/write/html/types.h"

namespace extrae::writers::html {

inline constexpr size_t kMostBytesOfName = 2000;

// Valid UTF-8, cut to a length that a tooltip can hold.
std::string page_text(std::string_view text, size_t most_bytes = kMostBytesOfName);

class Names {
 public:
  // In a summary, all names but the main ones.
  static constexpr uint64_t kOthers = 0;

  Names(const model::Header& header, Types& types) : header_(header), types_(types) {}

  uint64_t number_of(model::Label name);
  // For the text of an attribute.
  uint64_t number_of(uint32_t type, const std::string& text);
  // The memory that those texts take.
  size_t text_bytes() const { return text_bytes_; }
  void write(Bytes& bytes) const;

 private:
  // The text is as page_text gives it.
  uint64_t add(uint32_t type, std::string_view text, const model::SourceLine* source);

  const model::Header& header_;
  Types& types_;
  std::unordered_map<model::Label, uint64_t, model::Label::Hash> numbers_;
  std::map<std::pair<uint32_t, std::string>, uint64_t> texts_;
  uint64_t count_ = 0;
  size_t text_bytes_ = 0;
  Bytes definitions_;
};

}  // namespace extrae::writers::html
