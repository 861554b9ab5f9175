# Neither needs our headers or libraries. Run them with: extrae run --preload ./weak
add_executable(weak weak.c)
add_executable(lookup lookup.c)
target_link_libraries(lookup PRIVATE ${CMAKE_DL_LIBS})
# Otherwise the linker may settle that a weak symbol is absent.
set_target_properties(weak PROPERTIES POSITION_INDEPENDENT_CODE ON)
