option(EXTRAE_BUILD_PYTHON "Build the Python packages, if there are Python's headers" ${PROJECT_IS_TOP_LEVEL})

set(has_python OFF)
if(EXTRAE_BUILD_PYTHON AND CMAKE_CROSSCOMPILING)
  # The stable ABI needs only the target's headers. A search would find this machine's.
  if(EXISTS "${Python_INCLUDE_DIR}/patchlevel.h")
    file(STRINGS ${Python_INCLUDE_DIR}/patchlevel.h has_python REGEX "^#define PY_MINOR_VERSION[ \t]+[1-9][0-9]")
    set(Python_INCLUDE_DIRS ${Python_INCLUDE_DIR})
  endif()
elseif(EXTRAE_BUILD_PYTHON)
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
  # A free-threaded Python has no stable ABI.
  if(Python_FOUND AND NOT Python_SOABI MATCHES "^cpython-[0-9]+t")
    set(has_python ON)
  endif()
endif()
set(needs "the headers of CPython 3.10 or later, with the GIL; Debian: python3-dev")
add_feature_info(python has_python "the extrae and pyextrae packages (needs ${needs})")
if(NOT has_python)
  if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "The extrae-sdk package needs ${needs}.")
  endif()
  return()
endif()

# Extrae keeps pyextrae here, so this is where its users' scripts look.
set(packages ${PROJECT_BINARY_DIR}/libexec)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} native/*.cpp)
add_library(extrae_python_objects OBJECT ${sources})
target_compile_definitions(extrae_python_objects PRIVATE Py_LIMITED_API=0x030A0000 PY_SSIZE_T_CLEAN)
target_include_directories(extrae_python_objects SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_link_libraries(extrae_python_objects PUBLIC extrae)
extrae_runs_in_host(extrae_python_objects)

# Links the extension into `directory`, to find the runtime by `run_path`.
function(extrae_python_extension target directory run_path)
  add_library(${target} MODULE)
  target_link_libraries(${target} PRIVATE extrae_python_objects)
  # Not extrae_host_library: Python's symbols stay undefined, for the interpreter to supply.
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc ${EXTRAE_OWN_SYMBOLS_FIRST}
    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map,--gc-sections,-z,nodelete)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
    LIBRARY_OUTPUT_DIRECTORY ${directory} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${run_path})
endfunction()

extrae_python_extension(extrae_python ${packages}/extrae $ORIGIN/../../lib)
if(EXTRAE_BUILD_COMMAND)
  add_dependencies(extrae_python extrae_cli)
endif()
install(TARGETS extrae_python LIBRARY DESTINATION libexec/extrae)

foreach(package extrae pyextrae)
  file(GLOB files_of_${package} CONFIGURE_DEPENDS ${package}/*.py ${package}/*.pyi ${package}/py.typed)
  install(FILES ${files_of_${package}} DESTINATION libexec/${package})
  file(MAKE_DIRECTORY ${packages}/${package})
  foreach(file IN LISTS files_of_${package})
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${packages}/${package}/${name} SYMBOLIC)
  endforeach()
endforeach()

if(PROJECT_IS_TOP_LEVEL AND EXTRAE_BUILD_COMMAND)
  include(Wheel.cmake)
endif()
