option(EXTRAE_BUILD_PYTHON "Build the Python packages, if there are Python's headers" ${PROJECT_IS_TOP_LEVEL})

set(is_wheel OFF)
if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  set(is_wheel ON)
endif()

set(has_python OFF)
# Left to itself, a cross build would find this machine's headers.
if(EXTRAE_BUILD_PYTHON AND (NOT CMAKE_CROSSCOMPILING OR Python_INCLUDE_DIR))
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
  # A free-threaded Python has no stable ABI.
  if(Python_FOUND AND NOT Python_SOABI MATCHES "^cpython-[0-9]+t")
    set(has_python ON)
  endif()
endif()
set(needs "the headers of CPython 3.10 or later, with the GIL; Debian: python3-dev")
add_feature_info(python has_python "the extrae and pyextrae packages (needs ${needs})")
if(NOT has_python)
  if(is_wheel)
    message(FATAL_ERROR "The extrae-sdk package needs ${needs}.")
  endif()
  return()
endif()

# Extrae keeps pyextrae here, so this is where its users' scripts look.
set(packages ${PROJECT_BINARY_DIR}/libexec)

add_library(extrae_python MODULE native/arguments.cpp native/control.cpp native/here.cpp native/module.cpp
  native/records.cpp native/region.cpp)
target_compile_definitions(extrae_python PRIVATE Py_LIMITED_API=0x030A0000 PY_SSIZE_T_CLEAN)
target_link_libraries(extrae_python PRIVATE extrae Python::Module)
extrae_runs_in_host(extrae_python)
# Not extrae_host_library: Python's symbols stay undefined, for the interpreter to supply.
target_link_options(extrae_python PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--exclude-libs,ALL,--gc-sections,--as-needed,-z,nodelete)
set_target_properties(extrae_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY ${packages}/extrae BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../../lib)
if(EXTRAE_BUILD_COMMAND)
  add_dependencies(extrae_python extrae_cli)
endif()

if(is_wheel)
  # In a wheel the package's own folder is the prefix.
  set_target_properties(extrae_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
  set(destination .)
  set(component COMPONENT wheel)
  install(TARGETS extrae LIBRARY DESTINATION extrae/lib ${component} NAMELINK_SKIP)
  install(TARGETS extrae_cli RUNTIME DESTINATION extrae/bin ${component})
  install(DIRECTORY ${EXTRAE_LICENSE_DIR}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled ${component})
else()
  set(destination libexec)
  set(component)
endif()
install(TARGETS extrae_python LIBRARY DESTINATION ${destination}/extrae ${component})

foreach(package extrae pyextrae)
  file(GLOB files CONFIGURE_DEPENDS ${package}/*.py ${package}/*.pyi ${package}/py.typed)
  install(FILES ${files} DESTINATION ${destination}/${package} ${component})
  file(MAKE_DIRECTORY ${packages}/${package})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${packages}/${package}/${name} SYMBOLIC)
  endforeach()
endforeach()
