// The native methods of the agent's class Jvm: collections and threads' lives through JVMTI, and the
// states of exceptions. Everything here is available to a JVM that is already running.
#include <jvmti.h>

#include <array>
#include <string_view>

#include "collections.h"
#include "extrae/extrae.h"
#include "jvm.h"

#define AGENT_METHOD(result, name) \
  extern "C" JNIEXPORT result JNICALL Java_io_extraesdk_agent_internal_Jvm_##name

namespace {

using extrae::jni::kCollectionType;
using extrae::jni::kOthersState;
using extrae::jni::name_thread_if_needed;
using extrae::jni::runtime;

// Extrae's numbers.
constexpr extrae_type_t kExceptionType = 48000002;
constexpr extrae_type_t kThreadRoutineType = 60000020;
constexpr extrae_type_t kLineTypeOffset = 100;

// It stands for the routine of every Java thread, and no real function has its address.
constexpr char kThreadRoutine = 0;

// Written before the events that read them are enabled.
constinit jobject exit_task = nullptr;
constinit jmethodID run_method = nullptr;

void define_switch(extrae_type_t type, const char* name, const char* when_off, const char* when_on) {
  constexpr unsigned kCount = 2;
  constexpr std::array<extrae_value_t, kCount> kValues{0, 1};
  const std::array labels{when_off, when_on};
  Extrae_define_event_type(&type, name, &kCount, kValues.data(), labels.data());
}

// A slice that began while recording must end, and so these two record during a pause as well.
void set_value(extrae_track_t track, extrae_type_t type, extrae_value_t value) {
  const extrae_place_t place{track, 0, EXTRAE_CLOCK_NOW};
  runtime.write_events_at(&place, 1, &type, &value);
}

// Address 0 ends it.
void set_thread_routine(extrae_value_t address) {
  const extrae_place_t place{0, 0, EXTRAE_CLOCK_NOW};
  runtime.write_events_at(&place, 2,
                          std::array{kThreadRoutineType, kThreadRoutineType + kLineTypeOffset}.data(),
                          std::array{address, address}.data());
}

// Not the program's threads: the launcher's, attached again after main only to wait for the others, and the
// one that the JVM starts after its agents.
bool is_housekeeping(jvmtiEnv* tool, jthread thread) {
  jvmtiThreadInfo info{};
  if (tool->GetThreadInfo(thread, &info) != JVMTI_ERROR_NONE || info.name == nullptr) return false;
  const std::string_view name = info.name;
  const bool is_known = name == "DestroyJavaVM" || name == "Notification Thread";
  tool->Deallocate(reinterpret_cast<unsigned char*>(info.name));
  return is_known;
}

bool has_begun(jvmtiEnv* tool) {
  void* mark = nullptr;
  return tool->GetThreadLocalStorage(nullptr, &mark) == JVMTI_ERROR_NONE && mark != nullptr;
}

void JNICALL on_thread_start(jvmtiEnv* tool, JNIEnv* env, jthread thread) {
  if (Extrae_is_recording() == 0 || has_begun(tool) || is_housekeeping(tool, thread)) return;
  name_thread_if_needed(env);
  tool->SetThreadLocalStorage(nullptr, &kThreadRoutine);
  set_thread_routine(reinterpret_cast<uintptr_t>(&kThreadRoutine));
}

void JNICALL on_thread_end(jvmtiEnv* tool, JNIEnv* /*env*/, jthread /*thread*/) {
  if (!has_begun(tool)) return;
  tool->SetThreadLocalStorage(nullptr, nullptr);
  set_thread_routine(0);
}

// Unlike a shutdown hook, this needs no thread, comes after the program's hooks, and follows Runtime.halt
// too.
void JNICALL on_death(jvmtiEnv* /*tool*/, JNIEnv* env) {
  extrae::jni::finish_recording_collections();
  env->CallVoidMethod(exit_task, run_method);
  env->ExceptionClear();
}

bool enable(jvmtiEnv* tool, jvmtiEvent event) {
  return tool->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr) == JVMTI_ERROR_NONE;
}

bool watch_collections(jvmtiEnv* tool) {
  define_switch(kCollectionType, "Java Garbage collector", "End", "Garbage collection");
  jvmtiCapabilities wanted{};
  wanted.can_generate_garbage_collection_events = 1;
  return tool->AddCapabilities(&wanted) == JVMTI_ERROR_NONE && extrae::jni::start_recording_collections() &&
         enable(tool, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH) &&
         enable(tool, JVMTI_EVENT_GARBAGE_COLLECTION_START);
}

bool watch_threads(jvmtiEnv* tool, JNIEnv* env) {
  Extrae_register_codelocation_type(kThreadRoutineType, kThreadRoutineType + kLineTypeOffset,
                                    "pthread function", "pthread function line and file");
  Extrae_register_function_address(&kThreadRoutine, "Java thread", "java/lang/Thread.java", 0);
  on_thread_start(tool, env, nullptr);
  return enable(tool, JVMTI_EVENT_THREAD_END) && enable(tool, JVMTI_EVENT_THREAD_START);
}

jvmtiEnv* connect(JNIEnv* env) {
  JavaVM* machine = nullptr;
  jvmtiEnv* tool = nullptr;
  if (env->GetJavaVM(&machine) != JNI_OK ||
      machine->GetEnv(reinterpret_cast<void**>(&tool), JVMTI_VERSION_1_2) != JNI_OK) {
    return nullptr;
  }
  jvmtiEventCallbacks callbacks{};
  callbacks.GarbageCollectionStart = extrae::jni::on_collection_start;
  callbacks.GarbageCollectionFinish = extrae::jni::on_collection_finish;
  callbacks.ThreadStart = on_thread_start;
  callbacks.ThreadEnd = on_thread_end;
  callbacks.VMDeath = on_death;
  return tool->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE ? tool : nullptr;
}

}  // namespace

AGENT_METHOD(jboolean, watch)(JNIEnv* env, jclass, jboolean collections, jboolean threads, jobject at_exit) {
  run_method = env->GetMethodID(env->GetObjectClass(at_exit), "run", "()V");
  if (run_method == nullptr) return JNI_FALSE;
  exit_task = env->NewGlobalRef(at_exit);
  jvmtiEnv* tool = connect(env);
  if (exit_task == nullptr || tool == nullptr) return JNI_FALSE;
  const bool sees_exit = enable(tool, JVMTI_EVENT_VM_DEATH);
  const bool sees_threads = threads == JNI_FALSE || watch_threads(tool, env);
  const bool sees_collections = collections == JNI_FALSE || watch_collections(tool);
  return sees_exit && sees_threads && sees_collections ? JNI_TRUE : JNI_FALSE;
}

AGENT_METHOD(void, defineExceptionType)(JNIEnv*, jclass) {
  define_switch(kExceptionType, "Java exception", "End", "Exception");
}

AGENT_METHOD(void, setException)(JNIEnv*, jclass, jlong track, jlong value) {
  set_value(track, kExceptionType, value);
}

AGENT_METHOD(void, pushOthersState)(JNIEnv*, jclass) { runtime.push_state(kOthersState); }

AGENT_METHOD(void, popState)(JNIEnv*, jclass) { runtime.pop_state(); }
