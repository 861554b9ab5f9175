// The methods of io.extraesdk.internal.Native for attributes and spans.
#include <array>
#include <bit>
#include <cstdint>

#include "extrae/extrae.h"
#include "java_values.h"
#include "jvm.h"
#include "native_method.h"

namespace {

using extrae::jni::Buffer;
using extrae::jni::encode_utf8;
using extrae::jni::kMostBytesOfUnit;
using extrae::jni::name_thread_if_needed;
using extrae::jni::runtime;

constexpr size_t kUnitsOnStack = 512;

// Attributes as io.extraesdk.internal.Attributes packs them. There are none if memory runs out.
class Unpacked {
 public:
  Unpacked(JNIEnv* env, jcharArray packed, jint length) {
    constexpr size_t kLeastUnits = 3;
    Buffer<jchar, kUnitsOnStack> copy;
    jchar* units = copy.resize(length);
    char* out = texts_.resize(kMostBytesOfUnit * length);
    first_ = attributes_.resize(length / kLeastUnits);
    if (units == nullptr || out == nullptr || first_ == nullptr) return;
    env->GetCharArrayRegion(packed, 0, length, units);
    for (const jchar* at = units; at < units + length; ++count_) at = unpack(at, first_[count_], out);
  }

  [[nodiscard]] const extrae_attribute_t* data() const { return first_; }
  [[nodiscard]] unsigned count() const { return count_; }

 private:
  // Returns where the next begins.
  static const jchar* unpack(const jchar* at, extrae_attribute_t& attribute, char*& out) {
    attribute = {at[0], static_cast<extrae_value_type_t>(at[1]), {}, 0};
    at += 2;
    if (attribute.type == EXTRAE_TEXT) {
      attribute.value.text = out;
      attribute.size = encode_utf8({at + 1, *at}, out);
      out += attribute.size;
      return at + 1 + *at;
    }
    uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64; shift += 16) bits |= uint64_t{*at++} << shift;
    if (attribute.type == EXTRAE_REAL) {
      attribute.value.real = std::bit_cast<double>(bits);
    } else {
      attribute.value.integer = static_cast<int64_t>(bits);
    }
    return at;
  }

  Buffer<char, kMostBytesOfUnit * kUnitsOnStack> texts_;
  Buffer<extrae_attribute_t, 64> attributes_;
  extrae_attribute_t* first_ = nullptr;
  unsigned count_ = 0;
};

// It is apart, so that the usual calls save few registers for it.
[[gnu::noinline]] void put_slowly(JNIEnv* env, jlong track, jint region, jlong scope,
                                  const extrae_attribute_t& attribute) {
  name_thread_if_needed(env);
  runtime.attributes_on(track, region, scope, &attribute, 1);
}

void put_text(JNIEnv* env, jlong track, jint region, jlong scope, jint key, const char* text, size_t size) {
  if (runtime.try_text_attribute(track, region, scope, key, text, size) != 0) return;
  put_slowly(env, track, region, scope, {static_cast<extrae_key_t>(key), EXTRAE_TEXT, {.text = text}, size});
}

}  // namespace

// The caller makes the second call if the first fails, so that the first is a jump.
NATIVE_METHOD(jint, tryIntegerAttribute, JNIEnv*, jclass, jlong track, jlong region_and_key, jlong scope,
              jlong value) {
  return runtime.try_integer_attribute(track, static_cast<extrae_region_t>(region_and_key >> 32), scope,
                                       static_cast<extrae_key_t>(region_and_key), value);
}

NATIVE_METHOD(void, integerAttribute, JNIEnv* env, jclass, jlong track, jint region, jlong scope, jint key,
              jlong value) {
  put_slowly(env, track, region, scope,
             {static_cast<extrae_key_t>(key), EXTRAE_INTEGER, {.integer = value}, 0});
}

NATIVE_METHOD(void, realAttribute, JNIEnv* env, jclass, jlong track, jint region, jlong scope, jint key,
              jdouble value) {
  if (runtime.try_real_attribute(track, region, scope, key, value) != 0) return;
  put_slowly(env, track, region, scope, {static_cast<extrae_key_t>(key), EXTRAE_REAL, {.real = value}, 0});
}

NATIVE_METHOD(void, textAttribute, JNIEnv* env, jclass, jlong track, jint region, jlong scope, jint key,
              jstring text, jint length) {
  Buffer<jchar, kUnitsOnStack> copy;
  Buffer<char, kMostBytesOfUnit * kUnitsOnStack> encoded;
  jchar* units = copy.resize(length);
  char* bytes = encoded.resize(kMostBytesOfUnit * length);
  if (units == nullptr || bytes == nullptr) return;
  env->GetStringRegion(text, 0, length, units);
  const size_t size = encode_utf8({units, static_cast<size_t>(length)}, bytes);
  put_text(env, track, region, scope, key, bytes, size);
}

NATIVE_METHOD(void, shortTextAttribute, JNIEnv* env, jclass, jlong track, jint region, jlong scope, jint key,
              jint length, jlong word0, jlong word1, jlong word2, jlong word3, jlong word4, jlong word5) {
  static_assert(std::endian::native == std::endian::little);
  const std::array words{word0, word1, word2, word3, word4, word5};
  put_text(env, track, region, scope, key, reinterpret_cast<const char*>(words.data()), length);
}

NATIVE_METHOD(void, packedAttributes, JNIEnv* env, jclass, jlong track, jint region, jlong scope,
              jcharArray packed, jint length) {
  name_thread_if_needed(env);
  const Unpacked attributes(env, packed, length);
  runtime.attributes_on(track, region, scope, attributes.data(), attributes.count());
}

NATIVE_METHOD(void, markWith, JNIEnv* env, jclass, jlong track, jstring text, jcharArray packed,
              jint length) {
  name_thread_if_needed(env);
  const Unpacked attributes(env, packed, length);
  const extrae_place_t place{static_cast<extrae_track_t>(track), 0, EXTRAE_CLOCK_NOW};
  Extrae_mark_with(&place, extrae::jni::Utf8().convert(env, text), attributes.data(), attributes.count());
}

NATIVE_METHOD(jlong, beginSpan, JNIEnv* env, jclass, jlong parent, jint region) {
  name_thread_if_needed(env);
  return static_cast<jlong>(Extrae_begin_span(region, parent, nullptr, 0));
}

NATIVE_METHOD(void, endSpan, JNIEnv* env, jclass, jlong span) {
  name_thread_if_needed(env);
  Extrae_end_span(span);
}

NATIVE_METHOD(jlong, enterSpan, JNIEnv* env, jclass, jlong track, jlong span) {
  name_thread_if_needed(env);
  return static_cast<jlong>(runtime.enter_span_on(track, span));
}

NATIVE_METHOD(void, leaveSpan, JNIEnv* env, jclass, jlong track, jlong span, jlong scope) {
  name_thread_if_needed(env);
  runtime.leave_span_on(track, span, scope);
}
