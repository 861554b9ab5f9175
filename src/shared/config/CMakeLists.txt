extrae_module(config IN_HOST
  SOURCES absent_modules.cpp category_choice.cpp ignored.cpp misspellings.cpp output_names.cpp parent_run.cpp
          settings.cpp value_store.cpp values.cpp xml_settings.cpp
  USES extrae_platform)
# This code and expat call none of the host's, and read files only while cancellation is held back. So nothing unwinds
# through them, and their tables for that would add 20 KB to the runtime.
target_compile_options(extrae_config PRIVATE
  "$<$<NOT:$<CONFIG:Debug>>:-fno-asynchronous-unwind-tables;-fno-unwind-tables>")
if(EXTRAE_HAS_XML)
  target_sources(extrae_config PRIVATE xml_file_expat.cpp)
  add_custom_command(OUTPUT libexpat.a
    COMMAND ${CMAKE_OBJCOPY} --enable-deterministic-archives --remove-section=.eh_frame --remove-section=.rela.eh_frame
            ${EXTRAE_expat_LIBRARY} libexpat.a
    DEPENDS ${EXTRAE_expat_LIBRARY} VERBATIM)
  target_sources(extrae_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/libexpat.a)
  target_link_libraries(extrae_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/libexpat.a extrae_with_expat)
else()
  target_sources(extrae_config PRIVATE xml_file_none.cpp)
endif()
set(once absent_modules.cpp category_choice.cpp ignored.cpp misspellings.cpp output_names.cpp parent_run.cpp
  settings.cpp values.cpp xml_settings.cpp)
extrae_runs_rarely(value_store.cpp xml_file_expat.cpp ${once})
extrae_compile_by_folder(extrae_config ${once})
