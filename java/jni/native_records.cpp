// The methods of io.extraesdk.internal.Native that record.
#include <algorithm>
#include <array>

#include "event_arrays.h"
#include "extrae/extrae.h"
#include "java_values.h"
#include "jvm.h"
#include "native_method.h"

namespace {

using extrae::jni::is_recording;
using extrae::jni::name_thread_if_needed;
using extrae::jni::runtime;

// Also names the calling thread, whose row shows the flushes that a track's records cause.
extrae_place_t place_of(JNIEnv* env, jlong track, jint clock = EXTRAE_CLOCK_NOW, jlong time = 0) {
  name_thread_if_needed(env);
  return {static_cast<extrae_track_t>(track), time, static_cast<extrae_clock_t>(clock)};
}

void record_events_at(const extrae_place_t& place, jint count, std::array<jint, 4> types,
                      std::array<jlong, 4> values) {
  std::array<extrae_type_t, 4> c_types{};
  std::array<extrae_value_t, 4> c_values{};
  std::ranges::copy(types, c_types.begin());
  std::ranges::copy(values, c_values.begin());
  Extrae_nevent_at(&place, count, c_types.data(), c_values.data());
}

// It is apart, so that the usual calls save no registers for it.
[[gnu::noinline]] extrae_scope_t begin_scope_slowly(JNIEnv* env, jlong track, jint region) {
  return is_recording(env) ? runtime.begin_scope_on(track, region) : 0;
}

}  // namespace

NATIVE_METHOD(jboolean, enter, JNIEnv* env, jclass, jint region) {
  return static_cast<jboolean>(runtime.try_enter(region) != 0 ||
                               (is_recording(env) && Extrae_enter(region) != 0));
}

NATIVE_METHOD(void, leave, JNIEnv*, jclass, jint region) { Extrae_leave(region); }

NATIVE_METHOD(jlong, beginScope, JNIEnv* env, jclass, jlong track, jint region) {
  if (track != 0) return static_cast<jlong>(begin_scope_slowly(env, track, region));
  const extrae_scope_t scope = runtime.try_begin_scope(region);
  return static_cast<jlong>(scope != 0 ? scope : begin_scope_slowly(env, 0, region));
}

NATIVE_METHOD(void, endScope, JNIEnv*, jclass, jlong track, jint region, jlong scope) {
  if (track == 0) {
    Extrae_end_scope(region, scope);
  } else {
    runtime.end_scope_on(track, region, scope);
  }
}

// A function that began while recording must end, so address 0 is recorded during a pause as well.
NATIVE_METHOD(jboolean, setFunction, JNIEnv* env, jclass, jlong track, jlong address) {
  constexpr extrae_type_t kUserFunctionType = 60000019;
  constexpr extrae_type_t kLineType = 60000119;
  constexpr extrae_type_t kBothTypes = 60000902;  // in a raw file, one event stands for the two
  if (track == 0 && runtime.try_events(1, kBothTypes, address, 0, 0, 0, 0, 0, 0) != 0) return JNI_TRUE;
  if (address != 0 && Extrae_is_recording() == 0) return JNI_FALSE;
  const extrae_place_t place = place_of(env, track);
  const auto value = static_cast<extrae_value_t>(address);
  runtime.write_events_at(&place, 2, std::array{kUserFunctionType, kLineType}.data(),
                          std::array{value, value}.data());
  return JNI_TRUE;
}

NATIVE_METHOD(void, events, JNIEnv* env, jclass, jint count, jint type1, jlong value1, jint type2,
              jlong value2, jint type3, jlong value3, jint type4, jlong value4) {
  if (runtime.try_events(count, type1, value1, type2, value2, type3, value3, type4, value4) != 0) return;
  record_events_at(place_of(env, 0), count, {type1, type2, type3, type4}, {value1, value2, value3, value4});
}

NATIVE_METHOD(void, eventsOnTrack, JNIEnv* env, jclass, jlong track, jint count, jint type1, jlong value1,
              jint type2, jlong value2, jint type3, jlong value3, jint type4, jlong value4) {
  record_events_at(place_of(env, track), count, {type1, type2, type3, type4},
                   {value1, value2, value3, value4});
}

NATIVE_METHOD(void, eventArraysOnTrack, JNIEnv* env, jclass, jlong track, jintArray types,
              jlongArray values) {
  const extrae_place_t place = place_of(env, track);
  extrae::jni::record_events(env, &place, types, values);
}

NATIVE_METHOD(jboolean, enterAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time, jint region) {
  const extrae_place_t place = place_of(env, track, clock, time);
  return static_cast<jboolean>(Extrae_enter_at(&place, region));
}

NATIVE_METHOD(void, leaveAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time, jint region) {
  const extrae_place_t place = place_of(env, track, clock, time);
  Extrae_leave_at(&place, region);
}

NATIVE_METHOD(void, spanAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time, jint region,
              jlong end) {
  const extrae_place_t place = place_of(env, track, clock, time);
  Extrae_span_at(&place, region, end);
}

NATIVE_METHOD(void, eventAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time, jint type,
              jlong value) {
  const extrae_place_t place = place_of(env, track, clock, time);
  Extrae_event_at(&place, type, value);
}

NATIVE_METHOD(void, realAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time, jint type,
              jdouble value) {
  const extrae_place_t place = place_of(env, track, clock, time);
  Extrae_real_event_at(&place, type, value);
}

NATIVE_METHOD(void, markAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time, jstring text) {
  const extrae_place_t place = place_of(env, track, clock, time);
  Extrae_mark_at(&place, extrae::jni::Utf8().convert(env, text));
}

NATIVE_METHOD(void, messageAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time, jboolean is_send,
              jint partner, jint tag, jlong size, jlong id) {
  const extrae_place_t place = place_of(env, track, clock, time);
  (is_send != JNI_FALSE ? Extrae_send_at : Extrae_receive_at)(&place, partner, tag, size, id);
}

NATIVE_METHOD(jlong, beginFlowAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time) {
  const extrae_place_t place = place_of(env, track, clock, time);
  return static_cast<jlong>(Extrae_begin_flow_at(&place));
}

NATIVE_METHOD(void, endFlowAt, JNIEnv* env, jclass, jlong track, jint clock, jlong time, jlong flow) {
  const extrae_place_t place = place_of(env, track, clock, time);
  Extrae_end_flow_at(&place, flow);
}
