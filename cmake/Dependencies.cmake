# Finds what Larmor is built on, and wraps Trilinos as the target Larmor::trilinos. The installed package uses it too.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
find_package(yaml-cpp REQUIRED)

# Makes a target of a library that has no CMake package.
function(larmor_find_library name header)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES hdf5/openmpi REQUIRED)
  find_library(${name}_LIBRARY NAMES ${ARGN} REQUIRED)
  add_library(Larmor::${name} UNKNOWN IMPORTED)
  set_target_properties(Larmor::${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                                                   INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()
# The flavour that Trilinos and netCDF bring in. CMake's own FindHDF5 stops at Debian's name for it.
larmor_find_library(Hdf5 hdf5.h hdf5_openmpi hdf5)
if(LARMOR_GMSH)
  larmor_find_library(Gmsh gmsh.h gmsh)
endif()
if(LARMOR_EXODUS)
  larmor_find_library(Exodus exodusII.h exodus exoIIv2c)
endif()

set(larmor_packages MueLu Zoltan2Core Shards Ifpack2 Belos Intrepid2 Phalanx Sacado Tpetra Teuchos)
if(LARMOR_THYRA)
  list(APPEND larmor_packages NOX Stratimikos Thyra)
endif()
find_package(Trilinos REQUIRED COMPONENTS ${larmor_packages})
if(Trilinos_VERSION VERSION_LESS 13.2)
  message(FATAL_ERROR "Larmor needs Trilinos 13.2 or later, not ${Trilinos_VERSION}")
endif()

add_library(Larmor::trilinos INTERFACE IMPORTED)
target_link_libraries(Larmor::trilinos INTERFACE MPI::MPI_CXX)
if(TARGET Trilinos::all_selected_libs)
  target_link_libraries(Larmor::trilinos INTERFACE Trilinos::all_selected_libs)
else()
  target_include_directories(Larmor::trilinos SYSTEM INTERFACE ${Trilinos_INCLUDE_DIRS} ${Trilinos_TPL_INCLUDE_DIRS})
  target_link_libraries(Larmor::trilinos INTERFACE ${Trilinos_LIBRARIES} ${Trilinos_TPL_LIBRARIES})
endif()

# Of the flags that Trilinos was built with, only those that select its back end bind its users.
separate_arguments(larmor_backend_flags UNIX_COMMAND "${Trilinos_CXX_COMPILER_FLAGS}")
list(FILTER larmor_backend_flags INCLUDE REGEX "^-+(arch|expt-|extended-lambda|fopenmp)")
target_compile_options(Larmor::trilinos INTERFACE ${larmor_backend_flags})
target_link_options(Larmor::trilinos INTERFACE ${larmor_backend_flags})
