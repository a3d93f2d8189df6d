ndtune_library(table ndtune_base)
# A format of several files has a folder.
file(GLOB formats CONFIGURE_DEPENDS "*/*.cpp" "*/*.h")
target_sources(ndtune_table PRIVATE ${formats})
