# Builds one module with Maven; run with cmake -P. Maven needs its repository, so only a build with tests fails without.
# Takes MAVEN, BUILD_DIR, MODULE, PRODUCT (under Maven's output), TARGET_FILE, TITLE, OPTION and REQUIRED.

file(REMOVE ${TARGET_FILE})
execute_process(
  COMMAND ${MAVEN} --batch-mode --quiet --file ${CMAKE_CURRENT_LIST_DIR}/pom.xml --projects ${MODULE} --also-make package
    -Dextrae.build=${BUILD_DIR} -Dmaven.test.skip -Dmaven.javadoc.skip -Dmaven.source.skip
  TIMEOUT 600 RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
if(status EQUAL 0)
  file(COPY_FILE ${BUILD_DIR}/java/maven/${PRODUCT} ${TARGET_FILE})
  file(TOUCH ${TARGET_FILE})
elseif(REQUIRED)
  message(FATAL_ERROR "Maven could not build the ${TITLE} (${status}):\n${log}")
else()
  file(WRITE ${BUILD_DIR}/java/${MODULE}/maven.log "${log}")
  message(NOTICE "The ${TITLE} is left out, because Maven failed; is there a network? The reason is in "
    "${BUILD_DIR}/java/${MODULE}/maven.log, and -D${OPTION}=OFF stops these attempts.")
endif()
