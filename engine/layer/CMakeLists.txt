ndtune_folder_sources(sources)
add_library(ndtune-layer MODULE ${sources})
target_link_libraries(ndtune-layer PRIVATE ndtune_capture ndtune_clinfo ndtune_space ${CMAKE_DL_LIBS})
# It lives in other people's programs: it exports its two entry points only, and stays for their exit handlers.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(ndtune-layer PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete" "LINKER:--gc-sections")
set_target_properties(ndtune-layer PROPERTIES LINK_DEPENDS "${exports}")
