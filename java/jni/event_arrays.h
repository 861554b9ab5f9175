#pragma once

#include <jni.h>

#include "extrae/tracer.h"

namespace extrae::jni {

// Records the pairs with one timestamp, or refuses arrays that do not match.
void record_events(JNIEnv* env, const extrae_place_t* place, jintArray types, jlongArray values);

}  // namespace extrae::jni
