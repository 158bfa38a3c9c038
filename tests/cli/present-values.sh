#!/usr/bin/env bash
# Setting a key to the value that `check` prints changes nothing.
# shellcheck source=../support/trace_properties.sh
. "$(dirname "$0")/../support/trace_properties.sh"

for preset in marathon spark aurora chronos jenkins flink storm singularity dcos-sdk; do
    cat >$preset.yaml <<EOF
duration: 13m1.5s
sample: 1m
agents: [{name: n, count: 2, resources: {cpus: 4, mem: 8GB}}]
frameworks:
  - name: "f{n}"
    count: 2
    like: $preset
    role: "team-{n}"
    jobs: [{every: 200s, tasks: 6, resources: {cpus: 1}, duration: 20s}]
EOF
done
# shellcheck disable=SC2046
property present-values 2000 ./*.yaml "$root"/tests/cases/measures/{preset-refuse,listed-load}.yaml "$root"/workloads/*.yaml $(seeds 5)
