# The target larmor_options: how Larmor's sources, and any program's terms, are compiled.
include(CheckCXXCompilerFlag)
include(CheckCXXSymbolExists)

add_compile_options(-Wall -Wextra)
add_library(larmor_options INTERFACE)
target_compile_features(larmor_options INTERFACE cxx_std_17)
# Without these, a square root or a branch in a term keeps its loop from being vectorised.
target_compile_options(larmor_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno -fno-trapping-math>)

set(vector_flags "")
# Without inlining, the library and a program with other flags would share functions that pass vectors in other ways.
if(LARMOR_NATIVE AND CMAKE_BUILD_TYPE MATCHES "^(Release|RelWithDebInfo)$")
  foreach(flag -march=native -mprefer-vector-width=512)
    string(MAKE_C_IDENTIFIER "LARMOR_HAS${flag}" supported)
    check_cxx_compiler_flag(${flag} ${supported})
    if(${supported})
      list(APPEND vector_flags ${flag})
    endif()
  endforeach()
endif()
# For Larmor's own targets alone: a program chooses its own instructions.
add_compile_options(${vector_flags})

# A program's kernel must lay out its data as the library does, whatever the program's own flags.
list(JOIN vector_flags " " CMAKE_REQUIRED_FLAGS)
string(MAKE_C_IDENTIFIER "${vector_flags}" larmor_flags_key)
check_cxx_symbol_exists(__AVX__ "" LARMOR_HAS_AVX_${larmor_flags_key})
check_cxx_symbol_exists(__AVX512F__ "" LARMOR_HAS_AVX512_${larmor_flags_key})
unset(CMAKE_REQUIRED_FLAGS)
target_compile_definitions(larmor_options INTERFACE
                           LARMOR_VECTOR_BYTES=$<IF:$<BOOL:${LARMOR_HAS_AVX512_${larmor_flags_key}}>,64,32>)
target_compile_options(larmor_options INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-psabi>)

find_program(LARMOR_CCACHE ccache)
if(LARMOR_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${LARMOR_CCACHE})
endif()
