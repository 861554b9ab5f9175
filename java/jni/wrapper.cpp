// The native methods of es.bsc.cepbatools.extrae.Wrapper, bound by name so that any copy of it finds them.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "event_arrays.h"
#include "extrae/extrae.h"
#include "java_values.h"
#include "jvm.h"
#include "properties.h"

// The jar's own Wrapper has no native methods, and reaches these through WrapperNatives.
#define WRAPPER_SYMBOL(name) Java_es_bsc_cepbatools_extrae_Wrapper_##name
#define WRAPPER_METHOD(result, name, ...)                                                            \
  extern "C" [[gnu::alias("Java_es_bsc_cepbatools_extrae_Wrapper_" #name)]] JNIEXPORT result JNICALL \
      Java_io_extraesdk_internal_WrapperNatives_##name(__VA_ARGS__);                                 \
  extern "C" JNIEXPORT result JNICALL WRAPPER_SYMBOL(name)(__VA_ARGS__)

namespace {

using extrae::jni::is_recording;
using extrae::jni::length_of;
using extrae::jni::name_thread_if_needed;
using extrae::jni::record_events;
using extrae::jni::runtime;
using extrae::jni::Utf8;

constinit std::atomic<jint> thread_count{1};  // orders nothing else

// Both arrays have at least `count` entries.
void define_type(JNIEnv* env, extrae_type_t type, jstring name, jsize count, jlongArray values,
                 jobjectArray labels) {
  constexpr jsize kBatch = 32;
  Utf8 name_buffer;
  const char* type_name = name_buffer.convert(env, name);
  std::array<Utf8, kBatch> buffers;
  std::array<const char*, kBatch> texts{};
  std::array<extrae_value_t, kBatch> numbers{};
  jsize first = 0;
  do {
    const jsize size = std::min(kBatch, count - first);
    if (size > 0) env->GetLongArrayRegion(values, first, size, reinterpret_cast<jlong*>(numbers.data()));
    for (jsize index = 0; index < size; ++index) {
      auto* label = static_cast<jstring>(env->GetObjectArrayElement(labels, first + index));
      texts[index] = buffers[index].convert(env, label);
      env->DeleteLocalRef(label);
    }
    const auto batch_size = static_cast<unsigned>(size);
    Extrae_define_event_type(&type, type_name, &batch_size, numbers.data(), texts.data());
    first += size;
    if (type_name == nullptr) type_name = "";  // reported once is enough
  } while (first < count);
}

bool is_usable_number(jint number) {
  if (number < 0)
    runtime.refuse("Wrapper was given a negative id or count of tasks or threads; it is ignored", 1);
  return number >= 0;
}

const void* as_address(jlong address) {
  return reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr): it is never followed
}

}  // namespace

WRAPPER_METHOD(void, Init, JNIEnv* env, jclass) {
  extrae::jni::read_properties(env);
  runtime.init(EXTRAE_FRONT_END_JAVA);
  extrae::jni::report_unknown_properties(env);
  name_thread_if_needed(env);
}

WRAPPER_METHOD(void, Fini, JNIEnv*, jclass) { runtime.fini(EXTRAE_FRONT_END_JAVA); }

WRAPPER_METHOD(void, Shutdown, JNIEnv* env, jclass) {
  if (is_recording(env)) Extrae_shutdown();
}

WRAPPER_METHOD(void, Restart, JNIEnv* env, jclass) {
  Extrae_restart();
  name_thread_if_needed(env);
}

WRAPPER_METHOD(void, SetOptions, JNIEnv*, jclass, jint options) { Extrae_set_options(options); }

WRAPPER_METHOD(void, Event, JNIEnv* env, jclass, jint type, jlong value) {
  runtime.event_of_named_thread(env, extrae::jni::give_thread_name, type, value);
}

WRAPPER_METHOD(void, nEvent, JNIEnv* env, jclass, jintArray types, jlongArray values) {
  record_events(env, nullptr, types, values);
}

WRAPPER_METHOD(void, Eventandcounters, JNIEnv* env, jclass, jint type, jlong value) {
  if (is_recording(env)) Extrae_eventandcounters(type, value);
}

WRAPPER_METHOD(void, nEventandcounters, JNIEnv* env, jclass, jintArray types, jlongArray values) {
  record_events(env, nullptr, types, values);
}

// The two forms are exported only under their long names. The JVM tries the short name first, and would bind
// both to it.
WRAPPER_METHOD(void, defineEventType__ILjava_lang_String_2_3J_3Ljava_lang_String_2, JNIEnv* env, jclass,
               jint type, jstring name, jlongArray values, jobjectArray labels) {
  const jsize count = length_of(env, values);
  const jsize label_count = length_of(env, labels);
  define_type(env, type, name, count == label_count ? count : 0, values, labels);
  if (count != label_count) {
    runtime.refuse("Wrapper.defineEventType needs as many labels as values; otherwise only the type is named",
                   std::max(count, label_count));
  }
}

WRAPPER_METHOD(void, defineEventType__ILjava_lang_String_2J_3J_3Ljava_lang_String_2, JNIEnv* env, jclass,
               jint type, jstring name, jlong count, jlongArray values, jobjectArray labels) {
  const jlong usable = std::clamp<jlong>(count, 0, std::min(length_of(env, values), length_of(env, labels)));
  define_type(env, type, name, static_cast<jsize>(usable), values, labels);
  if (usable != count) {
    runtime.refuse(
        "Wrapper.defineEventType was given a count that its arrays do not have; the labels that are there "
        "are used",
        1);
  }
}

WRAPPER_METHOD(void, Comm, JNIEnv* env, jclass, jboolean send, jint tag, jint size, jint partner, jlong id) {
  if (!is_recording(env)) return;
  (send != JNI_FALSE ? Extrae_send : Extrae_receive)(partner, tag, static_cast<unsigned>(size), id);
}

WRAPPER_METHOD(jint, GetPID, JNIEnv*, jclass) { return getpid(); }

WRAPPER_METHOD(void, SetTaskID, JNIEnv*, jclass, jint id) {
  if (is_usable_number(id)) runtime.set_task_id(id);
}

WRAPPER_METHOD(jint, GetTaskID, JNIEnv*, jclass) { return static_cast<jint>(runtime.get_task_id()); }

WRAPPER_METHOD(void, SetNumTasks, JNIEnv*, jclass, jint count) {
  if (is_usable_number(count)) runtime.set_task_count(count);
}

WRAPPER_METHOD(jint, GetNumTasks, JNIEnv*, jclass) { return static_cast<jint>(runtime.get_task_count()); }

WRAPPER_METHOD(void, SetThreadID, JNIEnv* env, jclass, jint id) {
  if (is_usable_number(id)) runtime.set_thread_id(id);
  name_thread_if_needed(env);
}

WRAPPER_METHOD(jint, GetThreadID, JNIEnv*, jclass) { return static_cast<jint>(runtime.get_thread_id()); }

WRAPPER_METHOD(void, SetNumThreads, JNIEnv*, jclass, jint count) {
  if (is_usable_number(count)) thread_count = count;
}

WRAPPER_METHOD(jint, GetNumThreads, JNIEnv*, jclass) { return thread_count; }

WRAPPER_METHOD(void, resumeVirtualThread, JNIEnv* env, jclass, jlong id) {
  name_thread_if_needed(env);
  runtime.resume_virtual_thread(id);
}

WRAPPER_METHOD(void, suspendVirtualThread, JNIEnv*, jclass) { Extrae_suspend_virtual_thread(); }

WRAPPER_METHOD(void, registerFunctionAddres, JNIEnv* env, jclass, jlong address, jstring function,
               jstring module, jint line) {
  Extrae_register_function_address(as_address(address), Utf8().convert(env, function),
                                   Utf8().convert(env, module), line);
}

WRAPPER_METHOD(void, functionEventFromAddress, JNIEnv* env, jclass, jlong address) {
  constexpr extrae_type_t kUserFunction = 60000019;
  if (is_recording(env)) Extrae_function_from_address(kUserFunction, as_address(address));
}
