#include <jni.h>

#include "counter_read.h"

extern "C" JNIEXPORT jdouble JNICALL Java_CallCost_counterReadNanos(JNIEnv*, jclass, jint reads) {
  return counter_read_ns(reads);
}
