# Builds the agent's jar; run with cmake -P. Maven needs its repository, so only a build with tests fails without.
# Takes MAVEN, POM, BUILD_DIR, VERSION, JAR and REQUIRED.

file(REMOVE ${JAR})
execute_process(
  COMMAND ${MAVEN} --batch-mode --quiet --file ${POM} --projects agent --also-make package
    -Dextrae.build=${BUILD_DIR} -Dmaven.test.skip -Dmaven.javadoc.skip -Dmaven.source.skip
  TIMEOUT 600 RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
if(status EQUAL 0)
  file(COPY_FILE ${BUILD_DIR}/java/maven/extrae-agent/extrae-agent-${VERSION}.jar ${JAR})
  file(TOUCH ${JAR})
elseif(REQUIRED)
  message(FATAL_ERROR "Maven could not build the Java agent (${status}):\n${log}")
else()
  file(WRITE ${BUILD_DIR}/java/agent/maven.log "${log}")
  message(NOTICE "The Java agent is left out, because Maven failed; is there a network? The reason is in "
    "${BUILD_DIR}/java/agent/maven.log, and -DEXTRAE_BUILD_AGENT=OFF stops these attempts.")
endif()
