#!/usr/bin/env bash
# The example schedulers, and whom --scheduler names.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

first_fit="'$root/scripts/schedulers/first_fit.py'"
gang="'$root/scripts/schedulers/gang.py'"

cat >mixed.yaml <<'YAML'
duration: 5m
master: {offer_timeout: 20s}
roles: [{name: a, limits: {cpus: 20}}]
agents:
  - {name: n, count: 6, resources: 'cpus:8;cpus(a):1;mem:8192;ports:[1-20]', attributes: {rack: 'r{n}'}}
frameworks:
  - name: plain
    count: 2
    roles: [a, b]
    failover_timeout: 5s
    jobs:
      - &job {every: {exponential: 6s}, tasks: {uniform: [1, 6]}, give_up: 40s, duration: {exponential: 15s},
              resources: {cpus: {uniform: [0.1, 2]}, mem: 512, ports: 2}}
      - {<<: *job, role: b, constraints: [{attribute: rack, matches: 'r[12]'}]}
  - {name: placed, jobs: [{tasks: 2, running_on: n-1, resources: {cpus: 1}, duration: 100s}]}
  - {name: backlog, start: 10s, stop: 4m, jobs: [{backlog: 2, from: 10s, until: 3m, resources: {cpus: 0.7}, duration: 9s}]}
  - {name: visitor, every: 70s, stop: done, jobs: [{tasks: 3, resources: {cpus: 1}, duration: 5s}]}
events:
  - {at: 30s, fail_agent: {name: n-1, for: 10s}}
  - {at: 60.002s, update_agent: {name: n-2, resources: 'cpus:2;mem:1024'}}
  - {at: 70s, start_maintenance: {name: n-3}}
  - {at: 90s, disconnect_framework: {name: plain-1, for: 20s}}
  - {at: 150s, fail_master: {for: 5s}}
YAML

# matches NAME TRACE 'FRAMEWORK...' OPTION...
matches() {
    local name=$1 trace=$2 frameworks=$3 options=() expected
    shift 3
    for framework in $frameworks; do options+=(--scheduler "$framework=$first_fit"); done
    simulate "$trace" "$@"
    expected=$(cat out/summary.json out/tasks.csv) || expected="a run that works"
    simulate "$trace" "$@" "${options[@]}"
    same "$name" "$expected" "$(cat out/summary.json out/tasks.csv)"
}
matches "first fit is the built-in model, to the fingerprint" mixed.yaml "plain placed backlog visitor"
holds "in a run with losses and abandoned tasks" .cluster '.tasks_lost > 0 and .tasks_abandoned > 0'
matches "with launches on rescinded offers too" mixed.yaml "plain placed backlog visitor" --set master.latency=700ms
matches "and with no latency" mixed.yaml "plain placed backlog visitor" --set master.latency=0s --seed 2
matches "a call with no filter takes the framework's" mixed.yaml "plain backlog" --policy no-filter

cat >note.sh <<'SH'
#!/bin/sh
# Notes its label and its framework, and passes the news on.
read -r hello
echo "$1 $(echo "$hello" | jq -r .framework)" >>started
shift
exec "$@"
SH
chmod +x note.sh
simulate mixed.yaml --scheduler "plain=./note.sh entry $first_fit" --scheduler "plain-2=./note.sh copy $first_fit" \
    --scheduler "visitor=./note.sh entry $first_fit" --set duration=150s
same "each copy and arrival has its own process, and a copy's name wins" \
    "entry plain-1,copy plain-2,entry visitor#1,entry visitor#2" "$(paste -sd, started)"

# The greatest number of distinct start times within one of mpi's jobs.
starts_of_a_job() {
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $1 == "mpi" && !seen[$column["job"], $column["started"]]++ && ++n[$column["job"]] > most { most = n[$column["job"]] }
        END { print most }' out/tasks.csv
}
simulate gang-jobs
same "the built-in model starts a wide job piecemeal" 1 "$(($(starts_of_a_job) > 1))"
holds "and batch hardly waits" 'f("batch").wait.mean' '. < 1'
simulate gang-jobs --scheduler "mpi=$gang"
holds "a gang scheduler's hoard stalls it, and makes batch wait" '[f("mpi").tasks_started, f("batch").wait.mean]' \
    '.[0] == 8 and .[1] > 900'
offersim explain out --framework batch >stdout 2>&1
has "explain names the hoarder, with no need of the child" mpi stdout
simulate gang-jobs --scheduler "mpi=$gang" --policy offer-timeout
holds "an offer timeout frees both" '[f("mpi").tasks_started, f("batch").wait.mean]' '.[0] == 48 and .[1] < 2'
same "and each job starts whole" 1 "$(starts_of_a_job)"

# at_random SEED COST: any broken invariant in the master, the allocator or the measures would abort.
at_random() {
    simulate mixed.yaml --seed "$1" --scheduler "plain='$root/tests/support/random_scheduler.py'" \
        --set agents.n.resources='cpus:8;mem:8192;disk:100;ports:[1-20]' --set allocator.cost="$2"
    holds "random calls of every kind run to the end, with seed $1 and cost $2" '[.outcome, f("plain-1").tasks_started]' \
        '.[0] == "finished" and .[1] > 10'
}
for seed in 1 3; do
    at_random $seed '{pass: 300ms}'
    at_random $seed none
    verifies "and their recording is sound"
done

fails "the examples refuse what they cannot count" 1 "this scheduler counts amounts only" \
    run mixed.yaml -o refused --no-plot --scheduler "visitor=$first_fit" --set frameworks.visitor.jobs.0.resources='ports:[1-2]'
