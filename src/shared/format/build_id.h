// The GNU build id, which tells one build of a program or library from another.
#pragma once

#include <elf.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <span>
#include <string_view>

#include "shared/format/checksum.h"

namespace extrae::format {

class BuildId {
 public:
  // Takes it from the content of a note segment or section, if it is there. The notes may be malformed.
  void find_in(std::span<const std::byte> notes) {
    const auto aligned = [](size_t size) { return (size + 3) / 4 * 4; };
    while (notes.size() >= sizeof(Elf64_Nhdr)) {
      Elf64_Nhdr note;
      std::memcpy(&note, notes.data(), sizeof note);
      const size_t start = sizeof note + aligned(note.n_namesz);
      if (start + note.n_descsz > notes.size()) return;
      if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 &&
          std::memcmp(notes.data() + sizeof note, "GNU", 4) == 0) {
        bytes_ = notes.subspan(start, std::min<size_t>(note.n_descsz, kMostBytes));
      }
      notes = notes.subspan(std::min(notes.size(), start + aligned(note.n_descsz)));
    }
  }

  static constexpr size_t kMostBytes = 32;
  using Digits = std::array<char, 2 * kMostBytes>;

  // They point into the notes. Empty if there is no id.
  std::span<const std::byte> bytes() const { return bytes_; }

  std::string_view spell(Digits& digits) const {
    constexpr std::string_view kHex = "0123456789abcdef";
    size_t size = 0;
    for (const std::byte byte : bytes_) {
      digits[size++] = kHex[std::to_integer<size_t>(byte) / 16];
      digits[size++] = kHex[std::to_integer<size_t>(byte) % 16];
    }
    return {digits.data(), size};
  }

 private:
  std::span<const std::byte> bytes_;
};

// What stands for the id of a file that has none: a mark, and a hash of its .eh_frame_hdr, which lists where
// its functions start.
inline constexpr char kNoBuildIdMark = '~';
inline std::string_view spell_function_table(std::span<const std::byte> table, BuildId::Digits& digits) {
  if (table.empty()) return {};
  digits[0] = kNoBuildIdMark;
  return {digits.data(),
          std::to_chars(digits.data() + 1, digits.data() + digits.size(), hash(table, 0), 16).ptr};
}

}  // namespace extrae::format
