// Records the JVM's garbage collections. The JVM reports them while all its threads are stopped, and
// recording can wait for the disk. So the callbacks only note the time, and a thread of ours records it.
#pragma once

#include <jvmti.h>

#include "extrae/types.h"

namespace extrae::jni {

// Extrae's numbers.
inline constexpr extrae_type_t kCollectionType = 48000001;
inline constexpr unsigned kOthersState = 15;

// False if there is no thread to be had.
bool start_recording_collections();

void JNICALL on_collection_start(jvmtiEnv* tool);
void JNICALL on_collection_finish(jvmtiEnv* tool);

// For the JVM's end: waits a moment for collections that a stalled disk has held back.
void finish_recording_collections();

}  // namespace extrae::jni
