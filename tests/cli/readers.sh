#!/usr/bin/env bash
# Every reader of recordings gives the same with no short cuts, and with resource sets collected after each event. A set
# that a reader holds and does not mark is then freed under it. SEED is the first seed, and EFFORT multiplies their number.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

# Prints all that the readers say of the last run.
read_every_way() {
    local framework
    offersim replay out
    offersim replay out --verify
    offersim replay out --format script
    for framework in $(jq -r '.frameworks[].name' out/summary.json); do
        offersim replay out --at 31s --framework "$framework"
        offersim explain out --framework "$framework" --json
        offersim explain out --framework "$framework" --at 31s --json
    done
    rm -f out/*.dat
    offersim plot out
    cat out/*.dat
}

# check NAME TRACE
check() {
    simulate "$2" --set allocator.cost=none --set allocator.agent_order=name --set=allocator.{role,framework}_sorter=drf
    read_every_way >usual 2>&1
    grep Verified usual >evidence
    nothing "$1" "$(OFFERSIM_TEST=all read_every_way 2>&1 | diff -a usual - | head)" evidence
}

check "every kind of event" "$root/tests/support/eventful.yaml"

first=${SEED:-1}
for seed in $(seq "$first" $((first + 10 * ${EFFORT:-1} - 1))); do
    python3 "$root/tests/support/random_trace.py" "$seed" >trace.yaml
    check "a random trace, with SEED=$seed" trace.yaml
done
