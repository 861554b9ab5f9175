#include "offline/read/raw/definitions/binary.h"

#include <cxxabi.h>

#include <algorithm>
#include <filesystem>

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

Binary::Binary(const std::string& path, const std::string& build_id, const std::string& copy) {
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

Location Binary::locate(uint64_t address, AddressKind kind) {
  const Symbol* symbol = find_symbol(symbols_, address);
  const bool is_entry = kind != AddressKind::kReturn && symbol != nullptr && symbol->address == address;
  if (kind != AddressKind::kInstruction && !is_entry) symbol = find_symbol(symbols_, --address);
  const SourcePlace place = debug_info_ != nullptr ? debug_info_->find(address, is_entry) : SourcePlace();

  Location location;
  if (place.function != nullptr || symbol != nullptr) {
    location.function = demangled(place.function != nullptr ? place.function : symbol->name);
  } else if (!files_.empty() &&
             std::ranges::all_of(files_, [](const auto& file) { return file->section(".symtab").empty(); })) {
    problem_ = "is stripped";
  }
  if (place.file != nullptr && place.line > 0) {
    location.file =
        (fs::path(place.directory != nullptr ? place.directory : "") / place.file).lexically_normal();
    location.line = place.line;
  }
  return location;
}

}  // namespace extrae::symbols
