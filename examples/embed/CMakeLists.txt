cmake_minimum_required(VERSION 3.22)
project(Embed LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(LARMOR_GIT_URL "" CACHE STRING "Build Larmor from this repository instead of using an installed one")
if(LARMOR_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Larmor GIT_REPOSITORY ${LARMOR_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Larmor)
else()
  find_package(Larmor REQUIRED)
endif()

add_library(my_terms STATIC terms.cpp)
target_link_libraries(my_terms PUBLIC Larmor::larmor)
# This file holds the kernel. For full speed on the machine that builds, configure with -DKERNEL_FLAGS=-march=native.
target_compile_options(my_terms PRIVATE ${KERNEL_FLAGS})
foreach(program run_deck newton)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE my_terms)
endforeach()

enable_testing()
add_test(NAME run_deck COMMAND run_deck run ${PROJECT_SOURCE_DIR}/cooling.yaml --output cooling)
add_test(NAME newton COMMAND newton ${PROJECT_SOURCE_DIR}/cooling.yaml)
