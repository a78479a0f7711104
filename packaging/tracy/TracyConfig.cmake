# For a project that calls find_package(Tracy): configure it with -DTracy_DIR=<this folder>.
find_package(zonecast REQUIRED CONFIG COMPONENTS Tracy
             PATHS "${CMAKE_CURRENT_LIST_DIR}/../../cmake/zonecast" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
