// Puts the data into the page. It is deflated and in base64, so no text of the user's is ever markup.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace extrae::writers::html {

// The files of the folder `page`, as embed_page.cmake joins them.
// NOLINTBEGIN(readability-identifier-naming)
// With gaps for the digests and the data, such as %DATA%.
extern const std::string_view kPageTemplate;
// The bytes of their SHA-256, by which the page's policy allows them and nothing else.
extern const std::string_view kScriptDigest;
extern const std::string_view kStyleDigest;
// NOLINTEND(readability-identifier-naming)

class PageFile {
 public:
  explicit PageFile(std::string_view data);

  // To within a few bytes.
  size_t size() const;
  void write(const std::filesystem::path& path) const;

 private:
  std::string deflated_;
};

}  // namespace extrae::writers::html
