#!/usr/bin/env bash
# Input past a stated limit is refused before any work on it, within 2 GB; no trace hangs.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

base='agents: [{name: n, resources: {cpus: 4}}]'
job='resources: {cpus: 1}, duration: 1s'

# refused NAME MESSAGE ARGUMENT...: the limit on processor time only catches a hang; scripts/bench times refusals.
refused() {
    local name=$1 message=$2
    shift 2
    (
        # A sanitizer reserves far more address space than it uses, and is slower.
        [ -n "${ASAN_OPTIONS-}" ] || ulimit -t 10 -v 2000000
        offersim "$@" >stdout 2>stderr
        [ $? -eq 2 ] && grep -qF -- "$message" stderr
    )
    report "$name" $? "$(head -c 300 stderr)"
}
trace() { refused "$1" "$2" run - <<<"$3"; }

trace "agents" "limit of 1000000 agents" "{agents: [{name: n, count: 1000001, resources: {cpus: 1}}], frameworks: []}"
trace "frameworks" "limit of 1000000 frameworks" "{$base, frameworks: [{name: f, count: 999999}, {name: g, count: 2}]}"
trace "frameworks that come and go" "past the limit" "{duration: 1h, $base, frameworks: [{name: f, every: 1ms}]}"
trace "tasks in a job" "past the limit" "{$base, frameworks: [{name: f, jobs: [{tasks: 10000001, $job}]}]}"
trace "tasks in a run" "past the limit" "{$base, frameworks: [{name: f, count: 200, jobs: [{tasks: 10000000, $job}]}]}"
trace "runaway arrivals" "past the limit" "{duration: 1h, load: 1e9, $base, frameworks: [{name: f, jobs: [{every: 1s, $job}]}]}"
trace "time" "limit of 50 years" "{duration: 20000d, $base, frameworks: []}"
trace "a zero interval" "above 0" "{duration: 1s, allocator: {allocation_interval: 0s}, $base, frameworks: []}"
trace "a tiny interval" "passes" "{duration: 1d, allocator: {allocation_interval: 1ns}, $base, frameworks: [{name: f}]}"
trace "samples" "limit of 1000000 samples" "{duration: 1d, sample: 1ms, $base, frameworks: []}"
trace "rows of samples" "rows" "{duration: 1d, sample: 100ms, $base, frameworks: [{name: f, count: 5000}]}"
trace "an amount" "out of range" "{agents: [{name: n, resources: {cpus: 1e13}}], frameworks: []}"
trace "the cluster's amount" "add up past the limit" "{agents: [{name: n, count: 2000, resources: {cpus: 1e12}}], frameworks: []}"
trace "resource names" "limit of 32 resource names" "{agents: [{name: n, resources: \"$(printf 'r%d:1;' {1..40})\"}], frameworks: []}"
trace "nesting" "nested past the limit" "$(printf '[%.0s' {1..100000})"
trace "aliases" "aliases expand past the limit" "$(echo 'a0: &a0 [x, x, x, x, x, x, x, x, x]' &&
    for i in {1..12}; do echo "a$i: &a$i [$(printf "*a$((i - 1)), %.0s" {1..9})]"; done)"
head -c 64M /dev/zero | tr '\0' '\n' | gzip -1 >part.gz
for _ in {1..20}; do cat part.gz; done >bomb.gz
refused "unpacked size" "larger than the limit" run bomb.gz
refused "unpacked size, of a log" "larger than the limit" import swf bomb.gz
refused "steps of a script" "limit of 100000000 steps" script - <<<"steps: [{repeat: {times: 100000, steps: [{repeat: {times: 100000, steps: [{finish_all: {}}]}}]}}]"

