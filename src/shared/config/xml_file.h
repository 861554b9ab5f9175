// Reads an XML file as people save it, inside a host: no heap, no DTD, and no other file is opened.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace extrae::config {

inline constexpr size_t kLargestXmlFile = size_t{1024} * 1024;
inline constexpr size_t kDeepestXmlNesting = 16;

// All text is UTF-8.
class XmlVisitor {
 public:
  // `attributes` has names and values in turn, and ends with null.
  virtual void open(std::string_view name, const char* const* attributes, uint64_t line) = 0;
  virtual void add_text(std::string_view piece) = 0;
  virtual void close() = 0;

 protected:
  ~XmlVisitor() = default;
};

struct XmlProblem {
  std::string_view reason{};  // empty if there is none
  uint64_t line = 0;          // 0 if it concerns the whole file
};

// The visitor sees nothing of a file that has a problem. One call at a time.
XmlProblem read_xml(const char* path, XmlVisitor& visitor);

}  // namespace extrae::config
