add_library(javaseqtrace SHARED jni/collections.cpp jni/event_arrays.cpp jni/java_values.cpp jni/jvm.cpp
  jni/jvmti_agent.cpp jni/native_attributes.cpp jni/native_control.cpp jni/native_records.cpp jni/properties.cpp
  jni/relocation.cpp jni/wrapper.cpp)
target_include_directories(javaseqtrace PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(javaseqtrace SYSTEM PRIVATE ${EXTRAE_JNI_INCLUDE_DIR} ${EXTRAE_JNI_INCLUDE_DIR}/linux)
target_link_libraries(javaseqtrace PRIVATE extrae Threads::Threads ${CMAKE_DL_LIBS})
extrae_host_library(javaseqtrace ${CMAKE_CURRENT_SOURCE_DIR}/jni/exports.map)
set_target_properties(javaseqtrace PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS javaseqtrace LIBRARY DESTINATION lib)
extrae_other_names(lib libjavaseqtrace.so libjavatrace.so)

# What the jar holds beside its classes. Maven packs the same folder.
set(resources ${CMAKE_CURRENT_BINARY_DIR}/resources)
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} platform)
if(EXTRAE_IS_MUSL)
  string(APPEND platform -musl)
endif()
set(natives ${resources}/META-INF/native/${platform})
file(MAKE_DIRECTORY ${natives}/lib ${natives}/bin)
file(COPY ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE ${EXTRAE_LICENSE_DIR}
  DESTINATION ${resources}/META-INF)
set(bundled)
macro(extrae_bundle target path)
  add_custom_command(OUTPUT ${natives}/${path}
    COMMAND ${CMAKE_STRIP} -o ${natives}/${path} $<TARGET_FILE:${target}> DEPENDS ${target} VERBATIM)
  list(APPEND bundled ${natives}/${path})
endmacro()
extrae_bundle(extrae lib/libextrae.so.1)
extrae_bundle(javaseqtrace lib/libjavaseqtrace.so)
if(EXTRAE_BUILD_COMMAND)
  extrae_bundle(extrae_cli bin/extrae)
endif()
add_custom_target(extrae_jar_resources ALL DEPENDS ${bundled})

set(EXTRAE_JARS "" CACHE PATH "Has the jars and the Nextflow plugin, to be installed instead of building them")
mark_as_advanced(EXTRAE_JARS)
if(EXTRAE_JARS)
  install(DIRECTORY ${EXTRAE_JARS}/ DESTINATION share/java)
else()
  include(SdkJar.cmake)
endif()
extrae_other_names(lib ../share/java/extrae-sdk.jar javatrace.jar)

find_program(EXTRAE_MAVEN mvn)

# Has Maven build the module in the current folder, and puts its product in share/java under the given name.
function(extrae_maven_module target title option product name)
  if(EXTRAE_JARS)
    return()
  endif()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME module)
  set(file ${PROJECT_BINARY_DIR}/share/java/${name})
  set(script ${PROJECT_SOURCE_DIR}/java/run_maven.cmake)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/main/*)
  add_custom_command(OUTPUT ${file}
    COMMAND ${CMAKE_COMMAND} -DMAVEN=${EXTRAE_MAVEN} -DBUILD_DIR=${PROJECT_BINARY_DIR} -DMODULE=${module}
      -DPRODUCT=${product} -DTARGET_FILE=${file} -DTITLE=${title} -DOPTION=${option}
      -DREQUIRED=${EXTRAE_BUILD_TESTS} -P ${script}
    DEPENDS ${sources} pom.xml ../pom.xml ../sdk/pom.xml ${script} ${PROJECT_BINARY_DIR}/share/java/extrae-sdk.jar
    COMMENT "Building ${name} with Maven" VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${file})
  add_dependencies(${target} extrae_jar)
  install(FILES ${file} DESTINATION share/java OPTIONAL)
endfunction()

add_subdirectory(agent)
add_subdirectory(nextflow)
