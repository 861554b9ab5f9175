# Apart from two loops below, -O3 does more to the build's time than to a merge's.
add_compile_options($<$<CONFIG:Release>:-O2>)

file(CONFIGURE OUTPUT offline_headers.cpp CONTENT "")
add_library(extrae_offline_headers OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/offline_headers.cpp)
target_include_directories(extrae_offline_headers PRIVATE ..)
target_link_libraries(extrae_offline_headers PRIVATE extrae_with_fmt Threads::Threads)
target_precompile_headers(extrae_offline_headers PRIVATE <algorithm> <array> <charconv> <chrono> <cmath> <deque> <filesystem>
  <functional> <future> <map> <memory> <numeric> <optional> <queue> <ranges> <set> <span> <string> <unordered_map>
  <unordered_set> <variant> <vector> <fmt/format.h> model/trace.h)

add_subdirectory(io)
add_subdirectory(parallel)

file(GLOB page_files CONFIGURE_DEPENDS write/html/page/*)
add_custom_command(OUTPUT page_sources.cpp DEPENDS write/html/embed_page.cmake ${page_files}
  COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/write/html/page -DOUTPUT=page_sources.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/write/html/embed_page.cmake
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp ../shared/symbols/*.cpp)
list(FILTER sources EXCLUDE REGEX "^(io|parallel)/")
if(NOT EXTRAE_HAS_OTF2)
  list(FILTER sources EXCLUDE REGEX "/otf2/")
endif()
extrae_module(offline SOURCES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_sources.cpp
  USES extrae_fold extrae_io extrae_rules extrae_with_json extrae_with_protozero extrae_with_rapidjson extrae_with_zstd
    ${CMAKE_DL_LIBS})
extrae_use_offline_headers(extrae_offline)
set(seldom_run ${sources})
list(FILTER seldom_run INCLUDE REGEX "^(analyse/(critical_path|tables)|open|read/nextflow|read/raw/(clocks|profile|rows))/")
extrae_optimise_lightly(${seldom_run})
# gcc limits what inlining may add to a large file, which would cost these loops over every event a tenth of a merge.
set(loops read/raw/replay/stream_player.cpp read/raw/survey/survey.cpp)
set_source_files_properties(${loops} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
list(REMOVE_ITEM sources ${loops})
extrae_compile_by_folder(extrae_offline ${sources})
if(EXTRAE_HAS_OTF2)
  target_link_libraries(extrae_offline PUBLIC extrae_with_otf2)
  target_compile_definitions(extrae_offline PUBLIC EXTRAE_HAS_OTF2)
endif()
