# Installs each component with an export file of its own, so that a project loads only what it asks for.

include(CMakePackageConfigHelpers)
set(kbudget_package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kbudget)
# The build tree has the package too, where the command looks for its libraries.
file(RELATIVE_PATH kbudget_built_libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
get_filename_component(kbudget_built_libdir ${PROJECT_BINARY_DIR}/bin/${kbudget_built_libdir} ABSOLUTE)
set(kbudget_built_package ${kbudget_built_libdir}/cmake/kbudget)

get_property(kbudget_components GLOBAL PROPERTY KBUDGET_COMPONENTS)
foreach(component IN LISTS kbudget_components)
  get_property(target GLOBAL PROPERTY KBUDGET_TARGET_${component})
  install(TARGETS ${target} EXPORT kbudget-${component})
  install(EXPORT kbudget-${component} NAMESPACE kbudget:: DESTINATION ${kbudget_package_folder})
  if(PROJECT_IS_TOP_LEVEL)
    export(EXPORT kbudget-${component} NAMESPACE kbudget:: FILE ${kbudget_built_package}/kbudget-${component}.cmake)
  endif()
endforeach()
foreach(target kbudget_tool kbudget_mpi_preload)
  if(TARGET ${target})
    install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endforeach()
if(KBUDGET_HAVE_KOKKOS OR KBUDGET_HAVE_SIMULATED_GPU_DRIVER)
  install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE PATTERN "*.in" EXCLUDE)
endif()

configure_package_config_file(cmake/kbudgetConfig.cmake.in kbudgetConfig.cmake
                              INSTALL_DESTINATION ${kbudget_package_folder})
write_basic_package_version_file(kbudgetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
if(KBUDGET_HAVE_SIMULATED_GPU_DRIVER)
  set(files_of_simulated_gpu cmake/KbudgetForProject.cmake cmake/KbudgetSimulatedGpu.cmake cmake/KbudgetHeaders.cmake
      cmake/KbudgetEveryKokkos.cmake cmake/KbudgetMemoryTracking.cmake cmake/KbudgetMixedLinking.cmake)
  foreach(module modules/CMakeDetermineCUDACompiler.cmake modules/CudaVersion.cmake modules/FindCUDAToolkit.cmake)
    install(FILES cmake/${module} DESTINATION ${kbudget_package_folder}/modules)
    configure_file(cmake/${module} ${kbudget_built_package}/${module} COPYONLY)
  endforeach()
endif()
foreach(file ${PROJECT_BINARY_DIR}/kbudgetConfig.cmake ${PROJECT_BINARY_DIR}/kbudgetConfigVersion.cmake
             cmake/KbudgetAddTest.cmake cmake/KbudgetGateTests.cmake cmake/KbudgetGateInCTest.cmake
             ${files_of_simulated_gpu})
  install(FILES ${file} DESTINATION ${kbudget_package_folder})
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${kbudget_built_package}/${name} COPYONLY)
endforeach()

# The package that stands in for Kokkos, whose folder `kbudget --simulated-gpu` prints.
if(KBUDGET_HAVE_SIMULATED_GPU AND EXISTS "${Kokkos_DIR}/KokkosConfig.cmake")
  set(folder ${kbudget_built_libdir}/kbudget/simulated-gpu)
  configure_file(cmake/simulated-gpu/KokkosConfig.cmake ${folder}/KokkosConfig.cmake COPYONLY)
  configure_file(cmake/simulated-gpu/KokkosConfigVersion.cmake.in ${folder}/KokkosConfigVersion.cmake @ONLY)
  install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_LIBDIR}/kbudget)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /build/)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
