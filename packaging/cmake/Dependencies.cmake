# Libraries, all from Debian. The headless programs use them as headers only, so that at run time they need nothing
# but the C and C++ runtimes and the OpenCL loader.

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)

function(ndtune_require_header header package)
    string(MAKE_C_IDENTIFIER "NDTUNE_${header}" variable)
    find_path(${variable} "${header}")
    if(NOT ${variable})
        message(FATAL_ERROR "<${header}> is missing. On Debian and Ubuntu it is in ${package}.")
    endif()
    include_directories(SYSTEM "${${variable}}")
endfunction()

ndtune_require_header(boost/math/distributions/students_t.hpp libboost-dev)
ndtune_require_header(eigen3/Eigen/Core libeigen3-dev)
ndtune_require_header(cereal/cereal.hpp libcereal-dev)
ndtune_require_header(flatbuffers/flatbuffers.h libflatbuffers-dev)
ndtune_require_header(fmt/core.h libfmt-dev)
ndtune_require_header(nlohmann/json.hpp nlohmann-json3-dev)
ndtune_require_header(xxhash.h libxxhash-dev)
# The embedded tuner needs none of these.
if(PROJECT_IS_TOP_LEVEL)
    ndtune_require_header(CL/opencl.hpp opencl-clhpp-headers)
    ndtune_require_header(CLI/CLI.hpp libcli11-dev)
    ndtune_require_header(stb/stb_image.h libstb-dev)
    ndtune_require_header(toml++/toml.h libtomlplusplus-dev)
endif()

if(NDTUNE_GUI)
    find_package(Qt6 REQUIRED COMPONENTS Widgets PrintSupport)
    find_package(QCustomPlotQt6 REQUIRED)
    # Qt 6.4's moc cannot parse libstdc++'s <concepts>, so it is told that it has read it.
    list(APPEND CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
endif()
