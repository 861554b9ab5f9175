#include <expat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "shared/config/xml_file.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/process_facts.h"
#include "shared/rules/arena.h"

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

// Expat gives its allocator no context. Blocks are never reused: all of them go at the end of a reading.
constinit rules::Arena arena;

// The block's size precedes it.
void* allocate(size_t size) {
  auto* block = static_cast<size_t*>(arena.allocate(sizeof size + size));
  return block != nullptr ? &(*block = size) + 1 : nullptr;
}

void* reallocate(void* old, size_t size) {
  void* block = allocate(size);
  if (block != nullptr && old != nullptr)
    std::memcpy(block, old, std::min(size, static_cast<size_t*>(old)[-1]));
  return block;
}

constexpr XML_Memory_Handling_Suite kMemory{allocate, reallocate, [](void*) {}};

// Why not, if it cannot be read.
std::string_view load(const char* path, std::string_view& content) {
  auto* const bytes = static_cast<char*>(arena.allocate(kLargestXmlFile + 1));
  // Opening a pipe must not hold up the host.
  const int descriptor = bytes != nullptr ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;
  if (descriptor < 0) return platform::describe_error(errno);
  struct stat status{};
  const bool is_regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  size_t size = 0;
  ssize_t count = 0;
  while (is_regular && (count = read(descriptor, bytes + size, kLargestXmlFile + 1 - size)) > 0)
    size += count;
  const int error = count < 0 ? errno : 0;
  close(descriptor);
  content = {bytes, size};
  if (!is_regular) return "it is not a regular file";
  if (error != 0) return platform::describe_error(error);
  return size > kLargestXmlFile ? "it is larger than 1 MiB" : "";
}

class Parse {
 public:
  // Without a visitor it only checks.
  explicit Parse(XmlVisitor* visitor) : visitor_(visitor) {}

  XmlProblem run(std::string_view content) {
    parser_ = XML_ParserCreate_MM(nullptr, &kMemory, nullptr);
    if (parser_ == nullptr) return {.reason = platform::describe_error(ENOMEM)};
    XML_SetUserData(parser_, this);
    XML_SetElementHandler(parser_, on_open, on_close);
    XML_SetCharacterDataHandler(parser_, on_text);
    XML_SetStartDoctypeDeclHandler(parser_, on_doctype);
    if (XML_Parse(parser_, content.data(), static_cast<int>(content.size()), XML_TRUE) == XML_STATUS_OK)
      return {};
    return refusal_.reason.empty() ? XmlProblem{describe(XML_GetErrorCode(parser_)), line()} : refusal_;
  }

 private:
  uint64_t line() const { return XML_GetCurrentLineNumber(parser_); }

  std::string_view describe(XML_Error error) const {
    if (error == XML_ERROR_NO_ELEMENTS && depth_ > 0) return "it ends inside an element";
    if (error == XML_ERROR_INVALID_TOKEN)
      return "a character is misplaced, or not in the file's encoding (UTF-8 unless declared)";
    return XML_ErrorString(error);
  }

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

  XmlVisitor* visitor_;
  XML_Parser parser_ = nullptr;
  size_t depth_ = 0;
  XmlProblem refusal_;
};

}  // namespace

XmlProblem read_xml(const char* path, XmlVisitor& visitor) {
  std::string_view content;
  XmlProblem problem{.reason = load(path, content)};
  if (problem.reason.empty()) problem = Parse(nullptr).run(content);
  if (problem.reason.empty()) problem = Parse(&visitor).run(content);
  arena.release();
  return problem;
}

}  // namespace extrae::config
