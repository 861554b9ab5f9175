file(GLOB page_files CONFIGURE_DEPENDS page/*.js page/*.css page/*.html)
add_custom_command(OUTPUT page_sources.cpp DEPENDS embed_page.cmake ${page_files}
  COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page -DOUTPUT=page_sources.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  VERBATIM)

extrae_module(export_html
  SOURCES arrow_sample.cpp detail.cpp html.cpp lane_encoder.cpp lane_router.cpp names.cpp page_file.cpp styles.cpp
    outline.cpp traffic.cpp ${CMAKE_CURRENT_BINARY_DIR}/page_sources.cpp
  USES extrae_analysis extrae_io extrae_model extrae_report extrae_with_json extrae_with_libdeflate)
