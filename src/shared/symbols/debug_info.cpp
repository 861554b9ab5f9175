#include "shared/symbols/debug_info.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <initializer_list>

#include "shared/platform/library_function.h"

namespace extrae::symbols {
namespace {

// Room for libdw's Dwarf_Die and Dwarf_Attribute, which only it looks into.
using Entry = std::array<void*, 4>;
using Attribute = std::array<void*, 4>;

// From the DWARF standard.
constexpr int kInlinedCallTag = 0x1d;
constexpr int kModuleTag = 0x1e;
constexpr int kFunctionTag = 0x2e;
constexpr int kNamespaceTag = 0x39;
constexpr std::array kFortranLanguages{0x07, 0x08, 0x0e, 0x22, 0x23, 0x2d};
constexpr unsigned kName = 0x03;
constexpr unsigned kCompilationDirectory = 0x1b;
constexpr unsigned kLinkageName = 0x6e;

struct Libdw {
  void* (*begin)(int file, int command);
  int (*end)(void* session);
  Entry* (*addrdie)(void* session, uint64_t address, Entry* unit);
  int (*nextcu)(void* session, uint64_t offset, uint64_t* next, size_t* header_size, void*, void*, void*);
  Entry* (*offdie)(void* session, uint64_t offset, Entry* result);
  int (*haspc)(Entry* entry, uint64_t address);
  int (*child)(Entry* entry, Entry* result);
  int (*siblingof)(Entry* entry, Entry* result);
  int (*tag)(Entry* entry);
  int (*srclang)(Entry* unit);
  Attribute* (*attr_integrate)(Entry* entry, unsigned name, Attribute* result);
  const char* (*formstring)(Attribute* attribute);
  const char* (*decl_file)(Entry* entry);
  int (*decl_line)(Entry* entry, int* line);
  void* (*getsrc_die)(Entry* unit, uint64_t address);
  const char* (*linesrc)(void* row, void*, void*);
  int (*lineno)(void* row, int* line);
};

constinit Libdw dw{};

bool load_libdw() {
  void* library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
  const auto bind = [library](auto& function, const char* name) {
    return platform::find_in(library, name, function);
  };
  return library != nullptr && bind(dw.begin, "dwarf_begin") && bind(dw.end, "dwarf_end") &&
         bind(dw.addrdie, "dwarf_addrdie") && bind(dw.nextcu, "dwarf_nextcu") &&
         bind(dw.offdie, "dwarf_offdie") && bind(dw.haspc, "dwarf_haspc") && bind(dw.child, "dwarf_child") &&
         bind(dw.siblingof, "dwarf_siblingof") && bind(dw.tag, "dwarf_tag") &&
         bind(dw.srclang, "dwarf_srclang") && bind(dw.attr_integrate, "dwarf_attr_integrate") &&
         bind(dw.formstring, "dwarf_formstring") && bind(dw.decl_file, "dwarf_decl_file") &&
         bind(dw.decl_line, "dwarf_decl_line") && bind(dw.getsrc_die, "dwarf_getsrc_die") &&
         bind(dw.linesrc, "dwarf_linesrc") && bind(dw.lineno, "dwarf_lineno");
}

const char* text_of(Entry& entry, std::initializer_list<unsigned> names) {
  Attribute attribute{};
  for (const unsigned name : names) {
    if (dw.attr_integrate(&entry, name, &attribute) != nullptr) return dw.formstring(&attribute);
  }
  return nullptr;
}

bool find_unit(void* session, uint64_t address, Entry& unit) {
  if (dw.addrdie(session, address, &unit) != nullptr) return true;
  // That used an index which clang does not write.
  size_t header_size = 0;
  for (uint64_t offset = 0, next = 0;
       dw.nextcu(session, offset, &next, &header_size, nullptr, nullptr, nullptr) == 0; offset = next) {
    if (dw.offdie(session, offset + header_size, &unit) != nullptr && dw.haspc(&unit, address) > 0)
      return true;
  }
  return false;
}

// Calls visit(entry) for the scopes that hold the address, outermost first. False if there is none.
template <typename Visitor>
// NOLINTNEXTLINE(misc-no-recursion): scopes are a tree, and the depth is bounded
bool visit_scopes(Entry& parent, uint64_t address, const Visitor& visit, int depth = 0) {
  constexpr int kDeepestScope = 200;
  Entry entry{};
  if (depth == kDeepestScope || dw.child(&parent, &entry) != 0) return false;
  for (bool has_entry = true; has_entry; has_entry = dw.siblingof(&entry, &entry) == 0) {
    const int tag = dw.tag(&entry);
    if (tag == kNamespaceTag || tag == kModuleTag) {
      if (visit_scopes(entry, address, visit, depth + 1)) return true;
    } else if (dw.haspc(&entry, address) > 0) {
      visit(entry);
      visit_scopes(entry, address, visit, depth + 1);
      return true;
    }
  }
  return false;
}

}  // namespace

bool DebugInfo::is_available() {
  // Threads that race here store the same pointers. A lock could deadlock with the loader's.
  enum class State : uint8_t { kUntried, kLoaded, kAbsent };
  constinit static std::atomic<State> state{State::kUntried};
  if (state == State::kUntried) state = load_libdw() ? State::kLoaded : State::kAbsent;
  return state == State::kLoaded;
}

DebugInfo::DebugInfo(const char* path) {
  if (!is_available()) return;
  file_ = open(path, O_RDONLY | O_CLOEXEC);
  if (file_ >= 0) session_ = dw.begin(file_, 0);
}

DebugInfo::~DebugInfo() {
  if (session_ != nullptr) dw.end(session_);
  if (file_ >= 0) close(file_);
}

SourcePlace DebugInfo::find(uint64_t address, bool is_entry) const {
  SourcePlace place;
  Entry unit{};
  if (session_ == nullptr || !find_unit(session_, address, unit)) return place;
  place.directory = text_of(unit, {kCompilationDirectory});
  if (void* row = dw.getsrc_die(&unit, address)) {
    place.file = dw.linesrc(row, nullptr, nullptr);
    dw.lineno(row, &place.line);
  }
  const bool is_fortran = std::ranges::count(kFortranLanguages, dw.srclang(&unit)) > 0;
  visit_scopes(unit, address, [&](Entry& scope) {
    const bool is_function = dw.tag(&scope) == kFunctionTag;
    const bool is_inlined = !is_entry && dw.tag(&scope) == kInlinedCallTag;
    if (is_inlined || (is_fortran && is_function))
      place.function = is_fortran ? text_of(scope, {kName}) : text_of(scope, {kLinkageName, kName});
    if (!is_entry || !is_function) return;
    const char* file = dw.decl_file(&scope);
    if (file != nullptr && dw.decl_line(&scope, &place.line) == 0) place.file = file;
  });
  return place;
}

}  // namespace extrae::symbols
