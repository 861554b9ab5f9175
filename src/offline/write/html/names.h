// Numbers the names that the page keeps, so that a label which nothing shows takes no room.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "offline/model/presentation.h"
#include "offline/write/html/bytes.h"
#include "offline/write/html/lanes.h"
#include "offline/write/html/styles.h"

namespace extrae::writers::html {

// Valid UTF-8, cut to a length that a tooltip can hold.
std::string page_text(std::string_view text, size_t most_bytes = 2000);

class Names {
 public:
  // In a summary, all names but the main ones.
  static constexpr uint64_t kOthers = 0;

  Names(const Styles& styles, const analysis::Presentation& presentation)
      : styles_(styles), presentation_(presentation) {}

  uint64_t number_of(Name name);
  void write(Bytes& bytes) const;

 private:
  struct Hash {
    size_t operator()(Name name) const noexcept {
      return static_cast<size_t>(name.value) * 1021 + name.style;
    }
  };

  const Styles& styles_;
  const analysis::Presentation& presentation_;
  std::unordered_map<Name, uint64_t, Hash> numbers_;
  Bytes definitions_;
};

}  // namespace extrae::writers::html
