ndtune_library(qt ndtune_session Qt6::Core)
set_target_properties(ndtune_qt PROPERTIES AUTOMOC ON)
target_compile_options(ndtune_qt PRIVATE -O1)
# These visit every trial on each redraw.
set_source_files_properties(chart.cpp runindex.cpp spacegrid.cpp PROPERTIES COMPILE_OPTIONS -O2)
