extrae_module(config IN_HOST
  SOURCES absent_modules.cpp ignored.cpp misspellings.cpp output_names.cpp parent_run.cpp settings.cpp
          value_store.cpp values.cpp xml_settings.cpp
  USES extrae_platform)
if(EXTRAE_HAS_XML)
  target_sources(extrae_config PRIVATE xml_file_expat.cpp)
  target_link_libraries(extrae_config PRIVATE extrae_with_expat)
else()
  target_sources(extrae_config PRIVATE xml_file_none.cpp)
endif()
set(once absent_modules.cpp ignored.cpp misspellings.cpp output_names.cpp parent_run.cpp settings.cpp values.cpp xml_settings.cpp)
extrae_runs_rarely(xml_file_expat.cpp ${once})
extrae_compile_by_folder(extrae_config ${once})
