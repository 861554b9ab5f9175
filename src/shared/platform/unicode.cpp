#include "shared/platform/unicode.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

namespace extrae::platform {
namespace {

using Input = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

std::string_view transcode(std::string_view file, char* room) {
  rapidjson::MemoryStream bytes(file.data(), file.size());
  Input input(bytes);
  rapidjson::InsituStringStream output(room);
  output.PutBegin();
  // The input reads one unit ahead, and gives zeros after the end.
  while (input.Peek() != 0 || bytes.Tell() < file.size()) {
    if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, output))
      output.Put('\xFF');
  }
  return {room, output.PutEnd(room)};
}

}  // namespace

std::optional<std::string_view> skip_mark(std::string_view start) {
  rapidjson::MemoryStream bytes(start.data(), start.size());
  const Input input(bytes);
  if (input.GetType() != rapidjson::kUTF8) return std::nullopt;
  if (input.HasBOM()) start.remove_prefix(std::string_view("\uFEFF").size());
  return start;
}

std::string_view decode_file(std::span<char> file, char* room) {
  const std::optional<std::string_view> utf8 = skip_mark({file.data(), file.size()});
  char* const result = utf8 ? file.data() : room;
  size_t size = 0;
  char previous = 0;
  for (const char letter : utf8 ? *utf8 : transcode({file.data(), file.size()}, room)) {
    if (letter != '\n' || previous != '\r') result[size++] = letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return {result, size};
}

Character take_character(std::string_view& text) {
  rapidjson::MemoryStream bytes(text.data(), text.size());
  unsigned code = 0;
  const bool is_valid = rapidjson::UTF8<>::Decode(bytes, &code);
  const std::string_view taken(text.data(), is_valid ? bytes.Tell() : 1);
  text.remove_prefix(taken.size());
  return {is_valid ? std::optional<char32_t>(code) : std::nullopt, taken};
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (static_cast<unsigned char>(text.front()) < 0x80) {
      text.remove_prefix(1);  // several times faster than decoding it
    } else if (!take_character(text).code) {
      return false;
    }
  }
  return true;
}

}  // namespace extrae::platform
