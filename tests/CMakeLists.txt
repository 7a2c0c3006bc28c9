find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp fuzz/*.cpp)
set(optional "")
if(LARMOR_GMSH AND LARMOR_EXODUS)
  list(APPEND optional Larmor::Gmsh Larmor::Exodus)
else()
  list(FILTER sources EXCLUDE REGEX "/(mesh_file_test|mesh_group_test|meshes)\\.cpp$")
endif()
if(LARMOR_THYRA)
  set(packages NOX Stratimikos)
  find_package(Trilinos QUIET COMPONENTS ${packages})
endif()
if(LARMOR_THYRA AND Trilinos_FOUND)
  larmor_wrap_trilinos(Larmor::nox ${packages})
  list(APPEND optional Larmor::thyra Larmor::nox)
else()
  message(STATUS "The tests of Larmor::thyra are left out: they need LARMOR_THYRA, NOX and Stratimikos")
  list(FILTER sources EXCLUDE REGEX "/thyra_test\\.cpp$")
endif()
add_executable(larmor_tests ${sources})
target_include_directories(larmor_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(larmor_tests PRIVATE Larmor::larmor ${optional} nlohmann_json::nlohmann_json GTest::gtest GTest::gmock)
target_compile_definitions(larmor_tests PRIVATE LARMOR_SOURCE="${PROJECT_SOURCE_DIR}" LARMOR_READS_GMSH=$<BOOL:${LARMOR_GMSH}>)
set_property(SOURCE sparse_factors_test.cpp PROPERTY COMPILE_DEFINITIONS LARMOR_MUMPS=$<BOOL:${LARMOR_MUMPS}>)
target_compile_options(larmor_tests PRIVATE -O1)

find_program(LARMOR_HOST_COMPILER g++ REQUIRED)
set_property(SOURCE support/emulator.cpp PROPERTY COMPILE_DEFINITIONS LARMOR_HOST_COMPILER="${LARMOR_HOST_COMPILER}"
             LARMOR_NVRTC=$<BOOL:${LARMOR_NVRTC}> LARMOR_HAS_NVRTC=$<TARGET_EXISTS:CUDA::nvrtc>)
target_link_libraries(larmor_tests PRIVATE ${CMAKE_DL_LIBS})
if(TARGET CUDA::nvrtc AND NOT LARMOR_NVRTC)
  target_sources(larmor_tests PRIVATE ${PROJECT_SOURCE_DIR}/src/assembly/backend/nvrtc_compile.cpp)
  target_include_directories(larmor_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(larmor_tests PRIVATE ${CUDA_nvrtc_LIBRARY})
endif()

# scripts/test-install builds these. The target tells clang-tidy how they are compiled.
file(GLOB embedded ${PROJECT_SOURCE_DIR}/examples/embed/*.cpp)
add_library(embed_for_lint OBJECT EXCLUDE_FROM_ALL ${embedded})
target_link_libraries(embed_for_lint PRIVATE Larmor::larmor)

set(limit 1200)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(limit 7200)
endif()
gtest_discover_tests(larmor_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT ${limit})

# Every test is collective. Those whose names start with Long are left to one rank.
set(open_mpi OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
             PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1)
add_test(NAME three_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:larmor_tests>
                                  --gtest_brief=1 --gtest_filter=-*.Long*)
set_tests_properties(three_ranks PROPERTIES ENVIRONMENT "${open_mpi}" PROCESSORS 3 TIMEOUT ${limit})

foreach(topic decks fields fronts interruptions plot processor verification)
  add_test(NAME program.${topic} COMMAND ${LARMOR_PYTHON} -B -m pytest -q -p no:cacheprovider
                                         ${CMAKE_CURRENT_SOURCE_DIR}/program/test_${topic}.py)
  set_tests_properties(program.${topic} PROPERTIES TIMEOUT ${limit} ENVIRONMENT
    "${open_mpi};LARMOR=$<TARGET_FILE:larmor>;LARMOR_USES_AVX=$<BOOL:${LARMOR_HAS_AVX_${larmor_flags_key}}>;MPIEXEC=${MPIEXEC_EXECUTABLE};PYTHONPATH=${PROJECT_SOURCE_DIR}/plot:${PROJECT_SOURCE_DIR}/verification")
endforeach()
set_tests_properties(program.decks PROPERTIES PROCESSORS 3)
