#include "shared/symbols/debug_info.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <initializer_list>
#include <ranges>
#include <string_view>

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
constexpr unsigned kType = 0x49;
constexpr unsigned kCallFile = 0x58;
constexpr unsigned kCallLine = 0x59;
constexpr unsigned kObjectPointer = 0x64;
constexpr unsigned kLinkageName = 0x6e;

constexpr int kDeepestScope = 200;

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
  int (*lineaddr)(void* row, uint64_t* address);
  int (*lineendsequence)(void* row, bool* is_end);
  int (*getsrclines)(Entry* unit, void** rows, size_t* count);
  void* (*onesrcline)(void* rows, size_t index);
  int (*getsrcfiles)(Entry* unit, void** files, size_t* count);
  const char* (*filesrc)(void* files, size_t index, void*, void*);
  int (*formudata)(Attribute* attribute, uint64_t* number);
  Entry* (*formref_die)(Attribute* attribute, Entry* result);
  uint64_t (*dieoffset)(Entry* entry);
  ptrdiff_t (*ranges)(Entry* entry, ptrdiff_t offset, uint64_t* base, uint64_t* begin, uint64_t* end);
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
         bind(dw.linesrc, "dwarf_linesrc") && bind(dw.lineno, "dwarf_lineno") &&
         bind(dw.lineaddr, "dwarf_lineaddr") && bind(dw.lineendsequence, "dwarf_lineendsequence") &&
         bind(dw.getsrclines, "dwarf_getsrclines") && bind(dw.onesrcline, "dwarf_onesrcline") &&
         bind(dw.getsrcfiles, "dwarf_getsrcfiles") && bind(dw.filesrc, "dwarf_filesrc") &&
         bind(dw.formudata, "dwarf_formudata") && bind(dw.formref_die, "dwarf_formref_die") &&
         bind(dw.dieoffset, "dwarf_dieoffset") && bind(dw.ranges, "dwarf_ranges");
}

const char* text_of(Entry& entry, std::initializer_list<unsigned> names) {
  Attribute attribute{};
  for (const unsigned name : names) {
    if (dw.attr_integrate(&entry, name, &attribute) != nullptr) return dw.formstring(&attribute);
  }
  return nullptr;
}

// 0 if it has none.
uint64_t number_of(Entry& entry, unsigned name) {
  Attribute attribute{};
  uint64_t number = 0;
  if (dw.attr_integrate(&entry, name, &attribute) != nullptr) dw.formudata(&attribute, &number);
  return number;
}

// Replaces the entry by the one that it refers to.
bool follow(Entry& entry, unsigned name) {
  Attribute attribute{};
  return dw.attr_integrate(&entry, name, &attribute) != nullptr &&
         dw.formref_die(&attribute, &entry) != nullptr;
}

// gcc gives a lambda's function no line, but its class has one.
int closure_line_of(Entry entry) {
  constexpr int kMostQualifiers = 6;
  int line = 0;
  if (dw.decl_line(&entry, &line) == 0 || !follow(entry, kObjectPointer)) return line;
  for (int step = 0; step < kMostQualifiers && line == 0 && follow(entry, kType); ++step)
    dw.decl_line(&entry, &line);
  return line;
}

bool is_fortran(Entry& unit) { return std::ranges::count(kFortranLanguages, dw.srclang(&unit)) > 0; }

void read_row(void* row, SourcePlace& place) {
  if (row == nullptr) return;
  place.file = dw.linesrc(row, nullptr, nullptr);
  dw.lineno(row, &place.line);
}

// Of several rows for one address, libdw gives the last. At a function's entry the first is its heading.
void* first_row_at(Entry& unit, uint64_t address) {
  void* rows = nullptr;
  size_t count = 0;
  if (dw.getsrclines(&unit, &rows, &count) != 0) return nullptr;
  const auto is_earlier = [&](size_t index) {
    void* row = dw.onesrcline(rows, index);
    uint64_t own = 0;
    bool is_end = false;
    dw.lineaddr(row, &own);
    dw.lineendsequence(row, &is_end);
    return own < address || (own == address && is_end);
  };
  const auto indexes = std::views::iota(size_t{0}, count);
  void* row = dw.onesrcline(
      rows, static_cast<size_t>(std::ranges::partition_point(indexes, is_earlier) - indexes.begin()));
  uint64_t own = 0;
  return row != nullptr && dw.lineaddr(row, &own) == 0 && own == address ? row
                                                                         : dw.getsrc_die(&unit, address);
}