# edge NAME MOST MAKE: `MAKE N` prints a trace, which is valid with MOST and refused with one more.
edge() {
    succeeds "$1: $2 is accepted" "is valid" check - < <("$3" "$2")
    refused "$1: one more is not" "" check - < <("$3" $(($2 + 1)))
}
letters() { head -c "$1" /dev/zero | tr '\0' a; }
of() { echo "{duration: ${2-1s}, ${3-$base}, frameworks: [{name: f, $1}]}"; }
names() { of "${3-}" 1s "agents: [{name: n, resources: '$2$(seq -f 'r%g:1' -s';' "$1")'}]"; }
with_both() { names $(($1 - 2)) "cpus:1;mem:64;"; }
with_cpus() { names $(($1 - 1)) "cpus:1;"; }
with_neither() { names "$1" "" "min_allocatable_resources: 'r1:1'"; }
role() { of "role: $(letters "$1")"; }
sub_role() { of "role: a/$(letters $(($1 - 2)))"; }
reservation() { of "" 1s "agents: [{name: n, resources: 'cpus:1;cpus($(letters "$1")):1'}]"; }
agent_name() { of "" 1s "agents: [{name: $(letters "$1"), resources: 'cpus:1'}]"; }
resource_name() { of "" 1s "agents: [{name: n, resources: 'cpus:1;$(letters "$1"):1'}]"; }
role_parts() { of "role: $(seq -s/ "$1")"; }
agents() { of "" 1s "agents: [{name: n, count: $1, resources: 'cpus:1'}]"; }
frameworks() { of "count: $1"; }
job_tasks() { of "jobs: [{tasks: $1, $job}]"; }
run_tasks() { of "jobs: [$(printf "{tasks: 10000000, $job}, %.0s" {1..99}) {tasks: 9999999, $job}, {tasks: $(($1 - 999999999)), $job}]"; }
amount() { of "" 1s "agents: [{name: n, resources: {cpus: $1}}]"; }
total() { of "" 1s "agents: [{name: n, count: 1000, resources: {cpus: 1e12}}, {name: o, resources: {mem: 1, cpus: $(($1 - 10 ** 15))}}]"; }
seconds() { of "" "$1"; }
samples() { of "" "$1, sample: 1s"; }
sample_rows() { of "count: $(($1 - 99999000))" "100000, sample: 1s"; }
intervals() { of "" "${1}ns, allocator: {allocation_interval: 1ns}"; }
nesting() { of "" "1s, x-deep: $(letters $(($1 - 1)) | tr a '[')$(letters $(($1 - 1)) | tr a ']')"; }
edge "resource names" 32 with_both
edge "resource names, with no mem" 32 with_cpus
edge "resource names, with no cpus either" 32 with_neither
edge "bytes of a role" 255 role
edge "bytes of a role's path" 255 sub_role
edge "bytes of a role in a reservation" 255 reservation
edge "bytes of a name" 255 agent_name
edge "bytes of a resource's name" 255 resource_name
edge "parts of a role" 32 role_parts
edge "agents" 1000000 agents
edge "frameworks" 1000000 frameworks
edge "tasks in a job" 10000000 job_tasks
edge "tasks in a run" 1000000000 run_tasks
edge "an amount" 1000000000000 amount
edge "the cluster's amount" 1000000000000000 total
edge "seconds" $((50 * 365 * 86400)) seconds
edge "samples" 1000000 samples
edge "rows of samples" 100000000 sample_rows
edge "intervals" 10000000000 intervals
edge "nesting" 64 nesting
simulate - --set 'frameworks.f.jobs=[{tasks: 2, resources: {cpus: 1, r31: 1}, duration: forever}]' \
    --set agents.n.resources.r31=40 --set duration=20s < <(with_cpus 32)
is "the name that takes the place of mem does not take on its minimum" '[.cluster.tasks_started, .cluster.offers]' '[1,1]'
has "and the run verifies" Verified <(offersim replay out --verify)

fails "a loop of work that takes no time is stopped" 1 "time stood still" run - --no-plot --no-record <<<"{duration: 1s, allocator: {cost: none},
    master: {latency: 0s}, $base, frameworks: [{name: f, revive_on_finish: true, jobs: [{backlog: 1, resources: {cpus: 4}, duration: 0s}]}]}"
fails "work that can never fit is named" 1 "fits on no active agent" run - --no-plot <<<"{$base, frameworks: [{name: f, jobs: [{resources: {cpus: 5}, duration: 1s}]}]}"

simulate idle-frameworks
offersim replay out 2>stderr | head -n 1 >stdout
nothing "a closed pipe ends a replay in silence" "$(cat stderr)" stdout
offersim replay out >/dev/full 2>stderr
same "a full disk under the output is an error" "1 offersim: cannot write the output" "$? $(cut -d: -f1,2 stderr)"
