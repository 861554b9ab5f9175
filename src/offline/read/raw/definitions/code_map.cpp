#include "offline/read/raw/definitions/code_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "offline/io/text.h"
#include "shared/format/code_addresses.h"

namespace extrae::raw {

void CodeMap::add_module(uint32_t raw_file, const Record& record) {
  const auto fields = fields_of<format::Module>(record);
  const std::string path(text_of(record, sizeof fields, 0));
  const std::string build_id(text_of(record, sizeof fields, 1));
  const auto [number, is_new] =
      file_numbers_.try_emplace({path, build_id}, static_cast<uint32_t>(files_.size()));
  const std::string name = path.substr(path.rfind('/') + 1);
  if (is_new)
    files_.push_back({path, build_id, name.starts_with("libextrae") || name.starts_with("libjavaseqtrace")});
  if (raw_file >= modules_.size()) modules_.resize(size_t{raw_file} + 1);
  std::vector<Module>& modules = modules_[raw_file];
  modules.insert(std::ranges::upper_bound(modules, record.ticks, {}, &Module::ticks),
                 {record.ticks, fields.begin, fields.end, fields.bias, number->second});
}

// The last module that was there by then. Failing that the first, since CPUs' counters may differ a little.
CodeMap::Place CodeMap::place_of(uint32_t raw_file, uint64_t address, uint64_t ticks) const {
  Place place{kNoFile, address};
  if (raw_file >= modules_.size()) return place;
  for (const Module& module : modules_[raw_file]) {
    if (module.ticks > ticks && place.file != kNoFile) break;
    if (address >= module.begin && address < module.end) place = {module.file, address - module.bias};
  }
  return place;
}

BinaryNames& CodeMap::binary_of(uint32_t number) {
  File& file = files_[number];
  if (file.binary == nullptr) file.binary = &names_->of(file.path, file.build_id);
  return *file.binary;
}

std::vector<symbols::Location> CodeMap::locate(Place place, symbols::AddressKind kind) {
  if (place.file == kNoFile) return {symbols::Location()};
  return binary_of(place.file).locate(place.address, kind);
}

std::string CodeMap::variable_at(Place place) {
  const std::string name = place.file != kNoFile ? binary_of(place.file).variable_at(place.address) : "";
  return name.empty() ? spell(place) : name;
}

std::string CodeMap::spell(Place place) const {
  if (place.file == kNoFile) return fmt::format("{:#x}", place.address);
  const std::string& path = files_[place.file].path;
  return fmt::format("{}+{:#x}", path.substr(path.rfind('/') + 1), place.address);
}

std::string CodeMap::spell_function(Place place, symbols::AddressKind kind) const {
  if (place.file == kNoFile) return "(code in no file)";
  const File& file = files_[place.file];
  if (!file.path.starts_with('/')) return file.path;  // the kernel's vDSO
  const uint64_t start =
      file.binary->function_start(place.address - (kind == symbols::AddressKind::kReturn ? 1 : 0));
  return spell({place.file, start != 0 ? start : place.address});
}

void CodeMap::report(io::Findings& findings) const {
  constexpr size_t kMostListed = 4;
  std::string problems;
  size_t count = 0;
  bool lacks_libdw = false;
  for (const File& file : files_) {
    // A jar's copies of our libraries are deleted once they are loaded.
    if (file.binary == nullptr || file.is_tracers) continue;
    lacks_libdw = lacks_libdw || file.binary->lacks_libdw();
    if (file.binary->problem().empty() || ++count > kMostListed) continue;
    problems +=
        fmt::format("{}{} {}", count > 1 ? "; " : "", io::as_one_line(file.path), file.binary->problem());
  }
  if (count > kMostListed) problems += fmt::format("; and {} more", count - kMostListed);
  if (count > 0) findings.note("some code is shown as module and offset: " + problems);
  if (lacks_libdw) {
    findings.note(
        "source lines need libdw.so.1, from the package libdw1 (Debian, Ubuntu) or elfutils-libs (Fedora)");
  }
}

}  // namespace extrae::raw
