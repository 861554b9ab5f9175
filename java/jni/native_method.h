#pragma once

#include <jni.h>

// Declares a method of io.extraesdk.internal.Native.
#define NATIVE_METHOD(result, name, ...) \
  extern "C" JNIEXPORT result JNICALL Java_io_extraesdk_internal_Native_##name(__VA_ARGS__)
