# The manual page and the completions, which the command prints itself.

set(EXTRAE_HOST_COMMAND "" CACHE FILEPATH "For a cross build: an extrae of this release that runs on this machine")
if(NOT EXTRAE_BUILD_COMMAND)
  set(help_printer "")
elseif(EXTRAE_HOST_COMMAND)
  set(help_printer ${EXTRAE_HOST_COMMAND})
elseif(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(help_printer ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:extrae_cli>)
else()
  set(help_printer "")
endif()
add_feature_info(manual help_printer
  "the manual page and completions (a cross build needs CMAKE_CROSSCOMPILING_EMULATOR or EXTRAE_HOST_COMMAND)")
if(NOT help_printer)
  return()
endif()

set(help_files "")
macro(extrae_help_file directory name)
  set(help_file ${PROJECT_BINARY_DIR}/${directory}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${directory})
  add_custom_command(OUTPUT ${help_file}
    COMMAND ${help_printer} ${ARGN} > ${name}.part
    COMMAND ${CMAKE_COMMAND} -E rename ${name}.part ${help_file}
    DEPENDS extrae_cli VERBATIM)
  list(APPEND help_files ${help_file})
  install(FILES ${help_file} DESTINATION ${directory})
endmacro()
extrae_help_file(share/man/man1 extrae.1 manual)
extrae_help_file(share/bash-completion/completions extrae completion bash)
# Debian's zsh searches only this folder under /usr.
extrae_help_file(share/zsh/vendor-completions _extrae completion zsh)
add_custom_target(extrae_help ALL DEPENDS ${help_files})
