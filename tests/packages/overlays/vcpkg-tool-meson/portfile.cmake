set(VCPKG_POLICY_EMPTY_PACKAGE enabled)
find_program(system_meson meson REQUIRED)
file(WRITE "${CURRENT_PACKAGES_DIR}/share/${PORT}/vcpkg-port-config.cmake" "set(MESON \"${system_meson}\")\n")
