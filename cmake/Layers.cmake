# A layer is a folder of sources with a target of its own. Its include path holds links to its own headers and to those
# of the layers that it uses, and no others. So an include that breaks the order does not compile.

# Most of the time to compile a file goes to Kokkos's headers, so each folder is compiled as one.
# The files that include a heavy package stay apart, as does the check of the processor, which only programs link.
set(larmor_heavy_files linear_algebra halo runtime line_basis intrepid partition dag_order builtin_kernel algebraic krylov
                       trilinos_bridge nvrtc_compile arguments processor_check klu_factors sparse_lu matrix_products sliced_matrix chebyshev_cycle)

function(larmor_link original link)
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${original} ${link} SYMBOLIC)
endfunction()

# larmor_layer(<folder> [USES <layers>] [USES_PRIVATELY <layers>] [HEADERS <its own in include/larmor>]
#              [WITHOUT <regex of sources>] [ROOT <parent of the folder>])
function(larmor_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "WITHOUT;ROOT" "USES;USES_PRIVATELY;HEADERS")
  if(NOT layer_ROOT)
    set(layer_ROOT ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  string(REPLACE "/" "_" name ${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer_ROOT}/${folder}/*.cpp)
  if(layer_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "${layer_WITHOUT}")
  endif()
  add_library(larmor_${name} OBJECT ${sources})
  set_property(GLOBAL APPEND PROPERTY larmor_objects $<TARGET_OBJECTS:larmor_${name}>)

  set(view ${CMAKE_CURRENT_BINARY_DIR}/layers/${name})
  file(REMOVE_RECURSE ${view})  # It removes the links, and not what they point to.
  larmor_link(${layer_ROOT}/${folder} ${view}/${folder})
  if(EXISTS ${PROJECT_SOURCE_DIR}/include/larmor/detail/${folder})
    larmor_link(${PROJECT_SOURCE_DIR}/include/larmor/detail/${folder} ${view}/larmor/detail/${folder})
  endif()
  foreach(header IN LISTS layer_HEADERS)
    larmor_link(${PROJECT_SOURCE_DIR}/include/larmor/${header} ${view}/larmor/${header})
  endforeach()
  target_include_directories(larmor_${name} PUBLIC ${view})
  foreach(list layer_USES layer_USES_PRIVATELY)
    list(TRANSFORM ${list} REPLACE "/" "_")
    list(TRANSFORM ${list} PREPEND larmor_)
  endforeach()
  target_link_libraries(larmor_${name} PUBLIC ${layer_USES} PRIVATE ${layer_USES_PRIVATELY} larmor_common)

  set_target_properties(larmor_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ${LARMOR_UNITY}
                                                  UNITY_BUILD_MODE GROUP OPTIMIZE_DEPENDENCIES ON)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    cmake_path(GET source PARENT_PATH group)
    cmake_path(GET group FILENAME group)
    if(NOT stem IN_LIST larmor_heavy_files)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
