include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)

set(libraries EXPAT::EXPAT ZLIB::ZLIB ${larmor_yaml_libraries} pugixml::pugixml Larmor::Csv Larmor::Hdf5 Threads::Threads)
set(absent main)
foreach(part Gmsh Exodus Mumps Nvrtc)
  string(TOUPPER LARMOR_${part} option)
  string(TOLOWER ${part} prefix)
  if(${option})
    list(APPEND libraries Larmor::${part})
    set_property(SOURCE io/mesh/mesh_files.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${option})
  else()
    list(APPEND absent "${prefix}_[a-z]+")
  endif()
endforeach()
list(JOIN absent "|" absent)
set(absent "/(${absent})\\.cpp$")

add_library(larmor_common INTERFACE)
target_compile_options(larmor_common INTERFACE -fno-semantic-interposition)
target_link_libraries(larmor_common INTERFACE larmor_options Larmor::trilinos Larmor::headers ${libraries})

larmor_layer(core HEADERS errors.hpp)
larmor_layer(mesh USES core HEADERS mesh_arrays.hpp)
larmor_layer(fem USES mesh)
larmor_layer(assembly/graph USES fem)
larmor_layer(assembly/plan USES assembly/graph)
larmor_layer(assembly/generator USES assembly/plan)
larmor_layer(assembly/host USES assembly/plan)
larmor_layer(assembly/backend USES assembly/generator assembly/host WITHOUT ${absent})
larmor_layer(assembly/operators USES assembly/backend)
larmor_layer(solvers USES assembly/operators WITHOUT ${absent})
larmor_layer(timeint USES core)
larmor_layer(fronts USES assembly/operators timeint)
larmor_layer(io USES solvers WITHOUT ${absent})
larmor_layer(module USES io fronts)
larmor_layer(physics USES module)
# It takes the list of modules. No layer after it can see one.
larmor_layer(deck USES module USES_PRIVATELY physics HEADERS term_library.hpp)
larmor_layer(simulation USES deck)
larmor_layer(output USES simulation)
larmor_layer(api USES simulation HEADERS assembler.hpp)
larmor_layer(suite USES simulation ROOT ${PROJECT_SOURCE_DIR}/bench)
larmor_layer(cli USES output api suite WITHOUT ${absent})

get_property(objects GLOBAL PROPERTY larmor_objects)
add_library(larmor_engine STATIC ${objects})
add_library(Larmor::larmor ALIAS larmor_engine)
set_target_properties(larmor_engine PROPERTIES EXPORT_NAME larmor OUTPUT_NAME larmor LINKER_LANGUAGE CXX)
# A program's kernel needs the nodes of the modules, which are installed under this name.
larmor_link(${CMAKE_CURRENT_SOURCE_DIR}/physics ${CMAKE_CURRENT_BINARY_DIR}/include/larmor/detail/physics)
target_include_directories(larmor_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(larmor_engine PUBLIC larmor_options Larmor::trilinos PRIVATE ${libraries})
target_link_options(larmor_engine INTERFACE
                    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:--undefined=larmor_processor_check>)

set_property(SOURCE solvers/algebra/host_lu.cpp solvers/algebra/lu_cost.cpp
             PROPERTY COMPILE_DEFINITIONS LARMOR_MUMPS=$<BOOL:${LARMOR_MUMPS}>)
set_property(SOURCE assembly/backend/kernel_store.cpp PROPERTY COMPILE_DEFINITIONS LARMOR_NVRTC=$<BOOL:${LARMOR_NVRTC}>)
set(users_of_klu solvers/algebra/klu_factors.cpp solvers/preconditioners/algebraic.cpp)
# The headers of Zoltan2 and Amesos2 include Epetra's, which announce that they are deprecated.
set_property(SOURCE mesh/partition.cpp ${users_of_klu} PROPERTY COMPILE_OPTIONS -Wno-cpp)
# GCC 12 would miscompile the KLU2 that these files instantiate.
set_property(SOURCE ${users_of_klu} APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-ivopts>)
set_source_files_properties(core/runtime.cpp PROPERTIES COMPILE_DEFINITIONS LARMOR_VERSION="${PROJECT_VERSION}")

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

add_executable(larmor cli/main.cpp)
target_include_directories(larmor PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(larmor PRIVATE larmor_engine)
set_target_properties(larmor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin INSTALL_RPATH_USE_LINK_PATH ON)
