# Finds all that it takes to build Larmor.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)

set(larmor_further_packages "")
if(LARMOR_THYRA)
  set(larmor_further_packages Thyra)
endif()
larmor_find_dependencies(${larmor_further_packages})
if(larmor_missing)
  list(JOIN larmor_missing ", " names)
  message(FATAL_ERROR "Larmor needs ${names}")
endif()

# These are headers alone, which programs that link Larmor do not need.
find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_path(nanoflann_INCLUDE_DIR nanoflann.hpp REQUIRED)
find_path(utf8cpp_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
add_library(Larmor::headers INTERFACE IMPORTED)
target_link_libraries(Larmor::headers INTERFACE nlohmann_json::nlohmann_json CLI11::CLI11)
target_include_directories(Larmor::headers INTERFACE ${nanoflann_INCLUDE_DIR} ${utf8cpp_INCLUDE_DIR})

# Makes a target of a library that has no CMake package. Its header is looked for in the library's own prefix alone, and
# the installed package links that very file, so that no two builds of it are mixed.
set(larmor_plain_libraries "")
function(larmor_find_library name header)
  find_library(${name}_LIBRARY NAMES ${ARGN} NAMES_PER_DIR REQUIRED)
  string(REGEX REPLACE "/lib[^/]*(/[^/]+-linux-[^/]+.*)?/[^/]+$" "" prefix "${${name}_LIBRARY}")
  # Debian keeps the headers of each flavour of HDF5 apart.
  string(REGEX MATCH "openmpi|mpich|serial" flavour "${${name}_LIBRARY}")
  find_path(${name}_INCLUDE_DIR ${header} PATHS ${prefix}/include/hdf5/${flavour} ${prefix}/include NO_DEFAULT_PATH REQUIRED)
  add_library(Larmor::${name} UNKNOWN IMPORTED)
  set_target_properties(Larmor::${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                                                   INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
  set(larmor_plain_libraries ${larmor_plain_libraries} ${name}=${${name}_LIBRARY} PARENT_SCOPE)
endfunction()

# If Trilinos brings an HDF5, it must be that one. CMake's own FindHDF5 stops at Debian's name for it.
set(hdf5_of_trilinos ${larmor_trilinos_tpls})
list(FILTER hdf5_of_trilinos INCLUDE REGEX "/libhdf5(_openmpi|_mpich|_serial)?\\.(so|a)$")
if(hdf5_of_trilinos)
  list(GET hdf5_of_trilinos 0 Hdf5_LIBRARY)
endif()
larmor_find_library(Hdf5 hdf5.h hdf5_openmpi hdf5)
larmor_find_library(Csv csv.h csv)
# Kernels are generated if Kokkos runs on CUDA, and CUDA is new enough to load them through its runtime.
# The tests compile kernels wherever there is NVRTC, with a GPU or without.
find_package(CUDAToolkit 12.8 QUIET)
set(CMAKE_REQUIRED_LIBRARIES Larmor::trilinos)
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#include <Kokkos_Macros.hpp>
                           #ifndef KOKKOS_ENABLE_CUDA
                           #error
                           #endif
                           int main() {}" LARMOR_HAS_CUDA)
unset(CMAKE_REQUIRED_LIBRARIES)
include(CMakeDependentOption)
cmake_dependent_option(LARMOR_NVRTC "Compile a kernel for each problem at run time" ON "LARMOR_HAS_CUDA;TARGET CUDA::nvrtc" OFF)
if(LARMOR_NVRTC)
  add_library(Larmor::Nvrtc UNKNOWN IMPORTED)
  set_target_properties(Larmor::Nvrtc PROPERTIES IMPORTED_LOCATION ${CUDA_nvrtc_LIBRARY}
                                                 INTERFACE_INCLUDE_DIRECTORIES "${CUDAToolkit_INCLUDE_DIRS}")
  list(APPEND larmor_plain_libraries Nvrtc=${CUDA_nvrtc_LIBRARY})
endif()
if(LARMOR_MUMPS)
  larmor_find_library(Mumps dmumps_c.h dmumps)
endif()
if(LARMOR_GMSH)
  larmor_find_library(Gmsh gmsh.h gmsh)
endif()
if(LARMOR_EXODUS)
  larmor_find_library(Exodus exodusII.h exodus exoIIv2c)
endif()
