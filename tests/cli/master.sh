#!/usr/bin/env bash
# What Apache Mesos's master rescinds, what it takes from a framework with no connection, and offer constraints.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cases=$root/tests/cases/mesos
# when EVENT [OPTION...]: the times of those events in the last run.
when() { offersim replay out --event "$@" | cut -d' ' -f1 | paste -sd' '; }
calls() { offersim replay out --event call --format jsonl "$@" | jq -r .call | paste -sd' '; }

simulate "$cases/weight-of-parent.yaml"
same "a weight rescinds only if the role has frameworks of its own" 10.5 "$(when rescind)"

simulate "$cases/schedule-rescinds-all.yaml"
same "a change of the schedule rescinds every agent's offers" "5.5 5.5 5.5 10.5 10.5 10.5" "$(when rescind)"
same "which are made anew at once" "5.5 5.5 5.5 10.5 10.5 10.5" "$(when offer --from 1)"
simulate "$cases/schedule-rescinds-all.yaml" --set 'events=[{at: 2s, fail_agent: {name: n-1}}, {at: 5.5s, start_maintenance: {name: n-1}}]'
same "also if the agent in question is away" "5.5 5.5" "$(when rescind --from 3)"
simulate "$cases/schedule-rescinds-all.yaml" --set frameworks.keeper.refuse=1h \
    --set 'events=[{at: 2.5s, start_maintenance: {name: n-1}}, {at: 5.5s, start_maintenance: {name: n-2}}]'
same "and frameworks are asked again about the other agents" "2.5 5.5" "$(when inverse_offer --agent n-1)"

simulate "$cases/schedule-rescinds-all.yaml" --set 'events=[{at: 5s, start_maintenance: {name: n-1}}, {at: 5s, start_maintenance: {name: n-3}}]'
same "events of one instant are one schedule" "decline decline decline start_maintenance stop_maintenance start_maintenance" "$(calls --from 5 --until 5)"

simulate - <<'YAML'
duration: 10s
allocator: {cost: none}
agents: [{name: n, resources: "cpus(a):4"}]
frameworks: [{name: f, role: a, hold: forever}]
events: [{at: 2.5s, set_quota: {role: a, limits: {cpus: 8}}}, {at: 5.5s, set_quota: {role: a, limits: {cpus: 7}}}]
YAML
same "against a new limit, a reservation on offer counts twice" 5.5 "$(when rescind)"

away=$cases/revive-while-away.yaml
simulate "$away"
same "a disconnected framework's revive starts no pass" "7 8" "$(when pass --from 7 --until 8)"
same "the allocator hears only that it went and came" "deactivate_framework activate_framework" "$(calls --framework away --from 5.5 --until 11.5)"
is "nor does the revive count" 'f("away").revives' 0
simulate "$away" --set frameworks.away.suppress=true
same "the roles that it wants come with its new subscription" "deactivate_framework update_framework activate_framework" \
    "$(calls --framework away --from 5.5 --until 11.5)"
is "so that its task runs, with no revive" 'f("away") | [.tasks_finished, .revives]' '[1,0]'
script_agrees "its script agrees"
verifies "and its recording verifies"
simulate "$away" --set 'events=[{at: 7.5005s, disconnect_framework: {name: away, for: 0s}}]'
is "a call that is on its way is lost with the connection" 'f("away").revives' 0
simulate "$away" --set frameworks.away.suppress=true --set 'events=[{at: 5.5s, fail_master: {for: 6s}}]'
same "a master that is down takes no call either" "11.5 [1,0]" "$(when revive) $(measure 'f("away") | [.tasks_finished, .revives]')"

service=(--set frameworks.away.stop=8s --set frameworks.away.jobs.0.at=1s --set frameworks.away.jobs.0.duration=forever)
simulate "$away" "${service[@]}"
same "a teardown waits for the connection" "11.5 11.5" "$(when kill,framework_left)"
simulate "$away" "${service[@]}" --set frameworks.away.failover_timeout=4s
same "or for the failover timeout" "9.5 9.5" "$(when kill,framework_left)"
simulate "$away" "${service[@]}" --set 'events=[{at: 5.5s, fail_master: {for: 7s}}]'
same "or for a master" "12.5 12.5" "$(when kill,framework_left)"

simulate "$away" "${service[@]}" --set frameworks.away.stop=forever --set master.latency=100ms \
    --set 'events=[{at: 5.45s, start_maintenance: {name: n}}, {at: 5.5s, disconnect_framework: {name: away, for: 2s}}]'
same "an inverse offer is withdrawn at a disconnect, and not answered" "5.5 0" \
    "$(offersim replay out --event call --framework away --until 7 --format jsonl | jq -r 'select(.call == "answer_inverse_offer") | "\(.time) \(.refuse)"')"
same "and is made again afterwards" "5.45 7.5" "$(when inverse_offer --framework away --until 8)"

child="--scheduler=away='$root/tests/support/scripted_scheduler.py'"
heard() { jq -c "$1" news | paste -sd' '; }
simulate "$away" "$child '\"job\"=>{\"type\":\"revive\"}|{\"type\":\"suppress\"}'"
same "a scheduler of one's own is told of its connection" '[5.5,"disconnected"] [11.5,"reconnected"]' \
    "$(heard 'select(.type | endswith("connected")) | [.time, .type]')"
no_events "sends nothing without it" suppress,revive,call --framework away --from 5.6 --until 11.4
same "and comes back suppressed if it last said so" "11.5" "$(when suppress,offer --framework away --from 6)"
simulate "$away" "$child" --set 'events=[{at: 3s, fail_master: {for: 1s}}, {at: 6s, start_maintenance: {name: n}}]' --set frameworks.other.start=1h
same "it is told of a failover too" '3 4' "$(heard 'select(.type | endswith("connected")) | .time')"
same "and which offers are of an agent under maintenance" "null null true" "$(heard '.offers[]?.maintenance')"

numeric=$cases/numeric-attribute.yaml
# offered VALUE TEST: whether an agent with that rack is offered.
offered() {
    simulate "$numeric" --set "agents.a.attributes.rack=$1" --set "frameworks.f.offer_constraints=[[{attribute: rack, $2}]]"
    measure '.cluster.offers > 0'
}
simulate "$numeric"
holds "an offer constraint lets a scalar attribute pass" .cluster.offers '. > 0'
has "and a note says so" "an agent with the rack '3' always passes" <(offersim check "$numeric")
for value in 3 0.5 1e3 0x1f '[1-5]' "'[1-5, 7-9]'"; do
    same "every test of text passes $value" "true true true true" \
        "$(for test in 'equals: x' "not_equals: '${value//\'/}'" 'matches: x' 'not_matches: .*'; do offered "$value" "$test"; done | paste -sd' ')"
done
for value in r3 -3 1.2.3 inf 0x1.8; do
    same "$value is text" "false true" "$(offered $value 'equals: x') $(offered $value "equals: '$value'")"
done
same "a number still exists" "true false" "$(offered 3 'exists: true') $(offered 3 'exists: false')"
fails "a list that is not of ranges" 2 "'ssd' is not a range" check "$numeric" --set 'agents.a.attributes.rack=[ssd]'
simulate "$numeric" --set 'frameworks.f.jobs=[{resources: {cpus: 1}, duration: 1s, constraints: [{attribute: rack, equals: 4}]},
    {resources: {cpus: 1}, duration: 1s, constraints: [{attribute: rack, equals: 3}]}]'
same "a job's constraints are the scheduler's own, and test numbers" "2" "$(rows tasks.csv finished 2)"
verifies "a recording keeps the two kinds apart"
