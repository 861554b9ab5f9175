#include <expat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "shared/config/xml_file.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/pages.h"
#include "shared/platform/process_facts.h"

// Expat salts its hashes with this. The C library's would stop us from loading with glibc before 2.36.
extern "C" [[gnu::visibility("hidden")]] void fill_randomly(char* bytes, size_t size) asm("arc4random_buf");
void fill_randomly(char* bytes, size_t size) {
  for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
    const uint64_t number = extrae::platform::random_number();
    std::memcpy(bytes + done, &number, std::min(sizeof number, size - done));
  }
}

namespace extrae::config {
namespace {

// The file, and expat's memory. Blocks are never reused: all of it goes at the end of a parse.
struct Arena {
  struct alignas(std::max_align_t) Cell {
    size_t size;  // in the cell before a block
  };
  std::array<char, kLargestXmlFile + 1> file;
  size_t used;
  std::array<Cell, 32 * kLargestXmlFile / sizeof(Cell)> cells;
};

// Expat gives its allocator no context.
constinit Arena* arena = nullptr;

void* allocate(size_t size) {
  const size_t count = size / sizeof(Arena::Cell) + 2;
  if (count > arena->cells.size() - arena->used) return nullptr;
  Arena::Cell* block = &arena->cells[arena->used];
  arena->used += count;
  block->size = size;
  return block + 1;
}

void* reallocate(void* old, size_t size) {
  void* block = allocate(size);
  if (block != nullptr && old != nullptr) {
    std::memcpy(block, old, std::min(size, (static_cast<Arena::Cell*>(old) - 1)->size));
  }
  return block;
}

constexpr XML_Memory_Handling_Suite kMemory{allocate, reallocate, [](void*) {}};

// Why not, if it cannot be read.
std::string_view load(const char* path, std::string_view& content) {
  // Opening a pipe must not hold up the host.
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0) return platform::describe_error(errno);
  struct stat status{};
  const bool is_regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  size_t size = 0;
  ssize_t count = 0;
  while (is_regular && (count = read(descriptor, arena->file.data() + size, arena->file.size() - size)) > 0) {
    size += static_cast<size_t>(count);
  }
  const int error = count < 0 ? errno : 0;
  close(descriptor);
  content = {arena->file.data(), size};
  if (!is_regular) return "it is not a regular file";
  if (error != 0) return platform::describe_error(error);
  return size > kLargestXmlFile ? "it is larger than 1 MiB" : "";
}

struct Document {
  std::string_view bytes;
  const char* encoding = "UTF-8";
  bool is_wide = false;
  uint64_t lines_skipped = 0;
};

// The bytes tell the encoding, since editors change it and leave the declaration as it was. They also leave
// blank lines before the declaration, which XML forbids.
Document find_start(std::string_view bytes) {
  const bool is_little = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0');
  const bool is_big = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
  Document document{.bytes = bytes, .is_wide = is_little || is_big};
  if (document.is_wide) document.encoding = is_big ? "UTF-16BE" : "UTF-16LE";
  for (const std::string_view mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) {
    if (bytes.starts_with(mark)) document.bytes.remove_prefix(mark.size());
  }
  const size_t width = document.is_wide ? 2 : 1;
  for (char previous = 0; document.bytes.size() >= width; document.bytes.remove_prefix(width)) {
    const char character = document.bytes[is_big ? 1 : 0];
    if (std::string_view(" \t\r\n").find(character) == std::string_view::npos) break;
    if (character == '\r' || (character == '\n' && previous != '\r')) ++document.lines_skipped;
    previous = character;
  }
  return document;
}

class Parse {
 public:
  // Without a visitor it only checks.
  Parse(const Document& document, XmlVisitor* visitor) : document_(document), visitor_(visitor) {}

  XmlProblem run() {
    arena->used = 0;
    parser_ = XML_ParserCreate_MM(document_.encoding, &kMemory, nullptr);
    if (parser_ == nullptr) return {.reason = platform::describe_error(ENOMEM)};
    XML_SetUserData(parser_, this);
    XML_SetElementHandler(parser_, on_open, on_close);
    XML_SetCharacterDataHandler(parser_, on_text);
    XML_SetStartDoctypeDeclHandler(parser_, on_doctype);
    const auto size = static_cast<int>(document_.bytes.size());
    if (XML_Parse(parser_, document_.bytes.data(), size, XML_TRUE) == XML_STATUS_OK) return {};
    if (!refusal_.reason.empty()) return refusal_;
    const XML_Error error = XML_GetErrorCode(parser_);
    const bool is_cut_short = error == XML_ERROR_NO_ELEMENTS && depth_ > 0;
    return {is_cut_short ? "it ends inside an element" : XML_ErrorString(error), line()};
  }

 private:
  uint64_t line() const { return XML_GetCurrentLineNumber(parser_) + document_.lines_skipped; }

  void refuse(std::string_view reason) {
    refusal_ = {reason, line()};
    XML_StopParser(parser_, XML_FALSE);
  }

  static void on_open(void* self, const char* name, const char** attributes) {
    Parse& parse = *static_cast<Parse*>(self);
    if (++parse.depth_ > kDeepestXmlNesting) {
      parse.refuse("elements are nested more than 16 deep");
    } else if (parse.visitor_ != nullptr) {
      parse.visitor_->open(name, attributes, parse.line());
    }
  }

  static void on_close(void* self, const char* /*name*/) {
    Parse& parse = *static_cast<Parse*>(self);
    --parse.depth_;
    if (parse.visitor_ != nullptr) parse.visitor_->close();
  }

  static void on_text(void* self, const char* text, int size) {
    XmlVisitor* visitor = static_cast<Parse*>(self)->visitor_;
    if (visitor != nullptr) visitor->add_text({text, static_cast<size_t>(size)});
  }

  static void on_doctype(void* self, const char* /*name*/, const char* system_id, const char* /*public_id*/,
                         int has_definitions) {
    if (system_id != nullptr || has_definitions != 0)
      static_cast<Parse*>(self)->refuse("a DTD is not allowed");
  }

  const Document& document_;
  XmlVisitor* visitor_;
  XML_Parser parser_ = nullptr;
  size_t depth_ = 0;
  XmlProblem refusal_;
};

XmlProblem read_in_arena(const char* path, XmlVisitor& visitor) {
  std::string_view content;
  if (const std::string_view reason = load(path, content); !reason.empty()) return {.reason = reason};
  Document document = find_start(content);
  XmlProblem problem = Parse(document, nullptr).run();
  if (!problem.reason.empty() && !document.is_wide) {
    document.encoding = "ISO-8859-1";
    const XmlProblem as_latin = Parse(document, nullptr).run();
    // The reading that got further is the right one.
    if (as_latin.reason.empty() || as_latin.line >= problem.line) problem = as_latin;
  }
  return problem.reason.empty() ? Parse(document, &visitor).run() : problem;
}

}  // namespace

XmlProblem read_xml(const char* path, XmlVisitor& visitor) {
  arena = platform::create_in_pages<Arena>();
  if (arena == nullptr) return {.reason = platform::describe_error(ENOMEM)};
  const XmlProblem problem = read_in_arena(path, visitor);
  platform::free_pages(arena, sizeof *arena);
  return problem;
}

}  // namespace extrae::config
