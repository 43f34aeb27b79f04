# Sets fmt_headers to the system's, or else to those that meson's wrap file names.
find_package(fmt CONFIG QUIET)
if(TARGET fmt::fmt AND NOT fmt_VERSION VERSION_LESS 9)
  get_target_property(fmt_headers fmt::fmt INTERFACE_INCLUDE_DIRECTORIES)
else()
  file(READ "${PROJECT_SOURCE_DIR}/subprojects/gpucheck-fmt.wrap" wrap)
  string(REGEX MATCH "url = ([^\n]+)\nrevision = ([^\n]+)" wrap "${wrap}")
  include(FetchContent)
  # include/ has no CMakeLists.txt, so fmt's targets stay out of the parent's build.
  FetchContent_Declare(gpucheck_fmt GIT_REPOSITORY ${CMAKE_MATCH_1} GIT_TAG ${CMAKE_MATCH_2} GIT_SHALLOW ON SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(gpucheck_fmt)
  set(fmt_headers "${gpucheck_fmt_SOURCE_DIR}/include")
endif()
