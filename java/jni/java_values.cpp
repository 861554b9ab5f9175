#include "java_values.h"

#include <cstdint>

namespace extrae::jni {
namespace {

bool is_high_surrogate(uint32_t unit) { return (unit & 0xFC00) == 0xD800; }
bool is_low_surrogate(uint32_t unit) { return (unit & 0xFC00) == 0xDC00; }

char* put_character(char* out, uint32_t code) {
  if (code < 0x80) {
    *out = code == 0 ? ' ' : static_cast<char>(code);  // a NUL would end the text
    return out + 1;
  }
  const int followers = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  *out++ = static_cast<char>(0xFF80U >> followers | code >> (6 * followers));
  for (int left = followers - 1; left >= 0; --left)
    *out++ = static_cast<char>(0x80 | ((code >> (6 * left)) & 0x3F));
  return out;
}

}  // namespace

const char* Utf8::convert(JNIEnv* env, jstring text) {
  if (text == nullptr) return nullptr;
  const jsize length = env->GetStringLength(text);
  Buffer<jchar, 128> buffer;
  jchar* units = buffer.resize(length);
  char* begin = bytes_.resize(size_t{3} * length + 1);
  if (units == nullptr || begin == nullptr) return nullptr;
  env->GetStringRegion(text, 0, length, units);
  char* out = begin;
  for (jsize index = 0; index < length; ++index) {
    uint32_t code = units[index];
    if (is_high_surrogate(code) && index + 1 < length && is_low_surrogate(units[index + 1])) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (units[++index] & 0x3FF));
    } else if (is_high_surrogate(code) || is_low_surrogate(code)) {
      code = 0xFFFD;
    }
    out = put_character(out, code);
  }
  *out = '\0';
  return begin;
}

}  // namespace extrae::jni
