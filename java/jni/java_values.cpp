#include "java_values.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace extrae::jni {
namespace {

bool is_high_surrogate(uint32_t unit) { return (unit & 0xFC00) == 0xD800; }
bool is_low_surrogate(uint32_t unit) { return (unit & 0xFC00) == 0xDC00; }

char* put_character(char* out, uint32_t code) {
  if (code < 0x80) {
    *out = static_cast<char>(code);
    return out + 1;
  }
  const int followers = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  *out++ = static_cast<char>(0xFF80U >> followers | code >> (6 * followers));
  for (int left = followers - 1; left >= 0; --left)
    *out++ = static_cast<char>(0x80 | ((code >> (6 * left)) & 0x3F));
  return out;
}

// Copies whole blocks of ASCII from the start, and returns how many characters that was.
size_t copy_ascii(std::span<const jchar> units, char* out) {
  constexpr size_t kBlock = 8;
  using Wide [[gnu::vector_size(kBlock * sizeof(jchar))]] = jchar;
  using Narrow [[gnu::vector_size(kBlock)]] = char;
  size_t done = 0;
  for (; done + kBlock <= units.size(); done += kBlock) {
    Wide wide;
    std::memcpy(&wide, &units[done], sizeof wide);
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(wide);
    if (((halves[0] | halves[1]) & 0xFF80FF80FF80FF80) != 0) break;
    const Narrow narrow = __builtin_convertvector(wide, Narrow);
    std::memcpy(out + done, &narrow, sizeof narrow);
  }
  return done;
}

}  // namespace

size_t encode_utf8(std::span<const jchar> units, char* out) {
  size_t index = copy_ascii(units, out);
  char* end = out + index;
  for (; index < units.size(); ++index) {
    uint32_t code = units[index];
    if (is_high_surrogate(code) && index + 1 < units.size() && is_low_surrogate(units[index + 1])) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (units[++index] & 0x3FF));
    } else if (is_high_surrogate(code) || is_low_surrogate(code)) {
      code = 0xFFFD;
    }
    end = put_character(end, code);
  }
  return end - out;
}

const char* Utf8::convert(JNIEnv* env, jstring text) {
  if (text == nullptr) return nullptr;
  const jsize length = env->GetStringLength(text);
  Buffer<jchar, 128> buffer;
  jchar* units = buffer.resize(length);
  char* begin = bytes_.resize(kMostBytesOfUnit * length + 1);
  if (units == nullptr || begin == nullptr) return nullptr;
  env->GetStringRegion(text, 0, length, units);
  char* end = begin + encode_utf8({units, static_cast<size_t>(length)}, begin);
  std::replace(begin, end, '\0', ' ');
  *end = '\0';
  return begin;
}

}  // namespace extrae::jni
