// Puts the data into the page. It is deflated and in base64, so no text of the user's is ever markup.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace extrae::writers::html {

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
