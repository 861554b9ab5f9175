# The plugin is compiled against Nextflow, which comes from Maven's repository.

option(EXTRAE_BUILD_NEXTFLOW "Build the Nextflow plugin, if there is Maven" ${EXTRAE_BUILD_AGENT})
set(has_plugin OFF)
if(EXTRAE_BUILD_NEXTFLOW AND EXTRAE_BUILD_COMMAND AND EXTRAE_MAVEN)
  set(has_plugin ON)
  set(zip nf-extrae-${PROJECT_VERSION}.zip)
  extrae_maven_module(extrae_nextflow "Nextflow plugin" EXTRAE_BUILD_NEXTFLOW nf-extrae/${zip} ${zip})
  # Both build the SDK's module first, in one folder.
  if(TARGET extrae_agent)
    add_dependencies(extrae_nextflow extrae_agent)
  endif()
endif()
add_feature_info(nextflow has_plugin "the nf-extrae plugin (needs Maven and a network; Debian: maven)")
