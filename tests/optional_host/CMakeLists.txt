# A host that can do without Larmor. It must configure whether or not Larmor is EXPECTED to be found.
cmake_minimum_required(VERSION 3.22)
project(OptionalHost LANGUAGES CXX)

set(Trilinos_LIBRARIES "of the host")
find_package(Larmor QUIET)
if((Larmor_FOUND AND NOT EXPECTED) OR (EXPECTED AND NOT TARGET Larmor::larmor))
  message(FATAL_ERROR "Larmor_FOUND is '${Larmor_FOUND}'")
endif()
if(NOT Trilinos_LIBRARIES STREQUAL "of the host")
  message(FATAL_ERROR "The search has changed a variable of the host")
endif()
