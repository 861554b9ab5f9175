#include "jvm.h"

#include "java_values.h"
#include "properties.h"
#include "relocation.h"

namespace extrae::jni {

constinit extrae_interface_t runtime{};

namespace {

constinit jclass thread_class = nullptr;
constinit jmethodID current_thread = nullptr;
constinit jmethodID get_name = nullptr;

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

}  // namespace

jobject call_getter(JNIEnv* env, jobject object, const char* name, const char* type) {
  if (failed(env) || object == nullptr) return nullptr;
  jclass owner = env->GetObjectClass(object);
  jmethodID method = env->GetMethodID(owner, name, type);
  env->DeleteLocalRef(owner);
  if (failed(env)) return nullptr;
  jobject result = env->CallObjectMethod(object, method);
  return failed(env) ? nullptr : result;
}

void give_thread_name(void* env) {
  auto* java = static_cast<JNIEnv*>(env);
  runtime.name_this_thread(Utf8().convert(java, name_of_this_thread(java)));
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
  jni::offer_binding(env);
  jni::read_properties(env);
  jni::runtime.apply_settings();
  jni::report_unknown_properties(env);
  return JNI_VERSION_1_8;
}
