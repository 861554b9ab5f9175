# The SDK's jar, built without Maven, which needs a network. It is stored uncompressed, since inflating the command
# would take longer than all the rest of loading.

set(jar ${PROJECT_BINARY_DIR}/share/java/extrae-sdk.jar)
set(manifest ${CMAKE_CURRENT_SOURCE_DIR}/sdk/src/main/manifest/MANIFEST.MF)
set(module_info ${CMAKE_CURRENT_SOURCE_DIR}/sdk/src/main/java9/module-info.java)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS sdk/src/main/java/*.java)
set(compile_module_info "")
if(Java_VERSION VERSION_GREATER_EQUAL 9)
  set(compile_module_info COMMAND ${Java_JAVAC_EXECUTABLE} --release 9 -Xlint:-options
    --patch-module io.extraesdk=classes -d classes/META-INF/versions/9 ${module_info})
endif()
add_custom_command(OUTPUT ${jar}
  COMMAND ${CMAKE_COMMAND} -E rm -rf classes
  COMMAND ${CMAKE_COMMAND} -E make_directory classes ${PROJECT_BINARY_DIR}/share/java
  COMMAND ${Java_JAVAC_EXECUTABLE} ${EXTRAE_JAVAC_FLAGS} -d classes ${sources}
  ${compile_module_info}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${resources} classes
  COMMAND ${Java_JAR_EXECUTABLE} c0fm ${jar} ${manifest} -C classes .
  DEPENDS ${sources} ${module_info} ${manifest} ${bundled} COMMENT "Building extrae-sdk.jar" VERBATIM)
add_custom_target(extrae_jar ALL DEPENDS ${jar})
add_dependencies(extrae_jar extrae_jar_resources)
set_target_properties(extrae_jar PROPERTIES JAR_FILE ${jar})
install(FILES ${jar} DESTINATION share/java)
