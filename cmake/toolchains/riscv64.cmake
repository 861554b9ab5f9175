set(CMAKE_SYSTEM_PROCESSOR riscv64)
set(CMAKE_LIBRARY_ARCHITECTURE riscv64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/GnuCrossTools.cmake)
