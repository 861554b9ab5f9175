target_sources(extrae_tests PRIVATE judge.cpp round.cpp stretch.cpp writers.cpp)

add_executable(unloading_host unloading_host.cpp)
target_include_directories(unloading_host PRIVATE ../..)
target_link_libraries(unloading_host PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(unloading_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(extrae_tests unloading_host)

# A plugin that is the static library and no more.
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(static_plugin MODULE ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
target_link_libraries(static_plugin PRIVATE Extrae::extrae_static)
target_link_options(static_plugin PRIVATE LINKER:-u,Extrae_event)
set_target_properties(static_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(extrae_tests static_plugin)
