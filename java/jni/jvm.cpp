#include "jvm.h"

#include <array>
#include <cstdio>
#include <cstring>

#include "java_values.h"

namespace extrae::jni {

constinit extrae_interface_t runtime{};

namespace {

constinit jclass thread_class = nullptr;
constinit jmethodID current_thread = nullptr;
constinit jmethodID get_name = nullptr;

// A security manager, a full heap or a deep stack costs us a name or a setting, and the program nothing.
bool failed(JNIEnv* env) {
  if (env->ExceptionCheck() == JNI_FALSE) return false;
  env->ExceptionClear();
  return true;
}

bool find_thread_methods(JNIEnv* env) {
  jclass found = env->FindClass("java/lang/Thread");
  if (found == nullptr) return false;
  thread_class = static_cast<jclass>(env->NewGlobalRef(found));
  // A row is a thread of the system, so from JDK 21 on it is the carrier that names it.
  current_thread = env->GetStaticMethodID(found, "currentCarrierThread", "()Ljava/lang/Thread;");
  if (failed(env)) current_thread = env->GetStaticMethodID(found, "currentThread", "()Ljava/lang/Thread;");
  get_name = current_thread != nullptr ? env->GetMethodID(found, "getName", "()Ljava/lang/String;") : nullptr;
  return thread_class != nullptr && get_name != nullptr;
}

jstring name_of_this_thread(JNIEnv* env) {
  jobject thread = env->CallStaticObjectMethod(thread_class, current_thread);
  if (failed(env) || thread == nullptr) return nullptr;
  auto* name = static_cast<jstring>(env->CallObjectMethod(thread, get_name));
  return failed(env) ? nullptr : name;
}

void set_from_property(unsigned index, const char* value) {
  if (value != nullptr && std::strstr(value, "\uFFFD") != nullptr) {
    runtime.warn(
        "the JVM could not decode a property extrae.*; set a UTF-8 locale, or use the EXTRAE_ variable");
  }
  runtime.set_setting(index, value);
}

}  // namespace

void give_thread_name(void* env) {
  auto* java = static_cast<JNIEnv*>(env);
  runtime.name_this_thread(Utf8().convert(java, name_of_this_thread(java)));
}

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

}  // namespace extrae::jni

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* machine, void* /*reserved*/) {
  namespace jni = extrae::jni;
  JNIEnv* env = nullptr;
  if (machine->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  const extrae_interface_t* table = Extrae_get_interface();
  if (table->size < sizeof *table) {
    env->ThrowNew(env->FindClass("java/lang/UnsatisfiedLinkError"),
                  "this process has already loaded a libextrae that is older than libjavaseqtrace");
    return JNI_ERR;
  }
  jni::runtime = *table;
  if (!jni::find_thread_methods(env)) return JNI_ERR;
  jni::read_properties(env);
  jni::runtime.apply_settings();
  return JNI_VERSION_1_8;
}
