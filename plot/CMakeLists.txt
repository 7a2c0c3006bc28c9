# The program finds `larmor plot` at ../share/larmor/plot from itself.
find_program(LARMOR_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with NumPy and Matplotlib")
set(folder ${PROJECT_BINARY_DIR}/share/larmor/plot)
configure_file(larmor-plot.in ${folder}/larmor-plot @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} larmor_plot/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${folder}/${module} COPYONLY)
endforeach()
