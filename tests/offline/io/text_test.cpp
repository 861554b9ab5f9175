#include "offline/io/text.h"

#include "offline/io/findings.h"
#include "offline/io/line_reader.h"
#include "support/sandbox.h"

using namespace extrae;

namespace {

test::Texts lines_of(const std::string& content, size_t limit = 1'000'000) {
  const test::Sandbox sandbox;
  sandbox.write("text", content);
  io::LineReader reader(sandbox.directory() / "text", limit);
  test::Texts lines;
  for (std::string_view line; reader.next(line);) lines.emplace_back(line);
  return lines;
}

}  // namespace

TEST_CASE("text keeps its letters and loses its line breaks") {
  CHECK(io::as_one_line("caf\xC3\xA9 \xF0\x9F\x98\x80") == "café 😀");
  CHECK(io::as_one_line("caf\xE9") == R"(caf\xe9)");
  CHECK(io::as_one_line(" a\r\nb\xE2\x80\xA8"
                        "c\t") == "a  b c");
  CHECK(io::as_utf8("a\nb") == "a\nb");
  CHECK(io::as_utf8("\xC0\xAF") == R"(\xc0\xaf)");          // too long a form
  CHECK(io::as_utf8("\xED\xA0\xBD") == R"(\xed\xa0\xbd)");  // a surrogate
}

TEST_CASE("lines read the same with any ending and a byte order mark") {
  for (const char* content : {"a\n\nb\n", "a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb\r", "\uFEFFa\n\nb\n"}) {
    CHECK(lines_of(content) == test::Texts{"a", "", "b"});
  }
  for (size_t size = 262141; size < 262146; ++size) {
    const std::string across_blocks(size, 'x');
    CHECK(lines_of(across_blocks + "\r\nb") == test::Texts{across_blocks, "b"});
  }
}

TEST_CASE("UTF-16 is refused where lines are streamed") {
  CHECK_THROWS_AS(lines_of("\xFF\xFE\x3D\xD8"), io::Error);
}

TEST_CASE("a line beyond the limit is refused") {
  CHECK(lines_of("abc\n", 3).size() == 1);
  CHECK_THROWS_AS(lines_of("abcd\n", 3), io::Error);
}
