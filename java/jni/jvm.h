// The shim's link to the runtime, and what it tells the runtime about the JVM. It is all done natively, so
// that a program's own copy of Wrapper gets it too.
#pragma once

#include <jni.h>

#include <cstdint>

#include "extrae/interface.h"

namespace extrae::jni {

// Set by JNI_OnLoad, before any native method can run.
[[gnu::visibility("hidden")]] extern constinit extrae_interface_t runtime;

// The gate's value when this thread last gave its name.
[[gnu::visibility("hidden")]] extern constinit thread_local uint32_t named_at;

inline uint32_t read_gate() { return __atomic_load_n(runtime.gate, __ATOMIC_RELAXED); }

void give_thread_name(JNIEnv* env, uint32_t gate);

// False while events would be ignored. Otherwise the thread's row now has its Java name.
inline bool is_recording(JNIEnv* env) {
  const uint32_t gate = read_gate();
  if (gate == EXTRAE_GATE_CLOSED) return false;
  if (named_at != gate) [[unlikely]] {
    give_thread_name(env, gate);
  }
  return true;
}

// Passes on each system property extrae.NAME as that setting.
void read_properties(JNIEnv* env);

}  // namespace extrae::jni
