# The install component `wheel`: the files of the extrae-sdk package but for its metadata. The target extrae_wheel
# builds them. The folder of the package `extrae` is their prefix, and a wheel can hold no symbolic link.

set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)

extrae_python_extension(extrae_wheel ${CMAKE_CURRENT_BINARY_DIR}/wheel $ORIGIN/lib)
add_dependencies(extrae_wheel extrae_cli)
install(TARGETS extrae_wheel LIBRARY DESTINATION extrae ${in_wheel})
install(TARGETS extrae LIBRARY DESTINATION extrae/lib ${in_wheel} NAMELINK_SKIP)
install(TARGETS extrae_cli RUNTIME DESTINATION extrae/bin ${in_wheel})
install(FILES ${files_of_extrae} DESTINATION extrae ${in_wheel})
install(FILES ${files_of_pyextrae} DESTINATION pyextrae ${in_wheel})
# For `extrae cc`.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION extrae ${in_wheel})

set(licenses licenses/bundled)
if(SKBUILD_METADATA_DIR)
  set(licenses ${SKBUILD_METADATA_DIR}/${licenses})
endif()
install(DIRECTORY ${EXTRAE_LICENSE_DIR}/ DESTINATION ${licenses} ${in_wheel})

# Not openmp and cuda, which need other libraries when they run.
set(libraries extrae_mpi_openmpi extrae_mpi_mpich extrae_preload_runtime
  extrae_seqtrace extrae_pttrace extrae_mpitrace extrae_ptmpitrace)
foreach(module counters functions heap io mpi pthread sampling shmem)
  list(APPEND libraries extrae-${module} extrae_preload_${module})
endforeach()
foreach(library IN LISTS libraries)
  if(NOT TARGET ${library})
    continue()
  endif()
  add_dependencies(extrae_wheel ${library})
  install(TARGETS ${library} LIBRARY DESTINATION extrae/lib ${in_wheel})
  # These are filters, so a copy brings in no second runtime or module.
  get_property(other_names TARGET ${library} PROPERTY EXTRAE_OTHER_NAMES)
  foreach(name IN LISTS other_names)
    install(PROGRAMS $<TARGET_FILE:${library}> DESTINATION extrae/lib RENAME ${name} ${in_wheel})
  endforeach()
endforeach()
# Without that filter, a script of the linker's stands for the link that -lextrae needs.
if(NOT TARGET extrae_seqtrace)
  file(CONFIGURE OUTPUT libextrae.so CONTENT "INPUT(libextrae.so.1)\n")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libextrae.so DESTINATION extrae/lib ${in_wheel})
endif()
