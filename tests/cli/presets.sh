#!/usr/bin/env bash
# Each preset behaves as its scheduler's source does, and so does each key that serves for that.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cases=$root/tests/cases/mesos

# with KEYS JOBS [OPTION...]: the framework f, on one agent of 4 cpus with no delays.
with() {
    local keys=$1 jobs=$2
    shift 2
    simulate - "$@" <<END
duration: 100s
allocator: {cost: none, agent_order: name}
master: {latency: 0s}
agents: [{name: node, resources: {cpus: 4, disk: 1GB}, attributes: {rack: "r{n}"}}]
frameworks: [{name: f, role: f, jobs: [$jobs], $keys}]
END
}
one='resources: {cpus: 1}, duration: forever'
huge='resources: {cpus: 5}, duration: forever'
starts() { same "$1" "$2" "$(rows tasks.csv '^f,' 6)"; }
events() { offersim replay out --event "$1" --format jsonl | jq -r "$2" | paste -sd' '; }
cause() { offersim explain out --framework "$1" --json | jq -r '.causes[0].cause'; }

simulate "$cases/storm.yaml"
holds "Storm keeps its offers while work waits" 'f("other")' '.tasks_started == 0 and .starved_seconds > 1400'
simulate "$cases/failover-timeouts.yaml"
is "four schedulers outlive a short disconnect" '.cluster | [.tasks_started, .tasks_lost]' '[4,0]'
simulate "$cases/failover-timeouts.yaml" --set duration=9d --set 'events.*.disconnect_framework.for=8d'
is "and only dcos-sdk one of 8 days" '[f("marathon", "sdk", "storm", "flink").tasks_lost]' '[1,0,1,1]'
simulate "$cases/jenkins.yaml"
is "Jenkins launches one task an offer" '.cluster | [.offers, .tasks_started]' '[20,20]'
holds "and revives for the next" .cluster.wait.max '. < 0.1'
simulate "$cases/spark-constraints.yaml"
holds "Spark declines for long where constraints are unmet" 'f("etl")' '.tasks_started == 16 and .starved_seconds < 15'
simulate "$cases/spark-constraints.yaml" --set frameworks.app.refuse_constraints=5s
holds "or it would starve others" 'f("etl").starved_seconds' '. > 1000'
late_launches() {
    simulate "$cases/avoid-maintenance.yaml" --set agents.node.count=2 --set "frameworks.cron.$1"
    awk -F, '$4 == "node-1" && $6 > 300 { n++ } END { print n ? "some" : "none" }' out/tasks.csv
}
for setting in like=marathon like=aurora like=jenkins avoid_maintenance=true; do
    same "with $setting, nothing launches under maintenance" none "$(late_launches $setting)"
done
same "Chronos launches there" some "$(late_launches like=chronos)"

with "like: storm" "{at: 12s, tasks: 2, $one}" --set agents.node.count=3
starts "Storm revives in one round and launches in the next" "30 30"
same "spreads, and gives back the rest a round later" "node-1 node-2 40" "$(rows tasks.csv '^f,' 4) $(events suppress 'select(.time > 0).time')"
same "explain lays that to its pace" '"own_pace" 18' "$(offersim explain out --framework f --json | jq '.causes[0] | .cause, .seconds' | paste -sd' ')"
with "like: storm" "{tasks: 2, $one}" --set 'agents=[{name: a, resources: {cpus: 4}}, {name: b, start: 3s, resources: {cpus: 4}}]'
same "a round sees the offers of all batches at once" "a b" "$(rows tasks.csv '^f,' 4)"
with "like: flink" "{$one}" --set 'agents=[{name: a, resources: {cpus: 4}}, {name: b, start: 0.5s, resources: {cpus: 4}}]'
starts "Flink decides 1 s after the last offer" 1.5
with "gather: 9s, refuse: 1h" ""
same "but gathers nothing while idle" 0 "$(events decline .time)"

blocked="{resources: {cpus: 3}, duration: 20.5s}, {at: 2s, resources: {cpus: 4}, duration: forever}"
with "like: aurora" "$blocked"
same "Aurora declines both offers of an agent" "22 22" "$(events decline .time)"
starts "and tries a job after 1, 2, 4, 8 and 16 s" "1 33"
with "like: aurora, retry_backoff: 3s, second_offer: pool" "$blocked"
starts "or no more than retry_backoff apart" "1 23"
with "like: aurora, retry_backoff: 0s, second_offer: pool" "$blocked"
starts "or, with none, on the offer" "0 21"
with "like: aurora" "$blocked, {at: 25s, resources: {cpus: 4}, duration: forever}"
starts "a new job of the same size ends the backoff" "1 25 "
with "like: aurora" "{at: 0.5s, tasks: 3, resources: {cpus: 4}, duration: 20s}"
starts "and a launch starts it anew" "0.5 31.5 62.5"
with "" "" --set duration=null \
    --set 'frameworks=[{name: g, hold: forever}, {name: f, like: aurora, start: 1s, jobs: [{resources: {cpus: 1}, duration: 1s}]}]'
