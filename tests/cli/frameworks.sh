#!/usr/bin/env bash
# Each key of a framework and a job, on one agent of 4 cpus with no delays.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

# with FRAMEWORKS [OPTION...]
with() {
    local frameworks=$1
    shift
    simulate - "$@" <<EOF
duration: 100s
sample: 1s
allocator: {cost: none, agent_order: name}
master: {latency: 0s}
profiles: {half: {period: 20s, steps: {0s: 0, 10s: 2}}}
agents: [{name: node, resources: {cpus: 4, mem: 4GB, disk: 100GB, ports: [80-83]}, attributes: {rack: "r{n}"}}]
frameworks: [$frameworks]
EOF
}
one='resources: {cpus: 1}, duration: forever'
starts() { same "$1" "$2" "$(rows tasks.csv '^f,' 6)"; }

with "{name: f, refuse: 10s}"
is "refuse spaces offers" '.cluster | [.offers, .declines, .filters_set]' '[11,11,11]'
with "{name: f, refuse: 10s, refuse_idle: 50s}"
is "refuse_idle does so when no task waits" .cluster.offers 3
with "{name: f, refuse: 10s, refuse_idle: 50s, jobs: [{resources: {cpus: 5}, duration: 1s}]}"
is "and not when one does" .cluster.offers 11
has "a task that can never fit is named" "f: 1 of 1 task never started. At the end it had waited 100 s: the oldest fits on no active agent" stdout
with "{name: f, tasks_per_offer: 1, refuse_launch: 7s, jobs: [{tasks: 3, $one}]}"
starts "tasks_per_offer and refuse_launch" "0 7 14"
with "{name: f, jobs: [{resources: {cpus: 5}, duration: 1s}, {$one}]}"
starts "a task that does not fit blocks none behind it" " 0"
with "{name: f, jobs: [{tasks: 4, resources: {cpus: 1}, duration: 10s}, {at: 1s, resources: {cpus: 4}, duration: 5s}, {at: 2s, $one}]}"
starts "the oldest goes first" "0 0 0 0 11 17"

late="refuse: 60s, jobs: [{at: 10.5s, $one}, {at: 12.5s, $one}]"
with "{name: f, $late}"
starts "without revive, new work waits for the filter" "60 60"
with "{name: f, revive: true, $late}"
starts "revive" "10.5 12.5"
with "{name: f, revive: true, revive_interval: 5s, $late}"
starts "revive_interval" "10.5 15.5"
with "{name: f, suppress: true, $late}"
starts "suppress revives on new work" "10.5 12.5"
is "and gets no other offer" .cluster.offers 2
with "{name: f, refuse: 60s, revive_on_finish: true, jobs: [{resources: {cpus: 4}, duration: 10.5s}, {$one}]}"
starts "revive_on_finish" "0 10.5"

with "{name: f, hold: 30s, jobs: [{at: 10.5s, $one}]}"
starts "a held offer serves later work" 10.5
with "{name: f, hold: 30s}"
is "and is declined when its time is up" '.cluster | [.offers, .declines, .resources.cpus.offered]' '[3,3,3.6]'
with "{name: f, hold: forever, refuse_launch: 0s, jobs: [{resources: {cpus: 2}, duration: 5.5s}, {at: 20.5s, resources: {cpus: 4}, duration: 1s}]}"
starts "held offers of one agent are pooled" "0 20.5"
with "{name: f, hold: 1s, refuse: 1h, release: {max: 2, per: 40s}}" --set agents.node.count=10
is "release limits what is given back" .cluster.declines 6
with "{name: f, hold: forever}, {name: g, jobs: [{$one}]}" --set master.offer_timeout=30s
is "offer_timeout rescinds with no filter" '[f("f").rescinds, f("f").filters_set, f("g").wait.max]' '[3,0,31]'

