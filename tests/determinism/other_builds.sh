#!/usr/bin/env bash
# Builds pubsim in other ways, under build/other/, and checks that each gives the results of build/pubsim. It takes
# about 20 minutes. Run it as root on an x86-64 Debian 12 with clang-19, g++-aarch64-linux-gnu, mmdebstrap and
# qemu-user, after `./bootstrap test`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
readonly other=$PWD/build/other arm=$PWD/build/other/arm64-root

# Takes a name, a compiler, a build type and further options for CMake.
build() {
  cmake -S . -B "$other/$1" -G Ninja "-DCMAKE_CXX_COMPILER=$2" "-DCMAKE_BUILD_TYPE=$3" -DCMAKE_CXX_FLAGS_DEBUG=-O0 \
    -DPUBSIM_TESTS=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 --log-level=WARNING "${@:4}"
  cmake --build "$other/$1" --target pubsim
}

if [[ ! -d $arm ]]; then
  mkdir -p "$other"
  libraries=$(sed -n '/command_packages=(/,/)/p' bootstrap | grep -oE '\S+-dev|libjs\S+' | paste -sd,)
  mmdebstrap --variant=extract --arch=arm64 --aptopt=<(apt-config dump Acquire) "--include=libstdc++-12-dev,$libraries" \
    bookworm "$arm"
  # Its absolute links would lead to this machine's libraries.
  find "$arm" -type l -lname '/*' -printf '%l\0%p\0' | while IFS= read -rd '' target && IFS= read -rd '' link; do
    ln -sfn "$arm$target" "$link"
  done
fi
PKG_CONFIG_LIBDIR=$arm/usr/lib/aarch64-linux-gnu/pkgconfig:$arm/usr/share/pkgconfig \
  build arm64 aarch64-linux-gnu-g++ Release -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 "-DCMAKE_SYSROOT=$arm"
printf '#!/bin/sh\nexec qemu-aarch64 -L "%s" "%s" "$@"\n' "$arm" "$other/arm64/pubsim" >"$other/arm64/under-qemu"
chmod +x "$other/arm64/under-qemu"
build gcc-O0 g++ Debug
build clang-O0 clang++-19 Debug
build clang clang++-19 Release

tests/determinism/same_results.sh build/pubsim "$other/arm64/under-qemu" "$other"/{gcc-O0,clang-O0,clang}/pubsim
