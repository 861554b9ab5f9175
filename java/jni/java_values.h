// Copies of Java's strings and arrays, in the forms that the C API takes.
#pragma once

#include <jni.h>

#include <array>
#include <cstddef>
#include <cstdlib>
#include <span>

namespace extrae::jni {

inline jsize length_of(JNIEnv* env, jarray array) {
  return array != nullptr ? env->GetArrayLength(array) : 0;
}

// On the stack when small. Without exceptions, so resize() gives null if memory ran out.
template <typename T, size_t SmallSize>
class Buffer {
 public:
  Buffer() = default;
  ~Buffer() {
    if (large_ != nullptr) std::free(large_);  // the test is cheaper than the call
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  T* resize(size_t size) {
    if (size <= SmallSize) return small_.data();
    std::free(large_);
    large_ = static_cast<T*>(std::malloc(size * sizeof(T)));
    return large_;
  }

 private:
  std::array<T, SmallSize> small_;
  T* large_ = nullptr;
};

inline constexpr size_t kMostBytesOfUnit = 3;

// Returns how many bytes it wrote. Half of a surrogate pair becomes U+FFFD. JNI's own UTF-8 is a variant that
// other programs reject for anything beyond U+FFFF.
size_t encode_utf8(std::span<const jchar> units, char* out);

// A text for the C API, where a NUL would end it and so becomes a blank.
class Utf8 {
 public:
  // Null for null. Valid until the next call.
  const char* convert(JNIEnv* env, jstring text);

 private:
  Buffer<char, 128> bytes_;
};

}  // namespace extrae::jni
