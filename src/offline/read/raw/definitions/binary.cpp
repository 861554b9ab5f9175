#include "offline/read/raw/definitions/binary.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "shared/symbols/system_code.h"

namespace extrae::symbols {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDebugRoot = "/usr/lib/debug";

std::string demangled(const char* symbol) {
  std::string name(symbol, std::strcspn(symbol, "@"));  // a version may follow
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain != nullptr ? plain.get() : name;
}

bool has_function_table(const std::string& path, std::string_view expected) {
  format::BuildId::Digits digits;
  return format::spell_function_table(ElfFile(path.c_str()).section(".eh_frame_hdr"), digits) == expected;
}

Location location_of(const SourcePlace& place, const char* name) {
  Location location;
  if (name != nullptr) location.function = demangled(name);
  if (place.file == nullptr || place.line <= 0) return location;
  const fs::path file = fs::path(place.directory != nullptr ? place.directory : "") / place.file;
  location.file = file.lexically_normal();
  location.line = place.line;
  if (place.closure_line > 0)
    location.function += fmt::format(" ({}:{})", file.filename().string(), place.closure_line);
  return location;
}

// Where debuggers look.
std::vector<std::string> debug_file_candidates(const std::string& path, const ElfFile& file,
                                               const std::string& build_id) {
  std::vector<std::string> paths;
  const std::string root(kDebugRoot);
  if (build_id.size() > 2)
    paths.push_back(root + "/.build-id/" + build_id.substr(0, 2) + "/" + build_id.substr(2) + ".debug");
  const std::span<const std::byte> link = file.section(".gnu_debuglink");
  if (link.empty()) return paths;
  const auto* text = reinterpret_cast<const char*>(link.data());
  const std::string name(text, strnlen(text, link.size()));
  std::error_code ignored;
  const fs::path folder = fs::canonical(path, ignored).parent_path();
  paths.insert(paths.end(), {folder / name, folder / ".debug" / name, root + (folder / name).string()});
  return paths;
}

}  // namespace

Binary::Binary(const std::string& path, const std::string& build_id, const std::string& copy)
    : is_system_library_(is_system_library(path)) {
  const bool may_be_copy = !build_id.empty() || fs::path(copy).filename() == fs::path(path).filename();
  const bool goes_by_table = build_id.starts_with(format::kNoBuildIdMark);
  const std::string id = goes_by_table ? "" : build_id;
  for (const std::string& candidate : {may_be_copy ? copy : "", path}) {
    if (goes_by_table && !has_function_table(candidate, build_id)) continue;
    const ElfFile* file = open(candidate, id);
    if (file == nullptr || debug_info_ != nullptr) continue;
    for (const std::string& debug_file : debug_file_candidates(candidate, *file, id)) {
      if (debug_info_ == nullptr) open(debug_file, id);
    }
  }
  std::ranges::sort(symbols_, std::less{});
  std::error_code ignored;
  if (!files_.empty() || !path.starts_with('/')) return;  // the kernel's vDSO has a name and no file
  if (!fs::exists(path, ignored)) {
    problem_ = "is missing";
  } else {
    problem_ = ElfFile(path.c_str()).is_valid() ? "has changed since the run" : "cannot be read";
  }
}

// Null unless the file has that build id.
const ElfFile* Binary::open(const std::string& path, const std::string& build_id) {
  auto file = std::make_unique<ElfFile>(path.c_str());
  format::BuildId::Digits digits;
  if (!file->is_valid() || file->build_id().spell(digits) != build_id) return nullptr;
  file->for_each_function([this](const Symbol& symbol) { symbols_.push_back(symbol); });
  if (debug_info_ == nullptr && file->has_lines()) {
    debug_info_ = std::make_unique<DebugInfo>(path.c_str());
    lacks_libdw_ = !DebugInfo::is_available();
  }
  return files_.emplace_back(std::move(file)).get();
}

// Outermost first, and never empty.
std::vector<SourcePlace> Binary::places_at(uint64_t address) {
  constexpr size_t kMostInlined = 100;
  const uint64_t unit = debug_info_ != nullptr ? debug_info_->unit_at(address) : 0;
  if (unit == 0) return {SourcePlace()};
  const auto [entry, is_new] = ranges_.try_emplace(unit);
  std::vector<CodeRange>& ranges = entry->second;
  if (is_new) {
    const auto add = [](const CodeRange& range, void* all) {
      static_cast<std::vector<CodeRange>*>(all)->push_back(range);
    };
    debug_info_->for_each_range(unit, add, &ranges);
    std::ranges::stable_sort(ranges, {}, &CodeRange::begin);
  }
  const auto after = std::ranges::upper_bound(ranges, address, {}, &CodeRange::begin);
  const uint64_t function = after != ranges.begin() && address < (after - 1)->end ? (after - 1)->function : 0;
  std::vector<SourcePlace> places(kMostInlined);
  places.resize(std::max<size_t>(debug_info_->find_frames(unit, function, address, places), 1));
  return places;
}

std::vector<Location> Binary::locate(uint64_t address, AddressKind kind) {
  const Symbol* symbol = find_symbol(symbols_, address);
  const bool is_entry =
      kind == AddressKind::kEntryOrReturn && symbol != nullptr && symbol->address == address;
  if (kind != AddressKind::kInstruction && !is_entry) symbol = find_symbol(symbols_, --address);
  const std::vector<SourcePlace> places =
      is_entry && debug_info_ != nullptr ? std::vector{debug_info_->find_entry(address)} : places_at(address);

  std::vector<Location> frames;
  for (size_t index = places.size(); index-- > 0;) {
    const SourcePlace& place = places[index];
    const char* name = place.function == nullptr && symbol != nullptr ? symbol->name : place.function;
    Location& frame = frames.emplace_back(location_of(place, name));
    // A module knows only symbols, and has stopped at a function that is not the system's by its name.
    frame.is_system = is_system_library_ || (name != nullptr && is_system_function(name)) ||
                      (index > 0 && is_system_header(frame.file));
    frame.is_entry = is_entry;
  }
  if (frames.front().function.empty() && !files_.empty() &&
      std::ranges::all_of(files_, [](const auto& file) { return file->section(".symtab").empty(); })) {
    problem_ = "is stripped";
  }
  return frames;
}

uint64_t Binary::function_start(uint64_t address) const {
  return files_.empty() ? 0 : files_.front()->function_start(address);
}

std::string Binary::variable_at(uint64_t address) {
  if (variables_.empty()) {
    for (const auto& file : files_)
      file->for_each_variable([this](const Symbol& symbol) { variables_.push_back(symbol); });
    std::ranges::sort(variables_, std::less{});
  }
  const Symbol* symbol = find_symbol(variables_, address);
  if (symbol == nullptr) return "";
  return demangled(symbol->name) +
         (address > symbol->address ? fmt::format("+{}", address - symbol->address) : "");
}

}  // namespace extrae::symbols
