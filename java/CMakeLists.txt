include(UseJava)

add_library(javaseqtrace SHARED jni/java_values.cpp jni/jvm.cpp jni/wrapper.cpp)
target_include_directories(javaseqtrace SYSTEM PRIVATE ${EXTRAE_JNI_INCLUDE_DIR} ${EXTRAE_JNI_INCLUDE_DIR}/linux)
target_link_libraries(javaseqtrace PRIVATE extrae)
extrae_host_library(javaseqtrace ${CMAKE_CURRENT_SOURCE_DIR}/jni/exports.map)
set_target_properties(javaseqtrace PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS javaseqtrace LIBRARY DESTINATION lib)
extrae_other_names(lib libjavaseqtrace.so libjavatrace.so)

set(CMAKE_JAVA_COMPILE_FLAGS ${EXTRAE_JAVAC_FLAGS})
set(package sdk/src/main/java/es/bsc/cepbatools/extrae)
add_jar(extrae_jar SOURCES ${package}/NativeLibrary.java ${package}/Wrapper.java
  OUTPUT_NAME extrae-sdk OUTPUT_DIR ${PROJECT_BINARY_DIR}/share/java)
install_jar(extrae_jar DESTINATION share/java)
extrae_other_names(lib ../share/java/extrae-sdk.jar javatrace.jar)
