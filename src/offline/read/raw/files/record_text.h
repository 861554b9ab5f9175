// A record as one line of text, for people.
#pragma once

#include <string>

#include "offline/read/raw/files/cursor.h"

namespace extrae::raw {

// Its kind and fields, as in: value_label value=1 type=1000 label="Load"
std::string record_text(const Record& record);

// In quotes, with control characters escaped, so that it stays on one line and cannot steer a terminal.
std::string quoted_text(std::string_view text);

}  // namespace extrae::raw
