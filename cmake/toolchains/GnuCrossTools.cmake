# What the toolchain files share: compilers that are named after their target, as Debian's are. They serve both
# this project and programs that use it.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${CMAKE_LIBRARY_ARCHITECTURE}-gcc)
set(CMAKE_CXX_COMPILER ${CMAKE_LIBRARY_ARCHITECTURE}-g++)
set(CMAKE_Fortran_COMPILER ${CMAKE_LIBRARY_ARCHITECTURE}-gfortran)

# Or pkg-config would offer this machine's libraries, MPI among them.
if(NOT DEFINED ENV{PKG_CONFIG_LIBDIR})
  set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pkgconfig)
endif()

find_program(EXTRAE_QEMU NAMES qemu-${CMAKE_SYSTEM_PROCESSOR} qemu-${CMAKE_SYSTEM_PROCESSOR}-static NO_CMAKE_FIND_ROOT_PATH)
if(EXTRAE_QEMU AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  if(CMAKE_SYSROOT)
    set(CMAKE_CROSSCOMPILING_EMULATOR ${EXTRAE_QEMU} -L ${CMAKE_SYSROOT})
  else()
    set(CMAKE_CROSSCOMPILING_EMULATOR ${EXTRAE_QEMU} -L /usr/${CMAKE_LIBRARY_ARCHITECTURE})
  endif()
endif()
