# A CUPTI that hands out synthetic records, with the real one's name and headers.
add_library(stand_in_cupti SHARED stand_in_cupti.cpp)
target_include_directories(stand_in_cupti SYSTEM PRIVATE ${EXTRAE_cupti_INCLUDE_DIR} ${EXTRAE_cuda_INCLUDE_DIR})
set_target_properties(stand_in_cupti PROPERTIES OUTPUT_NAME cupti SUFFIX .so.13 CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
