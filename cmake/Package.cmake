# Installs each component with an export file of its own, so that a project loads only what it asks for.

include(CMakePackageConfigHelpers)
set(kbudget_package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kbudget)

get_property(kbudget_components GLOBAL PROPERTY KBUDGET_COMPONENTS)
foreach(component IN LISTS kbudget_components)
  get_property(target GLOBAL PROPERTY KBUDGET_TARGET_${component})
  install(TARGETS ${target} EXPORT kbudget-${component})
  install(EXPORT kbudget-${component} NAMESPACE kbudget:: DESTINATION ${kbudget_package_folder})
endforeach()
foreach(target kbudget_tool kbudget_mpi_preload)
  if(TARGET ${target})
    install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endforeach()
if(KBUDGET_HAVE_KOKKOS)
  install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
endif()

configure_package_config_file(cmake/kbudgetConfig.cmake.in kbudgetConfig.cmake
                              INSTALL_DESTINATION ${kbudget_package_folder})
write_basic_package_version_file(kbudgetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/kbudgetConfig.cmake ${PROJECT_BINARY_DIR}/kbudgetConfigVersion.cmake
              cmake/KbudgetAddTest.cmake DESTINATION ${kbudget_package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /build/)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
