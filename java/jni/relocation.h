// Serves the jar's class Relocation, which binds the native methods after a shading tool has moved them.
#pragma once

#include <jni.h>

namespace extrae::jni {

// For JNI_OnLoad. It registers Relocation.bind in the package of the Loader that is loading the shim, if any.
void offer_binding(JNIEnv* env);

}  // namespace extrae::jni
