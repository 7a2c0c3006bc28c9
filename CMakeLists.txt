cmake_minimum_required(VERSION 3.22)
project(Larmor VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A Newton-Krylov IMEX multiphysics engine")

option(LARMOR_NATIVE "Use every vector instruction of the machine that builds" ON)
option(LARMOR_UNITY "Compile each folder as one file" ON)
option(LARMOR_GMSH "Read Gmsh's meshes, through its library" ON)
option(LARMOR_EXODUS "Read Exodus II meshes, through its library" ON)
option(LARMOR_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_EXTENSIONS OFF)
include(cmake/Dependencies.cmake)
include(cmake/CompileOptions.cmake)

add_subdirectory(src)
if(LARMOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
