# For a project that builds Tracy itself: give this folder to add_subdirectory(), or configure with
# -DFETCHCONTENT_SOURCE_DIR_TRACY=<this folder>.
include("${CMAKE_CURRENT_LIST_DIR}/TracyConfig.cmake")
if(NOT TARGET TracyClient)
  add_library(TracyClient ALIAS Tracy::TracyClient)
endif()
