// The files of the folder `page`, as embed_page.cmake joins them.
#pragma once

#include <string_view>

namespace extrae::writers::html {

// NOLINTBEGIN(readability-identifier-naming)
// With gaps for the digests and the data, such as %DATA%.
extern const std::string_view kPageTemplate;
// The bytes of their SHA-256, by which the page's policy allows them and nothing else.
extern const std::string_view kScriptDigest;
extern const std::string_view kStyleDigest;
// NOLINTEND(readability-identifier-naming)

}  // namespace extrae::writers::html
