# The agent bundles ASM, so unlike the rest it is built by Maven, which needs its repository.

# Without the agent, it says so.
configure_file(extraej.sh ${EXTRAE_BIN_DIR}/extraej COPYONLY)
install(PROGRAMS extraej.sh DESTINATION bin RENAME extraej)

option(EXTRAE_BUILD_AGENT "Build the Java agent, if there is Maven" ON)
set(has_agent OFF)
if(EXTRAE_BUILD_AGENT AND EXTRAE_MAVEN)
  set(has_agent ON)
  extrae_maven_module(extrae_agent "Java agent" EXTRAE_BUILD_AGENT
    extrae-agent/extrae-agent-${PROJECT_VERSION}.jar extrae-agent.jar)
endif()
add_feature_info(java-agent has_agent "extrae-agent.jar, for extraej (needs Maven and a network; Debian: maven)")