with "{name: f, think: {batch: 1s, offer: 2s, job: 4s, task: 8s}, suppress: true, jobs: [{tasks: 2, $one}, {$one}]}"
starts "think times add up" "35 35 35"
is "busy" 'f("f").busy' 0.35
with "{name: f, think: {job: 1s}, suppress: true, jobs: [{tasks: 4, $one}, {$one}, {$one}]}"
starts "jobs are not tried once the offers are used up" "1 1 1 1  "
with "{name: f, think: {batch: 10s}, jobs: [{$one}]}" --set master.offer_timeout=5s
is "a launch on a rescinded offer fails, and the task waits again" '.cluster | [.tasks_started, .tasks_waiting]' '[0,1]'

with "{name: f, jobs: [{tasks: 4, $one}]}" --set agents.node.count=3
same "pack" "node-1 node-1 node-1 node-1" "$(rows tasks.csv '^f,' 4)"
with "{name: f, placement: spread, jobs: [{tasks: 4, $one}]}" --set agents.node.count=3
same "spread" "node-1 node-2 node-3 node-1" "$(rows tasks.csv '^f,' 4)"
with "{name: f, jobs: [{$one, constraints: [{attribute: rack, equals: r2}]}]}" --set agents.node.count=3 --set duration=1s
same "a job's constraints make it decline" "node-2 2" "$(rows tasks.csv '^f,' 4) $(measure .cluster.declines)"
with "{name: f, offer_constraints: [[{attribute: rack, matches: 'r[23]'}]], jobs: [{$one}]}" --set agents.node.count=3 --set duration=1s
same "offer_constraints spare it the offer" "node-2 2" "$(rows tasks.csv '^f,' 4) $(measure .cluster.offers)"
with "{name: f, min_allocatable_resources: 'cpus:5'}"
is "its own minimum" .cluster.offers 0
with "{name: f, jobs: [{tasks: 3, resources: {cpus: 1, ports: 2}, duration: forever}]}"
starts "ports are counted" "0 0 "
with "{name: f, jobs: [{tasks: 2, resources: 'cpus:1;ports:[81-81]', duration: forever}]}"
starts "or named" "0 "
with "{name: f}, {name: g, jobs: [{resources: {gpus: 1}, duration: 1s}]}" --set agents.node.resources.gpus=1
is "a job that asks for gpus gives the capability" '[f("f").offers, f("g").tasks_finished]' '[0,1]'
with "{name: f, jobs: [{tasks: 9, resources: 'cpus{REV}:1', duration: forever}]}" --set 'agents.node.resources="cpus:4;cpus{REV}:2"'
is "revocable demand is met from revocable resources" .cluster.tasks_started 2
with "{name: f, role: a, jobs: [{$one}]}" --set 'agents.node.resources="cpus:2;cpus(a):2"'
same "reserved resources are used first" "1,1,2" "$(rows cluster.csv '^9,cpus' 4,6,7)"

with "{name: f, roles: [a, b], suppress: true, jobs: [{role: b, $one}]}"
is "a job's role" '[r("a", "b") | .offers, .mean_share]' '[0,0,1,0.25]'
with "{name: f, roles: [a, b], jobs: [{tasks: 8, $one}]}" --set agents.node.count=2
is "with none it uses any" '[r("a", "b").mean_share, f("f").mean_share]' '[0.5,0.5,1]'

with "{name: f, jobs: [{tasks: 3, running_on: node-2, $one}]}" --set agents.node.count=2 --set allocator.cost=mesos
same "tasks can be running from the start" "node-2,0 node-2,0 node-2,0 3,5" "$(rows tasks.csv '^f,' 4,6) $(rows cluster.csv '^0,cpus' 4,7)"
with "{name: f, start: 10s, stop: 30s, jobs: [{tasks: 5, $one}]}"
is "start and stop" 'f("f") | [.tasks_killed, .tasks_abandoned, .wait.max, .mean_share]' '[4,1,90,0.2]'
with "{name: f, stop: done, jobs: [{resources: {cpus: 1}, duration: 7s}]}"
is "stop: done" .cluster.offers 2
with "{name: f, count: 2, every: 20s, until: 70s, stop: done, jobs: [{at: 1s, resources: {cpus: 1}, duration: 5s}]}"
is "frameworks that come and go are pooled" '[.frameworks[] | .name, .instances, .tasks_finished]' '["f",6,6]'
same "and their jobs count from their start" "21 21 41 41 61 61" "$(rows tasks.csv '^f,' 5)"
with "{name: f, jobs: [{tasks: 6, give_up: 30s, $one}]}"
is "give_up" '.cluster | [.jobs_abandoned, .tasks_abandoned, .wait.max]' '[1,2,100]'
with "{name: f, jobs: [{backlog: 3, from: 10s, until: 50s, resources: {cpus: 1}, duration: 15s}]}"
same "a backlog keeps its tasks waiting" "0 3 3 0" "$(rows shares.csv '^(9|11|49|51),' 7)"
same "and withdraws them" "3" "$(grep -c withdrawn out/tasks.csv)"

