#include "properties.h"

#include <strings.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "java_values.h"
#include "jvm.h"

namespace extrae::jni {
namespace {

void set_from_property(unsigned index, const char* value) {
  if (value != nullptr && std::strstr(value, "\uFFFD") != nullptr) {
    runtime.warn(
        "the JVM could not decode a property extrae.*; set a UTF-8 locale, or use the EXTRAE_ variable");
  }
  runtime.set_setting(index, value);
}

// Null if a security manager forbids it.
jobjectArray property_names(JNIEnv* env) {
  jclass system = env->FindClass("java/lang/System");
  if (failed(env)) return nullptr;
  jmethodID get_properties = env->GetStaticMethodID(system, "getProperties", "()Ljava/util/Properties;");
  if (failed(env)) return nullptr;
  jobject properties = env->CallStaticObjectMethod(system, get_properties);
  if (failed(env)) return nullptr;
  jobject names = call_getter(env, properties, "stringPropertyNames", "()Ljava/util/Set;");
  return static_cast<jobjectArray>(call_getter(env, names, "toArray", "()[Ljava/lang/Object;"));
}

// The jar's loader reads the three that are left out.
bool looks_like_a_setting(std::string_view name) {
  return strncasecmp(name.data(), "extrae", std::strlen("extrae")) == 0 && name != "extrae.native.dir" &&
         name != "extrae.native.tmpdir" && name != "extrae.backend";
}

}  // namespace

void read_properties(JNIEnv* env) {
  jclass system = env->FindClass("java/lang/System");
  if (failed(env)) return;
  jmethodID get_property =
      env->GetStaticMethodID(system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  if (failed(env)) return;
  for (unsigned index = 0; runtime.setting_name(index) != nullptr; ++index) {
    std::array<char, 64> property{};
    static_cast<void>(
        std::snprintf(property.data(), property.size(), "extrae.%s", runtime.setting_name(index)));
    jstring key = env->NewStringUTF(property.data());
    if (failed(env)) return;
    auto* value = static_cast<jstring>(env->CallStaticObjectMethod(system, get_property, key));
    if (!failed(env) && value != nullptr) set_from_property(index, Utf8().convert(env, value));
    env->DeleteLocalRef(key);
    env->DeleteLocalRef(value);
  }
}

void report_unknown_properties(JNIEnv* env) {
  jobjectArray names = property_names(env);
  for (jsize index = 0; index < length_of(env, names); ++index) {
    auto* text = static_cast<jstring>(env->GetObjectArrayElement(names, index));
    Utf8 buffer;
    const char* name = buffer.convert(env, text);
    if (name != nullptr && looks_like_a_setting(name)) runtime.check_property(name);
    env->DeleteLocalRef(text);
  }
}

}  // namespace extrae::jni
