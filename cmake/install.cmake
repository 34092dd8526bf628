include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/weft")
set(pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(TARGETS weft EXPORT weft-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/weft TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/weft")

install(EXPORT weft-targets NAMESPACE weft:: DESTINATION "${package_dir}")
# A request for an earlier 0.x is met too.
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/weft-config.cmake cmake/weft-dispatch.cmake "${PROJECT_BINARY_DIR}/weft-config-version.cmake"
  DESTINATION "${package_dir}")

# weft.pc gives its paths from its own folder, so that an install can be moved.
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pc_cflags "-Wno-psabi")
if(WEFT_PORTABLE)
  string(APPEND pc_cflags " -DWEFT_PORTABLE")
endif()
# An xsimd that is part of this build installs its headers beside weft's, but its xsimd.pc names the prefix that was
# configured, which is wrong after --prefix, cpack or a move.
get_target_property(xsimd_is_installed xsimd IMPORTED)
set(pc_requires "")
if(xsimd_is_installed)
  set(pc_requires xsimd)
endif()
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/weft.pc" DESTINATION "${pkgconfig_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  _weft_target_processor(processor)
  set(CPACK_PACKAGE_FILE_NAME "weft-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${processor}")
  include(CPack)
endif()