short='resources: {cpus: 0.1}, duration: 1s'
with "{name: f, jobs: [{every: 10s, from: 5s, until: 35s, $short}]}"
same "every, from and until" "15 25 35" "$(rows tasks.csv '^f,' 5)"
with "{name: f, jobs: [{every: 10s, until: 20s, $short}]}" --set load=2
same "load" "5 10 15 20" "$(rows tasks.csv '^f,' 5)"
with "{name: f, jobs: [{every: 8s, until: 40s, profile: half, $short}]}"
same "a profile" "14 18 32 36" "$(rows tasks.csv '^f,' 5 | cut -d' ' -f1-4)"

with "{name: f, role: db, suppress: true, jobs: [{resources: {cpus: 1}, volume: 10GB, duration: 20.5s}]}"
starts "a stateful task launches when its reservation is offered back" 1
same "uses its volume, and releases it" "10240,0 0,0" "$(rows cluster.csv '^(10|30),disk' 4,6)"
with "{name: f, role: db, jobs: [{resources: {cpus: 1}, reserve: true, duration: forever}]}" --set agents.node.count=2 \
    --set 'events=[{at: 10.5s, fail_agent: {name: node-1, for: 20s}}]'
same "restarts only there" "node-1,1 node-1,30.5" "$(rows tasks.csv '^f,' 4,6)"
with "{name: f, role: db, hold: forever, think: {batch: 20s}, jobs: [{resources: {cpus: 4}, reserve: true, duration: forever}]},
      {name: g, role: db, start: 1s, jobs: [{$one}]}"
is "and nobody else takes its reservation" '[f("f", "g").tasks_started]' '[1,0]'

stream="jobs: [{every: {exponential: 5s}, tasks: {uniform: [1, 3]}, resources: {cpus: {choice: [0.5, 1]}}, duration: {exponential: 3s}}]"
workload() { awk -F, '$1 == "f" && $5 < 50 { printf "%s %s %s %.6f\n", $2, $3, $5, $7 - $6 }' out/tasks.csv | sort; }
with "{name: f, $stream}"
alone=$(workload)
with "{name: e, $stream}, {name: f, $stream}" --policy suppress
same "another framework or policy leaves a workload as it was" "$alone" "$(workload)"

resolved() { offersim check - <<<"{duration: 1s, agents: [{name: a, resources: 'cpus:1'}], frameworks: [{name: f, $1}]}" | grep -E "^  ($2):" | paste -sd' ' | tr -s ' '; }
filters='refuse|refuse_idle|refuse_launch'
same "a preset's keys are resolved" " refuse: 5s refuse_idle: 120s refuse_launch: 5s" "$(resolved 'like: spark' $filters)"
same "a given refuse replaces its refuse_idle" " refuse: 9s refuse_idle: 9s refuse_launch: 1s" "$(resolved 'like: jenkins, refuse: 9s' $filters)"
for preset in marathon spark aurora chronos jenkins flink storm singularity dcos-sdk; do
    with "{name: f, like: $preset, jobs: [{at: 20.5s, tasks: 2, resources: {cpus: 1}, duration: 5s}]}" --set duration=10m
    is "like: $preset does its work" .cluster.tasks_finished 2
done
