// The system properties extrae.NAME, which are settings.
#pragma once

#include <jni.h>

namespace extrae::jni {

// Passes on each one that names a setting.
void read_properties(JNIEnv* env);

// Reports those that name none. Call it once the settings have been applied.
void report_unknown_properties(JNIEnv* env);

}  // namespace extrae::jni
