// The texts of attributes, as labels of their types. The survey numbers them, so every member of a team has
// the same numbers, whatever share it replays.
#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "offline/io/spill_array.h"
#include "offline/io/text.h"
#include "offline/io/text_store.h"

namespace extrae::raw {

struct AttributeTexts {
  uint32_t value_of(uint32_t type, std::string_view text) const {
    return labels->share(type, io::as_utf8(text));
  }

  std::shared_ptr<io::TextStore> labels = std::make_shared<io::TextStore>();
  // The value of each that is not for a track, stream after stream.
  io::SpillArray<uint32_t> values{size_t{1} << 20};
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> first_values{};  // by source and stream, if it has any
};

}  // namespace extrae::raw
