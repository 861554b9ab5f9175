// The C++ part of a process that has three languages: Python calls it, and it starts a JVM.
#include <jni.h>

#include "extrae/tracer.h"

extern "C" [[gnu::visibility("default")]] int call_java(char* class_path_option) {
  JavaVMOption option{class_path_option, nullptr};
  JavaVMInitArgs arguments{JNI_VERSION_1_8, 1, &option, JNI_FALSE};
  JavaVM* jvm = nullptr;
  JNIEnv* java = nullptr;
  if (JNI_CreateJavaVM(&jvm, reinterpret_cast<void**>(&java), &arguments) != JNI_OK) return 1;
  jclass guest = java->FindClass("Guest");
  if (guest == nullptr) return 2;
  const extrae_region_t region = Extrae_define_region("C++", nullptr, 0);
  Extrae_enter(region);
  java->CallStaticVoidMethod(guest, java->GetStaticMethodID(guest, "work", "()V"));
  Extrae_leave(region);
  return java->ExceptionCheck();
}
