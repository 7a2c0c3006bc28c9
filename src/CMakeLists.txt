file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|gmsh_file|exodus_file)\\.cpp$")

add_library(larmor_engine STATIC ${sources})
target_include_directories(larmor_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(larmor_engine PUBLIC larmor_options larmor_trilinos nlohmann_json::nlohmann_json
                                    PRIVATE EXPAT::EXPAT ZLIB::ZLIB ${YAML_CPP_LIBRARIES} HDF5::HDF5)
foreach(format Gmsh Exodus)
  string(TOUPPER LARMOR_${format} option)
  string(TOLOWER io/${format}_file.cpp reader)
  if(${option})
    target_sources(larmor_engine PRIVATE ${reader})
    target_link_libraries(larmor_engine PUBLIC ${format})
    target_compile_definitions(larmor_engine PUBLIC ${option})
  endif()
endforeach()
set_source_files_properties(core/runtime.cpp PROPERTIES COMPILE_DEFINITIONS LARMOR_VERSION="${PROJECT_VERSION}")

# Most of the time to compile a file goes to Kokkos's headers, so each folder is compiled as one.
# The files that include a heavy Trilinos package stay apart.
set_target_properties(larmor_engine PROPERTIES UNITY_BUILD ${LARMOR_UNITY} UNITY_BUILD_MODE GROUP)
list(FILTER sources EXCLUDE REGEX "/(linear_algebra|runtime|line_basis|intrepid|partition|dag_order|builtin_kernel|algebraic|krylov)\\.cpp$")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

add_executable(larmor app/main.cpp)
target_link_libraries(larmor PRIVATE larmor_engine)
set_target_properties(larmor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
