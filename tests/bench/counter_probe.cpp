// The benchmarks' unit, and the least that any JNI tracer could cost, for the JVM.
#include <jni.h>

#include "shared/platform/cpu_counter.h"

extern "C" JNIEXPORT jlong JNICALL Java_io_extraesdk_bench_CpuCounter_read(JNIEnv*, jclass, jint times) {
  uint64_t sum = 0;
  for (jint done = 0; done < times; ++done) sum += extrae::platform::read_cpu_counter();
  return static_cast<jlong>(sum);
}
