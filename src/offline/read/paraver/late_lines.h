// The lines that a .prv gives after one of a later time. Only these are sorted, so a file that is in order,
// or nearly, needs no temporary space.
#pragma once

#include <array>
#include <cstring>
#include <string>

#include "offline/io/spill_sorter.h"

namespace extrae::readers::paraver {

// Pieces have one size, so a long line takes several. The last ends in a 0.
struct LatePiece {
  uint64_t time;
  uint64_t sequence;
  std::array<char, 48> text{};

  bool operator<(const LatePiece& other) const {
    return std::tie(time, sequence) < std::tie(other.time, other.sequence);
  }
};

using LateLines = io::SpillSorter<LatePiece>;

inline void add_late_line(uint64_t time, std::string_view line, LateLines& lines) {
  for (size_t start = 0; start <= line.size(); start += sizeof LatePiece::text) {
    LatePiece piece{time, lines.size()};
    line.copy(piece.text.data(), piece.text.size(), start);
    lines.add(piece);
  }
}

// Those of the same time wait, since the file had them after every punctual line of that time.
inline bool take_late_line(uint64_t before, LateLines::Reader& pieces, std::string& line) {
  if (pieces.peek() == nullptr || pieces.peek()->time >= before) return false;
  line.clear();
  for (bool goes_on = true; goes_on; pieces.pop()) {
    const auto& text = pieces.peek()->text;
    line.append(text.data(), strnlen(text.data(), text.size()));
    goes_on = text.back() != '\0';
  }
  return true;
}

}  // namespace extrae::readers::paraver
