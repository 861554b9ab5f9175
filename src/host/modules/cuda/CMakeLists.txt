# Only headers are needed. CUPTI is opened when a program starts CUDA.
set(toolkits ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda)
find_path(EXTRAE_cupti_INCLUDE_DIR cupti_activity.h HINTS ${toolkits} PATH_SUFFIXES include extras/CUPTI/include)
find_path(EXTRAE_cuda_INCLUDE_DIR cuda.h HINTS ${EXTRAE_cupti_INCLUDE_DIR} ${toolkits} PATH_SUFFIXES include)
set(has_cuda OFF)
if(EXTRAE_cupti_INCLUDE_DIR AND EXTRAE_cuda_INCLUDE_DIR AND NOT EXTRAE_IS_MUSL)
  file(STRINGS ${EXTRAE_cuda_INCLUDE_DIR}/cuda.h has_cuda REGEX "^#define CUDA_VERSION 1[23][0-9][0-9][0-9]$")
endif()
add_feature_info(cuda has_cuda
  "the cuda module (needs glibc, and the headers of CUDA 12 or 13 with CUPTI's; set CUDAToolkit_ROOT)")
if(NOT has_cuda)
  return()
endif()

extrae_instrumentation(cuda absence.cpp activities.cpp calls.cpp collector.cpp cupti_library.cpp launches.cpp module.cpp
  event_types.cpp ../../../shared/symbols/elf_file.cpp)
target_include_directories(extrae-cuda SYSTEM PRIVATE ${EXTRAE_cupti_INCLUDE_DIR} ${EXTRAE_cuda_INCLUDE_DIR})
target_link_libraries(extrae-cuda PRIVATE extrae_format extrae_platform)
extrae_use_host_headers(extrae-cuda)
extrae_place_of_build(cupti_library.cpp EXTRAE_CUPTI_ROOT ${EXTRAE_cupti_INCLUDE_DIR})

if(EXTRAE_BUILD_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/host/modules/cuda ${PROJECT_BINARY_DIR}/tests/cuda)
endif()
