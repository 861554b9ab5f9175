// The shim's link to the runtime, and what it tells the runtime about the JVM. It is all done natively, so
// that a program's own copy of Wrapper gets it too.
#pragma once

#include <jni.h>

#include "extrae/interface.h"

namespace extrae::jni {

// Set by JNI_OnLoad, before any native method can run.
[[gnu::visibility("hidden")]] extern constinit extrae_interface_t runtime;

// A security manager, a full heap or a deep stack costs us a name or a setting, and the program nothing.
inline bool failed(JNIEnv* env) {
  if (env->ExceptionCheck() == JNI_FALSE) return false;
  env->ExceptionClear();
  return true;
}

// Calls a method that has no parameters. Null if the object is, or on any failure.
jobject call_getter(JNIEnv* env, jobject object, const char* name, const char* type);

// `env` is a JNIEnv.
void give_thread_name(void* env);

inline void name_thread_if_needed(JNIEnv* env) {
  if (runtime.thread_needs_name() != 0) give_thread_name(env);
}

// False while events would be ignored. Otherwise the thread's row now has its Java name.
inline bool is_recording(JNIEnv* env) {
  if (__atomic_load_n(runtime.gate, __ATOMIC_RELAXED) == EXTRAE_GATE_CLOSED) return false;
  name_thread_if_needed(env);
  return true;
}

}  // namespace extrae::jni
