// The methods of io.extraesdk.internal.Native that steer a run or name things.
#include <algorithm>
#include <array>
#include <cstring>

#include "extrae/extrae.h"
#include "java_values.h"
#include "jvm.h"
#include "native_method.h"
#include "properties.h"

namespace {

using extrae::jni::runtime;
using extrae::jni::Utf8;

const char* text_at(JNIEnv* env, jobjectArray texts, jsize index, Utf8& buffer) {
  auto* text = static_cast<jstring>(env->GetObjectArrayElement(texts, index));
  const char* converted = buffer.convert(env, text);
  env->DeleteLocalRef(text);
  return converted;
}

// As UTF-8, which JNI's own strings are not.
jbyteArray bytes_of(JNIEnv* env, const char* text) {
  const auto size = static_cast<jsize>(std::strlen(text));
  jbyteArray result = env->NewByteArray(size);
  if (result != nullptr) env->SetByteArrayRegion(result, 0, size, reinterpret_cast<const jbyte*>(text));
  return result;
}

jobject buffer_of(JNIEnv* env, const uint32_t* gate) {
  return env->NewDirectByteBuffer(const_cast<uint32_t*>(gate), sizeof *gate);
}

}  // namespace

NATIVE_METHOD(jobject, gate, JNIEnv* env, jclass) { return buffer_of(env, runtime.gate); }

NATIVE_METHOD(jobject, startedGate, JNIEnv* env, jclass) { return buffer_of(env, runtime.started_gate); }

NATIVE_METHOD(jobject, categoryGate, JNIEnv* env, jclass, jstring category) {
  return buffer_of(env, Extrae_category_gate(Utf8().convert(env, category)));
}

NATIVE_METHOD(void, enable, JNIEnv* env, jclass, jstring category, jboolean is_enabled) {
  Extrae_enable(Utf8().convert(env, category), is_enabled);
}

// Each class loader has a shim of its own, so the runtime keeps the reference. The callers hold one lock.
NATIVE_METHOD(jobject, shareThreadLocals, JNIEnv* env, jclass, jobject offered) {
  void*& shared = *runtime.java_state;
  if (shared == nullptr) shared = env->NewGlobalRef(offered);
  return shared != nullptr ? env->NewLocalRef(static_cast<jobject>(shared)) : offered;
}

NATIVE_METHOD(jboolean, lacksCommand, JNIEnv*, jclass) {
  return static_cast<jboolean>(runtime.lacks_command());
}

NATIVE_METHOD(jboolean, hasCommand, JNIEnv*, jclass) { return static_cast<jboolean>(runtime.has_command()); }

NATIVE_METHOD(void, adoptCommand, JNIEnv* env, jclass, jstring path) {
  Utf8 buffer;
  if (const char* text = buffer.convert(env, path)) runtime.adopt_command(text);
}

NATIVE_METHOD(jbyteArray, setting, JNIEnv* env, jclass, jstring name) {
  std::array<char, 4096> value{};
  Utf8 buffer;
  if (const char* text = buffer.convert(env, name)) runtime.get_setting(text, value.data(), value.size());
  return bytes_of(env, value.data());
}

NATIVE_METHOD(jbyteArray, functionList, JNIEnv* env, jclass, jstring path) {
  struct Result {
    JNIEnv* env;
    jbyteArray names;
  } result{env, nullptr};
  const auto take = [](const char* names, void* context) {
    auto& wanted = *static_cast<Result*>(context);
    wanted.names = bytes_of(wanted.env, names);
  };
  Utf8 buffer;
  if (const char* text = buffer.convert(env, path)) runtime.read_function_list(text, take, &result);
  return result.names;
}

NATIVE_METHOD(void, refuse, JNIEnv* env, jclass, jstring problem) {
  Utf8 buffer;
  if (const char* text = buffer.convert(env, problem)) runtime.refuse(text, 1);
}

NATIVE_METHOD(jint, start, JNIEnv* env, jclass, jobjectArray names_and_values) {
  constexpr jsize kMostSettings = 128;  // more than there are
  std::array<Utf8, size_t{2} * kMostSettings> buffers;
  std::array<extrae_setting_t, kMostSettings> settings{};
  const jsize count = std::min(kMostSettings, extrae::jni::length_of(env, names_and_values) / 2);
  for (jsize word = 0; word < 2 * count; word += 2) {
    settings[word / 2] = {text_at(env, names_and_values, word, buffers[word]),
                          text_at(env, names_and_values, word + 1, buffers[word + 1])};
  }
  extrae::jni::read_properties(env);
  const int session = Extrae_start(settings.data(), count);
  extrae::jni::report_unknown_properties(env);
  extrae::jni::name_thread_if_needed(env);
  return session;
}

NATIVE_METHOD(jboolean, stop, JNIEnv*, jclass, jint session) {
  return static_cast<jboolean>(Extrae_stop(session));
}

NATIVE_METHOD(jboolean, snapshot, JNIEnv* env, jclass, jstring output, jlong last_ns) {
  return static_cast<jboolean>(Extrae_snapshot(Utf8().convert(env, output), last_ns));
}

NATIVE_METHOD(void, flush, JNIEnv* env, jclass) {
  extrae::jni::name_thread_if_needed(env);
  Extrae_flush();
}

NATIVE_METHOD(jint, defineRegion, JNIEnv* env, jclass, jstring category, jstring name, jstring file,
              jint line) {
  return static_cast<jint>(Extrae_define_region_in(Utf8().convert(env, category), Utf8().convert(env, name),
                                                   Utf8().convert(env, file), line));
}

NATIVE_METHOD(jint, defineKey, JNIEnv* env, jclass, jstring name) {
  return static_cast<jint>(Extrae_define_key(Utf8().convert(env, name)));
}

NATIVE_METHOD(jint, defineType, JNIEnv* env, jclass, jstring name) {
  return static_cast<jint>(Extrae_define_type(Utf8().convert(env, name)));
}

NATIVE_METHOD(jint, defineTypeAs, JNIEnv* env, jclass, jint number, jstring full_name, jstring name) {
  return static_cast<jint>(
      runtime.define_type_as(number, Utf8().convert(env, full_name), Utf8().convert(env, name)));
}

NATIVE_METHOD(jint, defineCounter, JNIEnv* env, jclass, jstring name, jstring unit) {
  return static_cast<jint>(Extrae_define_counter(Utf8().convert(env, name), Utf8().convert(env, unit)));
}

NATIVE_METHOD(void, defineValue, JNIEnv* env, jclass, jint type, jlong value, jstring label) {
  Extrae_define_value(type, value, Utf8().convert(env, label));
}

NATIVE_METHOD(jlong, defineTrack, JNIEnv* env, jclass, jstring name) {
  return static_cast<jlong>(Extrae_define_track(Utf8().convert(env, name)));
}

NATIVE_METHOD(void, nameTrack, JNIEnv* env, jclass, jlong track, jstring name) {
  Extrae_name_track(track, Utf8().convert(env, name));
}
