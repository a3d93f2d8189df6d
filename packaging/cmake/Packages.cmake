# cpack makes a Debian package of each component, and a tarball of the headless tools.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageFormats.cmake")
set(CPACK_PACKAGE_NAME ndtune)
set(CPACK_PACKAGE_CONTACT "${NDTUNE_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")
set(CPACK_PACKAGE_FILE_NAME "ndtune-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_TOOLS_PACKAGE_NAME ndtune)
set(CPACK_DEBIAN_TOOLS_PACKAGE_RECOMMENDS "ndtune-analyser, pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_TOOLS_PACKAGE_SUGGESTS "ndtune-gui, openssh-client")
set(CPACK_DEBIAN_TOOLS_DESCRIPTION "tuner for OpenCL kernels (command line)
NDTune finds the fastest local work size and compile-time parameters for an
OpenCL kernel, checks every candidate's output, and edits tuning tables.
This package holds the command, its runner, the capture layer and the
built-in kernels.")

set(CPACK_DEBIAN_ANALYSER_PACKAGE_NAME ndtune-analyser)
# Oclgrind's library brings Clang's OpenCL headers with it.
set(CPACK_DEBIAN_ANALYSER_PACKAGE_DEPENDS "ndtune (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_ANALYSER_DESCRIPTION "tuner for OpenCL kernels (analyser)
Reads kernels with Clang and simulates them with Oclgrind, so that NDTune can
draft problem files, check launches for hazards, explain results and rewrite
kernels.")

set(CPACK_DEBIAN_GUI_PACKAGE_NAME ndtune-gui)
# Qt loads its platform plug-ins at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_GUI_PACKAGE_DEPENDS "ndtune (= ${PROJECT_VERSION}), qt6-qpa-plugins")
set(CPACK_DEBIAN_GUI_PACKAGE_RECOMMENDS ndtune-analyser)
set(CPACK_DEBIAN_GUI_DESCRIPTION "tuner for OpenCL kernels (workbench)
A window for tuning OpenCL kernels, which shows the search space and the
timings, and edits the tuning tables that applications ship.")

set(CPACK_DEBIAN_DEV_PACKAGE_NAME libndtune-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_SHLIBDEPS OFF)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "ocl-icd-opencl-dev | opencl-dev")
set(CPACK_DEBIAN_DEV_DESCRIPTION "tuner for OpenCL kernels (library)
A static library with which an application looks up, searches for and
applies the local work sizes of its own OpenCL kernels.")

include(CPack)
