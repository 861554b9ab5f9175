#include "fuzz/run_file_input.h"

#include <algorithm>

#include "offline/read/raw/run_file/part.h"
#include "shared/format/checksum.h"

namespace fuzz {
namespace {

namespace run_file = extrae::raw::run_file;

constexpr std::string_view kMagic(run_file::kMagic.data(), run_file::kMagic.size());

// From the last header, since a false size may make one part cover the next.
std::string with_valid_checksums(std::string file) {
  run_file::PartHeader header;
  auto* const header_bytes = reinterpret_cast<char*>(&header);
  for (size_t at = file.rfind(kMagic); at != std::string::npos;
       at = at == 0 ? std::string::npos : file.rfind(kMagic, at - 1)) {
    if (file.copy(header_bytes, sizeof header, at) < sizeof header) continue;
    header.stored_checksum =
        extrae::format::hash(std::string_view(file).substr(at + sizeof header, header.stored_size));
    header.checksum = header_checksum(header);
    file.replace(at, sizeof header, header_bytes, sizeof header);
  }
  return file;
}

}  // namespace

std::string run_file_of(std::string_view input) {
  constexpr std::string_view kSeparator = "\fPART";
  constexpr size_t kWeightOfAByte = 64;
  if (input.starts_with(kMagic)) return with_valid_checksums(std::string(input));
  std::string file;
  while (!input.empty()) {
    const std::string_view part = input.substr(0, input.find(kSeparator));
    input.remove_prefix(std::min(part.size() + kSeparator.size(), input.size()));
    if (part.size() < 2) continue;
    file += pack_part({.kind = static_cast<run_file::Kind>(part[0]), .number = static_cast<uint8_t>(part[1])},
                      run_file::Content{{std::string(part.substr(2))}, part.size() * kWeightOfAByte});
  }
  return file;
}

}  // namespace fuzz
