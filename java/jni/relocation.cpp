#include "relocation.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

#include "java_values.h"
#include "jvm.h"

namespace extrae::jni {
namespace {

// The shim is loaded with local scope, and each class loader has a copy of its own.
void* own_function(const char* symbol) {
  Dl_info shim{};
  void* handle = dladdr(&runtime, &shim) != 0 ? dlopen(shim.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (handle == nullptr) return nullptr;
  void* function = dlsym(handle, symbol);
  dlclose(handle);
  return function;
}

bool register_method(JNIEnv* env, jclass owner, const char* name, const char* type, void* function) {
  if (name == nullptr || type == nullptr || function == nullptr) return false;
  const JNINativeMethod method{const_cast<char*>(name), const_cast<char*>(type), function};
  env->RegisterNatives(owner, &method, 1);
  return !failed(env);
}

jboolean JNICALL bind(JNIEnv* env, jclass /*relocation*/, jclass owner, jstring name, jstring type,
                      jstring symbol) {
  Utf8 buffer;
  const char* text = buffer.convert(env, symbol);
  return static_cast<jboolean>(
      text != nullptr &&
      register_method(env, owner, Utf8().convert(env, name), Utf8().convert(env, type), own_function(text)));
}

// The class of the innermost frame that is not the JDK's. Null on failure.
const char* calling_class(JNIEnv* env, Utf8& buffer) {
  jclass throwable = env->FindClass("java/lang/Throwable");
  jmethodID constructor = failed(env) ? nullptr : env->GetMethodID(throwable, "<init>", "()V");
  jobject here = failed(env) || constructor == nullptr ? nullptr : env->NewObject(throwable, constructor);
  auto* frames =
      static_cast<jobjectArray>(call_getter(env, here, "getStackTrace", "()[Ljava/lang/StackTraceElement;"));
  for (jsize index = 0; index < length_of(env, frames); ++index) {
    jobject frame = env->GetObjectArrayElement(frames, index);
    auto* text = static_cast<jstring>(call_getter(env, frame, "getClassName", "()Ljava/lang/String;"));
    const char* name = buffer.convert(env, text);
    env->DeleteLocalRef(frame);
    env->DeleteLocalRef(text);
    if (name == nullptr) return nullptr;
    if (!std::string_view(name).starts_with("java.") && !std::string_view(name).starts_with("jdk."))
      return name;
  }
  return nullptr;
}

}  // namespace

void offer_binding(JNIEnv* env) {
  constexpr std::string_view kLoader = "Loader";
  Utf8 buffer;
  const char* caller = calling_class(env, buffer);
  if (caller == nullptr || !std::string_view(caller).ends_with(kLoader)) return;
  const auto package_size = static_cast<int>(std::string_view(caller).size() - kLoader.size());
  std::array<char, 1024> name{};
  static_cast<void>(std::snprintf(name.data(), name.size(), "%.*sRelocation", package_size, caller));
  std::ranges::replace(name, '.', '/');
  jclass relocation = env->FindClass(name.data());
  if (failed(env)) return;
  register_method(env, relocation, "bind",
                  "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)Z",
                  reinterpret_cast<void*>(bind));
}

}  // namespace extrae::jni
