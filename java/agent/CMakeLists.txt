# The agent bundles ASM, so unlike the rest it is built by Maven, which needs its repository.

# Without the agent, it says so.
configure_file(extraej.sh ${EXTRAE_BIN_DIR}/extraej COPYONLY)
install(PROGRAMS extraej.sh DESTINATION bin RENAME extraej)

option(EXTRAE_BUILD_AGENT "Build the Java agent, if there is Maven" ON)
find_program(EXTRAE_MAVEN mvn)
set(has_agent OFF)
if(EXTRAE_BUILD_AGENT AND EXTRAE_MAVEN)
  set(has_agent ON)
  set(agent_jar ${PROJECT_BINARY_DIR}/share/java/extrae-agent.jar)
  file(GLOB_RECURSE agent_sources CONFIGURE_DEPENDS src/main/*)
  add_custom_command(OUTPUT ${agent_jar}
    COMMAND ${CMAKE_COMMAND} -DMAVEN=${EXTRAE_MAVEN} -DPOM=${PROJECT_SOURCE_DIR}/java/pom.xml
      -DBUILD_DIR=${PROJECT_BINARY_DIR} -DVERSION=${PROJECT_VERSION} -DJAR=${agent_jar}
      -DREQUIRED=${EXTRAE_BUILD_TESTS} -P ${CMAKE_CURRENT_SOURCE_DIR}/run_maven.cmake
    DEPENDS ${agent_sources} pom.xml ../pom.xml ../sdk/pom.xml run_maven.cmake
      ${PROJECT_BINARY_DIR}/share/java/extrae-sdk.jar
    COMMENT "Building extrae-agent.jar with Maven" VERBATIM)
  add_custom_target(extrae_agent ALL DEPENDS ${agent_jar})
  add_dependencies(extrae_agent extrae_jar)
  install(FILES ${agent_jar} DESTINATION share/java OPTIONAL)
endif()
add_feature_info(java-agent has_agent "extrae-agent.jar, for extraej (needs Maven and a network; Debian: maven)")
