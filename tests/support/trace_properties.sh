#!/usr/bin/env bash
# Sourced by the suites that use trace_properties.py. SEED is the first seed, and EFFORT multiplies their number.
# shellcheck source=tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/tap.sh"

export OFFERSIM

seeds() { seq "${SEED:-1}" $((${SEED:-1} + $1 * ${EFFORT:-1} - 1)); }

# property NAME LEAST SOURCE...: it holds for each trace or seed, and they have at least LEAST cases in all.
property() {
    local name=$1 least=$2 tried=0 source
    shift 2
    for source; do
        python3 "$root/tests/support/trace_properties.py" "$name" "$source" >found 2>&1 && [ "$(wc -l <found)" -eq 1 ] &&
            tried=$((tried + $(cat found)))
        report "$name, of ${source##*/}" $? "$(head -n 8 found)"
    done
    [ "$tried" -ge "$least" ]
    # shellcheck disable=SC2319
    report "$name was tried in $tried cases" $? "expected $least or more"
}
