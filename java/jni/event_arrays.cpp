#include "event_arrays.h"

#include <algorithm>

#include "java_values.h"
#include "jvm.h"

namespace extrae::jni {

void record_events(JNIEnv* env, const extrae_place_t* place, jintArray types, jlongArray values) {
  if (!is_recording(env)) return;
  const jsize count = length_of(env, types);
  const jsize value_count = length_of(env, values);
  if (types == nullptr || values == nullptr || count != value_count) {
    runtime.refuse("Wrapper.nEvent needs two arrays of one length; other calls are dropped and counted",
                   std::max({count, value_count, 1}));
    return;
  }
  Buffer<extrae_type_t, 64> type_buffer;
  Buffer<extrae_value_t, 64> value_buffer;
  extrae_type_t* type_copy = type_buffer.resize(count);
  extrae_value_t* value_copy = value_buffer.resize(count);
  if (type_copy == nullptr || value_copy == nullptr) {
    runtime.refuse("Wrapper.nEvent ran out of memory; such calls are dropped and counted", count);
    return;
  }
  env->GetIntArrayRegion(types, 0, count, reinterpret_cast<jint*>(type_copy));
  env->GetLongArrayRegion(values, 0, count, reinterpret_cast<jlong*>(value_copy));
  Extrae_nevent_at(place, count, type_copy, value_copy);
}

}  // namespace extrae::jni