// NOLINTNEXTLINE(misc-no-recursion): entries are a tree, and the depth is bounded
void visit_ranges(Entry& parent, void (*visit)(const CodeRange&, void*), void* context, int depth) {
  Entry entry{};
  if (depth == kDeepestScope || dw.child(&parent, &entry) != 0) return;
  for (bool has_entry = true; has_entry; has_entry = dw.siblingof(&entry, &entry) == 0) {
    const int tag = dw.tag(&entry);
    if (tag == kInlinedCallTag) continue;
    CodeRange range{0, 0, dw.dieoffset(&entry)};
    uint64_t base = 0;
    for (ptrdiff_t next = 0;
         tag == kFunctionTag && (next = dw.ranges(&entry, next, &base, &range.begin, &range.end)) > 0;) {
      // The linker leaves the functions that it drops at 0.
      if (range.begin != 0) visit(range, context);
    }
    visit_ranges(entry, visit, context, depth + 1);
  }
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

SourcePlace DebugInfo::find_entry(uint64_t address) const {
  SourcePlace place;
  Entry unit{};
  if (session_ == nullptr || !find_unit(session_, address, unit)) return place;
  place.directory = text_of(unit, {kCompilationDirectory});
  read_row(first_row_at(unit, address), place);
  visit_scopes(unit, address, [&](Entry& scope) {
    if (dw.tag(&scope) != kFunctionTag) return;
    if (is_fortran(unit)) place.function = text_of(scope, {kName});
    const char* file = dw.decl_file(&scope);
    if (file != nullptr && dw.decl_line(&scope, &place.line) == 0) place.file = file;
  });
  return place;
}

uint64_t DebugInfo::unit_at(uint64_t address) const {
  Entry unit{};
  return session_ != nullptr && find_unit(session_, address, unit) ? dw.dieoffset(&unit) : 0;
}

void DebugInfo::for_each_range(uint64_t unit, void (*visit)(const CodeRange&, void*), void* context) const {
  if (Entry entry{}; dw.offdie(session_, unit, &entry) != nullptr) visit_ranges(entry, visit, context, 0);
}

size_t DebugInfo::find_frames(uint64_t unit, uint64_t function, uint64_t address,
                              std::span<SourcePlace> frames) const {
  Entry root{};
  if (dw.offdie(session_, unit, &root) == nullptr) return 0;
  const SourcePlace blank{.directory = text_of(root, {kCompilationDirectory})};
  size_t count = 0;
  frames[count++] = blank;
  if (Entry outermost{}; function != 0 && dw.offdie(session_, function, &outermost) != nullptr) {
    if (is_fortran(root)) frames[0].function = text_of(outermost, {kName});
    void* files = nullptr;
    dw.getsrcfiles(&root, &files, nullptr);
    visit_scopes(outermost, address, [&](Entry& scope) {
      if (dw.tag(&scope) != kInlinedCallTag || count == frames.size()) return;
      SourcePlace& caller = frames[count - 1];
      caller.file = dw.filesrc(files, number_of(scope, kCallFile), nullptr, nullptr);
      caller.line = static_cast<int>(number_of(scope, kCallLine));
      SourcePlace& inlined = frames[count++] = blank;
      inlined.function = is_fortran(root) ? text_of(scope, {kName}) : text_of(scope, {kLinkageName, kName});
      if (inlined.function != nullptr && std::string_view(inlined.function).starts_with("operator()"))
        inlined.closure_line = closure_line_of(scope);
    });
  }
  read_row(dw.getsrc_die(&root, address), frames[count - 1]);
  return count;
}

}  // namespace extrae::symbols
