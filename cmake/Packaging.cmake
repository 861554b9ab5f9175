# Headers, and the files by which other builds find an install. None of them holds the prefix.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/ DESTINATION include)
foreach(name extrae extrae_user_events mpitrace_user_events extrae_types extrae_internals extrae_version)
  configure_file(cmake/forwarding_header.h.in include/${name}.h COPYONLY)
  install(FILES ${PROJECT_BINARY_DIR}/include/${name}.h DESTINATION include)
endforeach()

add_library(extrae_tracy INTERFACE)
add_library(Extrae::tracy ALIAS extrae_tracy)
set_target_properties(extrae_tracy PROPERTIES EXPORT_NAME tracy)
target_include_directories(extrae_tracy SYSTEM INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/extrae/compat> $<INSTALL_INTERFACE:include/extrae/compat>)
target_compile_definitions(extrae_tracy INTERFACE TRACY_ENABLE)
target_link_libraries(extrae_tracy INTERFACE extrae)
install(TARGETS extrae_tracy EXPORT ExtraeTargets)

install(EXPORT ExtraeTargets NAMESPACE Extrae:: DESTINATION lib/cmake/Extrae)
write_basic_package_version_file(ExtraeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/ExtraeConfig.cmake cmake/ExtraeFortran.cmake ${PROJECT_BINARY_DIR}/ExtraeConfigVersion.cmake
  DESTINATION lib/cmake/Extrae)

configure_file(cmake/extrae.pc.in extrae.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/extrae.pc DESTINATION lib/pkgconfig)
install(DIRECTORY cmake/toolchains DESTINATION share/extrae)
install(FILES cmake/extrae.sh DESTINATION etc)
install(FILES LICENSE NOTICE DESTINATION share/doc/extrae)
install(DIRECTORY ${EXTRAE_LICENSE_DIR} DESTINATION share/doc/extrae)
