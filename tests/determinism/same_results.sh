#!/usr/bin/env bash
# Checks that every scenario gives the same JSON, fingerprint included, under other surroundings, and with any
# further builds that are named. See docs/determinism.md.
#
# usage: same_results.sh PUBSIM [OTHER_PUBSIM...]
set -euo pipefail

root=$(dirname "${BASH_SOURCE[0]}")/../..
scenarios=("$root/scenarios/library" "$root/tests/acceptance" "$root/tests/fidelity/runs")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A study's scenario may fail as it stands, which is exit status 1.
"$1" run "${scenarios[@]}" --json - >"$scratch/expected.json" || (($? == 1))
grep -q '"fingerprint"' "$scratch/expected.json"

# Takes a description, and a command that ends in pubsim and its options.
check() {
  rm -f "$scratch/actual.json"
  "${@:2}" "${scenarios[@]}" --json "$scratch/actual.json" >/dev/null || (($? == 1))
  diff "$scratch/expected.json" "$scratch/actual.json" >"$scratch/difference" || {
    echo "Results differ $1:" && head -n 20 "$scratch/difference" && exit 1
  }
  echo "The same $1."
}

check "without FMA, in another locale and time zone, with outputs on" \
  env GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4 LC_ALL=C.UTF-8 TZ=XYZ-5:45 \
  "$1" run --db "$scratch/results.db" --junit "$scratch/junit.xml"
for other in "${@:2}"; do check "with $other" "$other" run; done
