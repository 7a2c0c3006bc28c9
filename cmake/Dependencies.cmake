# Finds what Larmor is built on, and wraps Trilinos as the target larmor_trilinos.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(EXPAT REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(yaml-cpp REQUIRED)
# The same flavour as Trilinos and netCDF bring in, though only one rank writes.
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)

# Makes a target of a library that has no CMake package.
function(larmor_find_library target header)
  find_path(${target}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${target}_LIBRARY NAMES ${ARGN} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${${target}_LIBRARY}
                                             INTERFACE_INCLUDE_DIRECTORIES ${${target}_INCLUDE_DIR})
endfunction()
if(LARMOR_GMSH)
  larmor_find_library(Gmsh gmsh.h gmsh)
endif()
if(LARMOR_EXODUS)
  larmor_find_library(Exodus exodusII.h exodus exoIIv2c)
endif()

find_package(Trilinos 13.2 REQUIRED COMPONENTS MueLu Zoltan2 Shards Ifpack2 Belos Intrepid2 Phalanx Sacado Tpetra Teuchos)

add_library(larmor_trilinos INTERFACE)
target_link_libraries(larmor_trilinos INTERFACE MPI::MPI_CXX)
if(TARGET Trilinos::all_selected_libs)
  target_link_libraries(larmor_trilinos INTERFACE Trilinos::all_selected_libs)
else()
  target_include_directories(larmor_trilinos SYSTEM INTERFACE ${Trilinos_INCLUDE_DIRS} ${Trilinos_TPL_INCLUDE_DIRS})
  target_link_libraries(larmor_trilinos INTERFACE ${Trilinos_LIBRARIES} ${Trilinos_TPL_LIBRARIES})
endif()

# Of the flags that Trilinos was built with, only those that select its back end bind its users.
separate_arguments(backend_flags UNIX_COMMAND "${Trilinos_CXX_COMPILER_FLAGS}")
list(FILTER backend_flags INCLUDE REGEX "^-+(arch|expt-|extended-lambda|fopenmp)")
target_compile_options(larmor_trilinos INTERFACE ${backend_flags})
target_link_options(larmor_trilinos INTERFACE ${backend_flags})
