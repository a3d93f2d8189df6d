# What any OpenCL client needs, without the problem format: the layer and the embedded tuner link only this.
add_library(ndtune_clinfo STATIC deviceinfo.cpp errornames.cpp eventtimes.cpp)
target_link_libraries(ndtune_clinfo PUBLIC ndtune_base OpenCL::OpenCL)
target_compile_definitions(ndtune_clinfo PUBLIC "$<BUILD_INTERFACE:CL_TARGET_OPENCL_VERSION=300>"
                                                "$<BUILD_INTERFACE:CL_USE_DEPRECATED_OPENCL_1_2_APIS>")

ndtune_library(opencl ndtune_clinfo ndtune_problem ndtune_search)
get_target_property(sources ndtune_opencl SOURCES)
list(FILTER sources EXCLUDE REGEX "/(deviceinfo|errornames|eventtimes)\\.cpp$")
set_target_properties(ndtune_opencl PROPERTIES SOURCES "${sources}")
target_compile_options(ndtune_opencl PRIVATE -O1)
