#!/usr/bin/env bash
# Sourced by the check-* scripts.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck disable=SC2034
root=$(cd "$here/../.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
strict='-Wall -Wextra -Wconversion -Wshadow -Werror'
scratch=$(mktemp -d)
# So that ccache finds what an earlier run built in another folder.
export CCACHE_BASEDIR=$scratch
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Runs each line of the input as a command, several at a time, and names those that fail.
run_each() {
  # shellcheck disable=SC2016
  xargs -d '\n' -n 1 -P "$jobs" bash -c 'eval "$0" || { echo "FAILED: $0" >&2; exit 1; }'
}

# check_consumer NAME FLAGS [CMAKE_ARGUMENT...]: builds a copy of consumer/ in $scratch/NAME, and runs its tests.
check_consumer() {
  echo "-- consumer: $1"
  cp -RT "$here/consumer" "$scratch/consumer"
  cmake -S "$scratch/consumer" -B "$scratch/$1" -G Ninja --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_CXX_FLAGS="$strict $2" -DCMAKE_DISABLE_FIND_PACKAGE_doctest=ON "${@:3}"
  cmake --build "$scratch/$1" -j "$jobs"
  ctest --test-dir "$scratch/$1" -j "$jobs" --output-on-failure --no-tests=error
}

# Takes an object file or a static library.
check_no_initialiser() {
  readelf --sections --wide "$1" >"$scratch/sections"
  if awk '/^File:/ { file = $2 } /\.init_array|\.ctors/ { print file; found = 1 } END { exit !found }' "$scratch/sections"; then
    fail "$1 has a static initialiser"
  fi
}
