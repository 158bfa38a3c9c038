#!/usr/bin/env bash
# The core makes the offers that Mesos made.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

play() {
    offersim script "$@" 2>&1 | diff "${1%.yaml}.out" - >difference
    report "${1##*/}" $? "$(head -n 20 difference)"
}

for script in "$root"/tests/conformance/cases/*.yaml; do
    play "$script"
done
for script in "$root"/tests/benchmarks/*.yaml; do
    play "$script" --counts
done
