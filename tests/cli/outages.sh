#!/usr/bin/env bash
# Agents that go silent, and agents that register one by one after a failover.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

silent=$root/tests/cases/mesos/silent-agent.yaml
slow=$root/tests/cases/mesos/slow-failover.yaml
# when EVENT [OPTION...]: the times of those events in the last run.
when() { offersim replay out --event "$@" | cut -d' ' -f1 | paste -sd' '; }
causes() { offersim explain out --framework f --json | jq -c '[.causes[] | select(.seconds > 0) | {(.cause): .seconds}] | add'; }
is_sound() {
    verifies "$1 verifies"
    script_agrees "and its script makes the same offers"
}
# silence EVENTS [OPTION...], where s(AT, FOR) is a silence of node-1.
silence() {
    simulate "$silent" --set "events=[$(sed -E 's/s\(([^,]*), ([^)]*)\)/{at: \1, silence_agent: {name: node-1, for: \2}}/g' <<<"$1")]" "${@:2}"
}
attempts() { same "$1" "$2" "$(rows tasks.csv '^f,' 4,6-8)"; }

simulate "$silent"
attempts "a silent agent is lost 75 s after its first unanswered ping" "node-1,0,105,lost node-2,105,,running"
same "until then it is offered" "95 100 105" "$(when offer --agent node-1 --from 95)"
is "its silence is measured" .cluster.silent_agent_seconds 85
has "a finding names the loss" "gave up on an unreachable agent at 105 s" stdout
has "and the silence" "Agents were silent for 85 s" stdout
has "replay shows it" "node-1  silent" <(offersim replay out --at 50s)
is_sound "a silence"
offersim plot out --from 10s --until 120s >stdout
has "the figure of offers shows it" "20 105 " <(grep -A2 'node-1": agent is silent' out/offers.dat)
simulate "$silent" --set warmup=100s
is "the warm-up is left out" .cluster.silent_agent_seconds 5
simulate "$silent" --set master.agent_ping_timeout=7s --set master.max_agent_ping_timeouts=2
same "the master's flags set the time" 35 "$(when agent_removed)"
simulate "$silent" --set agents.node.start=4s
same "pings count from when the agent registered" 109 "$(when agent_removed)"

silence 's(20s, 70s)'
is "one that answers the last ping loses nothing" '.cluster | [.tasks_lost, .rescinds, .silent_agent_seconds]' '[0,0,70]'
silence 's(20s, 71s)'
same "one that misses it is lost, and joins again" "105 105" "$(when agent_removed,agent_added --from 1)"
silence 's(20s, 100s)'
same "or does so when it is back" "105 120" "$(when agent_removed,agent_added --from 1)"
silence 's(20s, 30s), s(55s, 100s)'
same "only an answer resets the count" 105 "$(when agent_removed)"
silence 's(20s, 30s), s(65s, 100s)'
same "which it does" 150 "$(when agent_removed)"
silence 's(20s, 30s)' --set frameworks.f.jobs.0.duration=25s
attempts "a task's end is heard of when the agent is back" "node-1,0,50,finished"
silence 's(20s, 30s)' --set frameworks.f.jobs.0.duration=25s --set frameworks.f.jobs.0.at=22s
attempts "a task that is sent there begins its work only then" "node-1,22,75,finished"
is "and is counted" .cluster.launches_on_silent_agents 1
silence 's(20s, 30s), {at: 25s, drain_agent: {name: node-1}}'
same "a drain waits for it too" 50 "$(when lost)"
silence 's(20s, 30s), {at: 25s, fail_agent: {name: node-1, for: 1s}}'
same "and so does its return from a failure" "25 50" "$(when agent_removed,agent_added --from 1)"
simulate "$silent" --set duration=forever --set frameworks.f.jobs.0.duration=25s
is "a run with no duration waits for the verdict" '[.outcome, .duration]' '["finished",130]'
silence 's(20s, forever), {at: 30s, fail_master: {for: 5s}}' --set duration=20m
same "a new master gives it agent_reregister_timeout" 635 "$(when agent_removed)"

simulate "$slow"
same "agents register one by one" "25.1 30.2 35.3 40.4 45.5 50.6" "$(when agent_reregistered)"
same "with quota nothing is offered until 80% have, rounded down; the earlier ones wait for the tick" \
    "40.4 41 41 41 45.5 50.6" "$(offersim replay out --event offer --from 10 | grep -v cpus:3 | cut -d' ' -f1 | paste -sd' ')"
