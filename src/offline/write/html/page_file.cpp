#include "offline/write/html/page_file.h"

#include <libdeflate.h>

#include <array>
#include <cstdint>
#include <memory>
#include <utility>

#include "offline/io/output_file.h"

namespace extrae::writers::html {
namespace {

void write_base64(std::string_view bytes, io::OutputFile& file) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    uint32_t bits = 0;
    for (size_t index = 0; index < group.size(); ++index)
      bits |= uint32_t{static_cast<uint8_t>(group[index])} << (16 - 8 * index);
    char* next = file.reserve(4);
    for (size_t index = 0; index < 4; ++index)
      *next++ = index <= group.size() ? kDigits[bits >> (18 - 6 * index) & 63] : '=';
    file.advance_to(next);
  }
}

}  // namespace

PageFile::PageFile(std::string_view data) {
  constexpr int kLevel = 5;
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (compressor == nullptr) throw std::bad_alloc();
  deflated_.resize(libdeflate_zlib_compress_bound(compressor.get(), data.size()));
  deflated_.resize(libdeflate_zlib_compress(compressor.get(), data.data(), data.size(), deflated_.data(),
                                            deflated_.size()));
}

size_t PageFile::size() const { return kPageTemplate.size() + deflated_.size() / 3 * 4; }

void PageFile::write(const std::filesystem::path& path) const {
  const auto gaps = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"%SCRIPT_DIGEST%", kScriptDigest}, {"%STYLE_DIGEST%", kStyleDigest}, {"%DATA%", deflated_}});
  io::OutputFile file(path);
  std::string_view rest = kPageTemplate;
  for (const auto& [gap, bytes] : gaps) {
    const size_t start = rest.find(gap);
    file.write(rest.substr(0, start));
    write_base64(bytes, file);
    rest.remove_prefix(start + gap.size());
  }
  file.write(rest);
  io::PendingPath::commit({file.finish()});
}

}  // namespace extrae::writers::html