has "a job in its backoff still counts as one that could launch" "room that they are never offered" stderr
with "like: aurora, hold: 0s" "{at: 2.5s, $one}"
starts "with no hold there is no backoff" 5
with "hold: forever, retry_backoff: 1m" "{$huge}, {at: 40s, $one}"
starts "a new job does not wait for another's backoff" " 40"
with "hold: forever, retry_backoff: 1m" "{give_up: 20s, $huge}, {at: 25s, $huge}"
is "a job can be given up during its backoff" '.cluster | [.tasks_abandoned, .tasks_waiting]' '[1,1]'
with "hold: forever, retry_backoff: 3h" "{resources: {cpus: 4}, duration: 1s}" --set duration=null --set agents.node.start=5h
is "a long backoff is not taken for being stuck" .cluster.tasks_finished 1

with "like: chronos" "{$huge}, {$huge}, {$one}"
starts "Chronos ends a batch at a task that does not fit" "  10"
with "misfit: stop, placement: spread" "{tasks: 3, $one}, {$one}" --set agents.node.count=2
same "such a line can spread" "node-1 node-2 node-1 node-2" "$(rows tasks.csv '^f,' 4)"
with "misfit: stop" "{every: 1ms, until: 1.9s, resources: {cpus: 5}, duration: 1s}, {at: 2s, resources: {cpus: 1}, duration: 1s}" --set duration=null
is "a long line is not taken for being stuck" .cluster.tasks_finished 1

with "like: marathon" "{tasks: 150, resources: {cpus: 0.8}, duration: forever}" --set agents.node.count=40
same "Marathon launches 100 tasks at a time, and declines the rest for 5 s" "100 0, 50 5" \
    "$(rows tasks.csv '^f,' 6 | tr ' ' '\n' | uniq -c | xargs -n2 | paste -sd, | sed 's/,/, /')"
with "like: marathon" "{at: 10s, $huge}"
same "and repeats a revive once" "10 17.5" "$(events revive .time)"
with "revive: true, revive_repeat: 5s" "{at: 10s, $one}"
same "unless nothing waits" 10 "$(events revive .time)"
with "like: dcos-sdk" "{tasks: 3, $one}"
starts "dcos-sdk launches one task an offer" "0 2 4"
with "like: dcos-sdk" "{every: 6s, resources: {cpus: 1}, duration: 1s}" --set duration=1h
same "its revives run out, and then come one in 256 s" "262 256" "$(events revive .time | awk '{ for (i = 2; $i - $(i - 1) == 6; i++); print i - 1, $NF - $(NF - 1) }')"
with "revive: true, revive_burst: 2, revive_refill: 30s" "{every: 1s, $huge}"
same "revive_burst and revive_refill" "1 2 31 61 91" "$(events revive .time)"
with "like: jenkins" "{$huge}"
is "a Jenkins that waits is offered the agent at every pass" .cluster.offers 101

# A wake-up that is lost between two habits would leave the run stuck.
habits=('hold: forever' 'hold: 3s' 'suppress: true' 'think: {batch: 2s}' 'second_offer: decline' 'decide_every: 7s' 'gather: 1.5s'
    'retry_backoff: 9s' 'misfit: stop' 'tasks_per_decision: 1' 'revive_while_waiting: true' 'stop: done')