no_events "no pass runs meanwhile" pass --from 11 --until 40
is "the pause and the wait for agents are measured" '.cluster | [.paused_seconds, .unregistered_agent_seconds]' '[20.4,107.1]'
has "a finding names the pause" "Nothing was offered for 20" stdout
same "explain tells the three waits apart" '{"paused":15.3,"unregistered":5.1,"away":5}' "$(causes)"
has "replay shows the pause" "allocation is paused" <(offersim replay out --at 33s)
has "and who is missing" "node-3  yet to register" <(offersim replay out --at 33s)
is_sound "a pause"
offersim plot out >stdout
has "the figure of offers shows the pause" "20 40.4 " <(grep -A2 'allocation is paused' out/offers.dat)
has "and the missing agents" "20 25.1 " <(grep -A2 'node-1": agent has yet to register' out/offers.dat)
simulate "$slow" --set 'roles=[]'
is "with no quota there is no pause" '.cluster | [.paused_seconds, .wait.max]' '[0,10.1]'
simulate "$slow" --set master.allocator_agent_recovery_factor=0.5
same "the factor sets how many it waits for" 35.3 "$(when allocation_resumed)"
simulate "$slow" --set master.allocator_recovery_timeout=7.5s
same "and the timeout how long, after which the tick makes offers" "27.5 28" "$(when allocation_resumed,offer --from 10 --until 28 | cut -d' ' -f1,2)"
simulate "$slow" --set events.0.fail_master.agents_every=0s
no_events "agents that all come at once need no pause" allocation_paused,agent_unregistered
simulate "$slow" --set 'events=[{at: 10s, fail_master: {agents_every: 5s}}, {at: 22s, fail_master: {for: 1s}}]'
is "a second failover ends the pause" .cluster.paused_seconds 12
is_sound "that"
simulate "$slow" --set duration=20m --set events.0.fail_master.agents_every=110s --set frameworks.f.jobs.0.at=0s \
    --set frameworks.f.jobs.0.tasks=24
same "an agent that is too late is lost with its tasks, and joins at its turn" "620 680 4" \
    "$(when agent_removed,agent_added --from 1) $(measure .cluster.tasks_lost)"
simulate "$slow" --set frameworks.f.jobs.0.at=0s --set frameworks.f.jobs.0.tasks=2
has "a share is of the agents that have registered" " 25" <(offersim replay out --at 33s | grep '1\. f' | awk '{ print "", $4 }')
simulate "$slow" --set 'events=[{at: 10s, fail_master: {agents_every: 5s}}, {at: 12s, reserve: {agent: node-6, resources: "cpus(a, ops):1"}}]'
is "an operator cannot reach an agent before it registers" .cluster.operations_rejected 1
drawn() { simulate "$slow" --seed "$1" --set 'events.0.fail_master.agents_every={exponential: 3s}' && when agent_reregistered; }
same "gaps can be drawn, by the seed" 2 "$( (drawn 1 && drawn 2 && drawn 1) | sort -u | wc -l)"

simulate - <<'YAML'
duration: 550s
allocator: {cost: none, allocation_interval: 0.2s}
master: {max_agent_ping_timeouts: 99}
agents: [{name: node, count: 1500, resources: {cpus: 4}}]
frameworks: [{name: f, refuse: 0s}]
events: [{at: 1s, fail_master: {agents_every: 0.367s}}, {at: 9s, silence_agent: {name: node-0001}}]
YAML
same "a snapshot keeps who is silent, and who has yet to register" "true node-0001 silent node-1500 yet to register" \
    "$(python3 "$root/tests/support/without_snapshots.py" out/recording plain | jq '. > 0') $(
        for agent in node-0001 node-1500; do offersim replay out --at 550s --agent $agent | grep -E 'silent|yet to'; done | xargs)"

has "check prints the flags" "max_agent_ping_timeouts: 5" <(offersim check "$slow")
has "and notes those for pings if no agent is silent" "there is no 'silence_agent' event" <(offersim check "$slow" --set master.agent_ping_timeout=5s)
has "those for a failover if there is none" "no 'fail_master' event" <(offersim check "$silent" --set master.agent_reregister_timeout=1h)
has "and those for the pause if there is no quota" "only if a role has quota" <(offersim check "$slow" --set 'roles=[]' --set master.allocator_recovery_timeout=1s)
lacks "but none that matter for a pause" ^Note <(offersim check "$slow" --set master.allocator_recovery_timeout=1s)
lacks "or for a silence" ^Note <(offersim check "$silent" --set master.agent_ping_timeout=5s)
for setting in agent_ping_timeout=0.5s agent_ping_timeout=16m max_agent_ping_timeouts=0 agent_reregister_timeout=9m allocator_agent_recovery_factor=80; do
    fails "$setting is refused" 2 "'${setting%=*}' is out of range" check "$slow" --set "master.$setting"
done

same "in a script, a pause drops requests for a pass, and the tick goes on" "3" "$(
    offersim script - <<'YAML' | cut -f1
steps:
  - pause: {}
  - add_framework: {name: f, roles: [a]}
  - add_agent: {name: n, resources: "cpus:1"}
  - advance: 2.5s
  - resume: {}
  - advance: 1s
YAML
)"
