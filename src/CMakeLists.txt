file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|gmsh_file|gmsh_session|exodus_file|mumps_factors|model_evaluator)\\.cpp$")

add_library(larmor_engine STATIC ${sources})
add_library(Larmor::larmor ALIAS larmor_engine)
set_target_properties(larmor_engine PROPERTIES EXPORT_NAME larmor OUTPUT_NAME larmor POSITION_INDEPENDENT_CODE ON)
target_compile_options(larmor_engine PRIVATE -fno-semantic-interposition)
target_include_directories(larmor_engine PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}
                           PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(larmor_engine PUBLIC larmor_options Larmor::trilinos
                                    PRIVATE EXPAT::EXPAT ZLIB::ZLIB ${larmor_yaml_libraries} pugixml::pugixml
                                            Larmor::Csv Larmor::Hdf5 Threads::Threads $<BUILD_INTERFACE:Larmor::headers>)
target_link_options(larmor_engine INTERFACE
                    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:--undefined=larmor_processor_check>)
foreach(format Gmsh Exodus)
  string(TOUPPER LARMOR_${format} option)
  string(TOLOWER io/${format}_*.cpp pattern)
  if(${option})
    file(GLOB reader CONFIGURE_DEPENDS ${pattern})
    target_sources(larmor_engine PRIVATE ${reader})
    target_link_libraries(larmor_engine PRIVATE Larmor::${format})
    set_property(SOURCE io/mesh_files.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${option})
  endif()
endforeach()
if(LARMOR_MUMPS)
  target_sources(larmor_engine PRIVATE solvers/algebra/mumps_factors.cpp)
  target_link_libraries(larmor_engine PRIVATE Larmor::Mumps)
endif()
set_property(SOURCE solvers/algebra/host_lu.cpp solvers/algebra/lu_cost.cpp
             PROPERTY COMPILE_DEFINITIONS LARMOR_MUMPS=$<BOOL:${LARMOR_MUMPS}>)
set(users_of_klu solvers/algebra/klu_factors.cpp solvers/preconditioners/algebraic.cpp)
# The headers of Zoltan2 and Amesos2 include Epetra's, which announce that they are deprecated.
set_property(SOURCE mesh/partition.cpp ${users_of_klu} PROPERTY COMPILE_OPTIONS -Wno-cpp)
# GCC 12 would miscompile the KLU2 that these files instantiate.
set_property(SOURCE ${users_of_klu} APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-ivopts>)
set_source_files_properties(core/runtime.cpp PROPERTIES COMPILE_DEFINITIONS LARMOR_VERSION="${PROJECT_VERSION}")

# Most of the time to compile a file goes to Kokkos's headers, so each folder is compiled as one.
# The files that include a heavy package stay apart, as does the check of the processor, which only programs link.
set_target_properties(larmor_engine PROPERTIES UNITY_BUILD ${LARMOR_UNITY} UNITY_BUILD_MODE GROUP)
set(heavy linear_algebra runtime line_basis intrepid partition dag_order builtin_kernel algebraic krylov trilinos_bridge
          arguments processor_check klu_factors sparse_lu matrix_products)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  if(NOT name IN_LIST heavy)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endif()
endforeach()

# These checks keep every temporary of the kernel in memory, which would make the tests take hours.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address,undefined")
  set_property(SOURCE physics/builtin_kernel.cpp PROPERTY COMPILE_OPTIONS -O2 -fno-sanitize-address-use-after-scope
                                                          -fno-sanitize=null,alignment,pointer-overflow,object-size)
endif()

if(LARMOR_THYRA)
  add_library(larmor_thyra STATIC thyra/model_evaluator.cpp)
  add_library(Larmor::thyra ALIAS larmor_thyra)
  set_target_properties(larmor_thyra PROPERTIES EXPORT_NAME thyra POSITION_INDEPENDENT_CODE ON)
  target_include_directories(larmor_thyra PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(larmor_thyra PUBLIC larmor_engine)
endif()

add_executable(larmor app/main.cpp)
target_include_directories(larmor PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(larmor PRIVATE larmor_engine)
set_target_properties(larmor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin INSTALL_RPATH_USE_LINK_PATH ON)
