# shellcheck shell=bash
# Sourced by the scripts: installs what is missing, and sets up the build directory.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
build=${GPUCHECK_BUILD_DIR:-build}
meson_options=()

# Takes PACKAGE:PROBE pairs. A probe is a command, a header, or an absolute path.
missing_packages() {
  local pair probe
  for pair in "$@"; do
    probe=${pair#*:}
    case $probe in
      /*) [ -e "$probe" ] ;;
      *.h) echo "#include <$probe>" | "${CXX:-c++}" -x c++ -E - ;;
      *) command -v "$probe" ;;
    esac >/dev/null 2>&1 || echo "${pair%%:*}"
  done
}

install_missing() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing with apt-get: ${missing[*]}"
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

has_toolkit() { command -v nvcc >/dev/null; }
has_gpu() { [[ $(nvidia-smi -L 2>/dev/null) == *GPU* ]]; }

# Takes further PACKAGE:PROBE pairs that the caller cannot do without.
set_up() {
  install_missing "g++:${CXX:-c++}" meson:meson ninja-build:ninja pkg-config:pkg-config python3:python3 libfmt-dev:fmt/core.h "$@"
  has_toolkit || PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

  # What meson finds depends on what is installed, so it looks again when that changes.
  local found
  found="$(command -v nvcc gfortran || true) $(pkg-config --modversion fmt libdw libelf 2>&1 || true)"
  found+=" $(missing_packages doctest:doctest/doctest.h) $(if has_gpu; then echo GPU; fi)"
  if [ "$found" != "$(cat "$build/found" 2>/dev/null)" ]; then
    local again=()
    [ ! -f "$build/build.ninja" ] || again=(--wipe)
    meson setup "${again[@]}" "$build" -Dtests=auto -Dexamples=auto "${meson_options[@]}" >/dev/null || { tail -n 5 "$build/meson-logs/meson-log.txt"; return 1; }
    echo "$found" >"$build/found"
  fi
}
