# Builds for PORTABLE_PLATFORM, such as linux-aarch64-musl, with what scripts/portable.sh has put in PORTABLE_TOOLS.

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES PORTABLE_PLATFORM PORTABLE_TOOLS)
set(CMAKE_SYSTEM_NAME Linux)
string(REGEX MATCH "x86_64|aarch64" CMAKE_SYSTEM_PROCESSOR ${PORTABLE_PLATFORM})

set(gnu_tools ${PORTABLE_TOOLS}/gcc/bin/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu)
if(PORTABLE_PLATFORM MATCHES "musl$")
  set(CMAKE_C_COMPILER ${PORTABLE_TOOLS}/zig/${CMAKE_SYSTEM_PROCESSOR}-cc)
  set(CMAKE_CXX_COMPILER ${PORTABLE_TOOLS}/zig/${CMAKE_SYSTEM_PROCESSOR}-c++)
  # musl under the name that Alpine gives it, by which auditwheel knows a wheel for musl.
  foreach(kind EXE MODULE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "\"${PORTABLE_TOOLS}/${PORTABLE_PLATFORM}/libc.so.1\"")
  endforeach()
else()
  set(CMAKE_C_COMPILER ${gnu_tools}-gcc)
  set(CMAKE_CXX_COMPILER ${gnu_tools}-g++)
endif()
foreach(tool ar ld nm objcopy objdump ranlib strip)
  string(TOUPPER ${tool} name)
  string(REGEX REPLACE "^LD$" LINKER name ${name})
  set(CMAKE_${name} ${gnu_tools}-${tool} CACHE FILEPATH "")
endforeach()

# Nothing may come from this machine's headers and libraries.
set(CMAKE_FIND_ROOT_PATH ${PORTABLE_TOOLS}/${PORTABLE_PLATFORM})
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
