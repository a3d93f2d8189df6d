ndtune_library(qt ndtune_base ndtune_space ndtune_search Qt6::Core Threads::Threads)
foreach(part table measure problem exchange capture session)
    target_link_libraries(ndtune_qt PUBLIC $<TARGET_NAME_IF_EXISTS:ndtune_${part}>)
endforeach()
set_target_properties(ndtune_qt PROPERTIES AUTOMOC ON)
target_compile_options(ndtune_qt PRIVATE -O1)
# These visit every trial on each redraw.
set_source_files_properties(chart.cpp runindex.cpp spacegrid.cpp PROPERTIES COMPILE_OPTIONS -O2)
