find_program(KBUDGET_PKG_CONFIG NAMES pkg-config pkgconf)
set(KBUDGET_HAVE_PKG_CONFIG ${KBUDGET_PKG_CONFIG})
set(KBUDGET_HAVE_INSTALLATION ${KBUDGET_INSTALL})

set(needs_of_project GTEST COMMAND LIBDL)
set(needs_of_trilinos COMMAND TEUCHOS)
set(needs_of_makefile PKG_CONFIG)
foreach(how project trilinos target makefile refused)
  kbudget_can_test(possible package.simulated_gpu.${how} NEEDS SIMULATED_GPU INSTALLATION ${needs_of_${how}})
  if(possible)
    add_test(NAME package.simulated_gpu.${how} COMMAND ${CMAKE_COMMAND} -DHOW=${how} -DSOURCE=${PROJECT_SOURCE_DIR}
      -DBINARY=${PROJECT_BINARY_DIR} -DBUILT_LIBDIR=${kbudget_built_libdir} -DLIBDIR=${CMAKE_INSTALL_LIBDIR}
      -DCOMPILER=${CMAKE_CXX_COMPILER} -DPKG_CONFIG=${KBUDGET_PKG_CONFIG} -DTEUCHOS_DIR=${TeuchosComm_DIR}
      -DWITH_LINES=${KBUDGET_HAVE_LIBBACKTRACE} -P ${CMAKE_CURRENT_SOURCE_DIR}/package_test.cmake)
    set_tests_properties(package.simulated_gpu.${how} PROPERTIES TIMEOUT 600)
  endif()
endforeach()