mixed='{tasks: 3, resources: {cpus: 3}, duration: 4s}, {at: 2s, tasks: 5, resources: {cpus: 1}, duration: 9s}, {at: 3m, reserve: true, resources: {cpus: 4}, duration: 1s}'
unfinished=
for ((i = 0; i < ${#habits[@]}; i++)); do
    for ((j = i + 1; j < ${#habits[@]}; j++)); do
        with "<<: [{${habits[i]}}, {${habits[j]}}, {hold: 20s}]" "$mixed" --set duration=null --set agents.node.count=2 --no-record
        grep -q '9/9' stdout || unfinished+="${habits[i]} with ${habits[j]}; "
    done
done
nothing "any two habits get all the work done" "$unfinished" stdout

on_r2="constraints: [{attribute: rack, equals: r2}]"
with "refuse_constraints: 50s" "{$huge, $on_r2}" --set agents.node.count=2 --set duration=1s
same "refuse_constraints is for the agents that are ruled out" "50 5" "$(events decline .refuse)"
with "refuse_constraints: 50s" "{$huge, $on_r2}, {$huge}" --set agents.node.count=2 --set duration=1s
same "for every waiting task" "5 5" "$(events decline .refuse)"
for policy in no-filter:0 long-filter:120; do
    with "like: spark, refuse_busy: 7s, tasks_per_decision: 1, revive_while_waiting: true" "{tasks: 2, $one, $on_r2}" \
        --set agents.node.count=3 --set duration=0.5s --policy "${policy%:*}"
    same "${policy%:*} sets those filters too" "${policy#*:} ${policy#*:}" "$(events decline .refuse | cut -d' ' -f1,2)"
done
filters() { offersim check "$@" | grep -E '^  refuse_(constraints|busy):' | xargs; }
echo '{duration: 1s, agents: [{name: a, resources: "cpus:1"}], frameworks: [{name: f, like: spark}]}' >spark.yaml
same "an override of refuse keeps the preset's other filters" "refuse_constraints: 120s refuse_busy: 9s" "$(filters spark.yaml --set frameworks.f.refuse=9s)"
same "and one in the file replaces them" "refuse_constraints: 9s refuse_busy: 9s" "$(sed 's/like: spark/&, refuse: 9s/' spark.yaml | filters -)"

fails "a backoff below its first wait is refused" 2 "must be at least 1s" check spark.yaml --set frameworks.f.retry_backoff=1ms

noted() { has "$1 alone gets a note" "frameworks.f.${1%%=*} has no effect" <(offersim check plain.yaml --set "frameworks.f.$1" "${@:2}"); }
sed 's/like: spark/jobs: [{resources: {cpus: 1}, duration: 1s}]/' spark.yaml >plain.yaml
for setting in refuse_constraints=9s refuse_busy=9s revive_repeat=9s revive_burst=9 revive_refill=9s second_offer=decline avoid_maintenance=true; do
    noted $setting
done
noted retry_backoff=9s
noted retry_backoff=8s --set frameworks.f.misfit=stop --set frameworks.f.hold=1m
noted refuse=9s --set frameworks.f.like=jenkins
lacks "rounds give offer_timeout something to do" ^Note \
    <(offersim check plain.yaml --set frameworks.f.decide_every=9s --set master.offer_timeout=0.5s)

maintenance='events=[{at: 5s, start_maintenance: {name: node-1}}]'
waiter="{at: 10s, tasks: 8, resources: {cpus: 1}, duration: 1h}"
with "avoid_maintenance: true, suppress: true" "$waiter" --set agents.node.count=2 --set "$maintenance"
is "room that it avoids neither starves it nor counts as its due" 'f("f") | [.tasks_started, .starved_seconds, .mean_fair_share]' '[4,0,0.45]'
has "the findings name maintenance" "on those that have room, there is maintenance, which its framework avoids" stdout
same "and so does explain" maintenance "$(cause f)"
with "" "" --set agents.node.count=2 --set "$maintenance" \
    --set 'frameworks=[{name: f, hold: forever, avoid_maintenance: true}, {name: g, start: 6s, jobs: [{resources: {cpus: 4}, duration: 1h}]}]'
holds "that room still counts for others" 'f("g")' '.starved_seconds > 80 and .mean_fair_share > 0.4'
with "avoid_maintenance: true, refuse: 60s" "{at: 10s, $one}" \
    --set 'events=[{at: 5s, start_maintenance: {name: node}}, {at: 30s, stop_maintenance: {name: node}}]' --set frameworks.f.revive=true
is "it is starved only after the maintenance" 'f("f") | [.wait.max, .starved_seconds]' '[60,40]'
with "avoid_maintenance: true" "{at: 10s, resources: {cpus: 1}, duration: 1s}" --set duration=null --set "$maintenance"
has "an endless maintenance leaves it stuck" "nothing would ever launch" stderr
with "avoid_maintenance: true" "{reserve: true, $one}" --set agents.node.count=2 \
    --set 'events=[{at: 5s, start_maintenance: {name: node-1}}, {at: 10s, fail_agent: {name: node-1, for: 1s}}, {at: 50.5s, stop_maintenance: {name: node-1}}]'
holds "a stateful task waits for the maintenance of its agent" 'f("f")' '.wait.max > 40 and .tasks_waiting == 0'
same "and explain says so" maintenance "$(cause f)"
