#!/usr/bin/env bash
# Each event of a trace, and the allocator's cost.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

# with EVENTS [OPTION...]: f runs a task on node-1 and holds the rest of both agents.
with() {
    local events=$1
    shift
    simulate - "$@" <<EOF
duration: 100s
sample: 1s
allocator: {cost: none, agent_order: name}
master: {latency: 0s}
agents: [{name: node, count: 2, resources: {cpus: 4}}]
frameworks: [{name: f, role: a, hold: forever, refuse_launch: 0s, jobs: [{resources: {cpus: 1}, duration: forever}]}]
events: [$events]
EOF
}
attempts() { same "$1" "$2" "$(rows tasks.csv '^f,' 4-8)"; }

with "{at: 10.5s, fail_agent: {name: node-1, for: 20s}}"
attempts "a failed agent's task starts again elsewhere" "node-1,0,0,10.5,lost node-2,10.5,10.5,,running"
is "and counts once" '.cluster | [.tasks_submitted, .tasks_started, .tasks_lost, .rescinds]' '[1,1,1,1]'
same "the agent is away for so long" "8 4 4 8" "$(rows cluster.csv '^(10|11|30|31),' 3)"
with "{at: 10.5s, fail_agent: {name: node-1, for: 20s}}, {at: 10.5s, remove_agent: {name: node-2}}"
is "a task's spells of waiting add up" .cluster.wait.max 20
with "{at: 10.5s, drain_agent: {name: node-1}}, {at: 50.5s, activate_agent: {name: node-1}}"
attempts "draining kills tasks" "node-1,0,0,10.5,lost node-2,10.5,10.5,,running"
same "keeps the total, and offers nothing until activated" "8,3 8,7" "$(rows cluster.csv '^(50|52),' 3,5)"
with "{at: 10.5s, deactivate_agent: {name: node-1}}"
is "deactivation rescinds, and kills nothing" '.cluster | [.rescinds, .tasks_lost]' '[1,0]'
with "" --set agents.node.start=40s
is "agents join" '[.cluster.wait.max, .cluster.resources.cpus.total]' '[40,4.8]'
with "{at: 10.5s, update_agent: {name: node-2, resources: {cpus: 6}}}"
same "an agent grows with no rescind" "10,9 0" "$(rows cluster.csv '^11,' 3,5) $(measure .cluster.rescinds)"
with "{at: 10.5s, update_agent: {name: node-2, resources: {cpus: 2}}}"
same "and shrinks with one" "6,5 1" "$(rows cluster.csv '^11,' 3,5) $(measure .cluster.rescinds)"
with "{at: 10.5s, update_agent: {name: node-2, attributes: {disk: ssd}}}" --set frameworks.f.hold=0s --set frameworks.f.refuse=1h \
    --set 'frameworks.f.jobs.0.constraints=[{attribute: disk, exists: true}]'
attempts "new attributes clear the agent's filters" "node-2,0,10.5,,running"
with "{at: 10s, start_maintenance: {name: node-1}}, {at: 32s, stop_maintenance: {name: node-1}}"
is "maintenance rescinds, and makes inverse offers until it stops" '.cluster | [.rescinds, .inverse_offers, .tasks_lost]' '[1,5,0]'

with "{at: 10.5s, set_weight: {role: a, weight: 2}}, {at: 20.5s, set_weight: {role: nobody, weight: 2}}"
is "a weight rescinds all offers, if its role has frameworks" .cluster.rescinds 2
with "{at: 10.5s, set_quota: {role: a, limits: {cpus: 5}}}"
same "a limit rescinds until it is met" "1 4" "$(measure .cluster.rescinds) $(rows cluster.csv '^20,' 5)"
with "{at: 10.5s, set_quota: {role: b, guarantees: {cpus: 2}}}"
same "a guarantee rescinds others' offers, and is held back" "1 2" "$(measure .cluster.rescinds) $(rows cluster.csv '^20,' 7)"

with "{at: 10.5s, disconnect_framework: {name: f, for: 20s}}" --set frameworks.f.failover_timeout=30s
is "tasks outlive a short disconnect" '.cluster | [.tasks_lost, .rescinds]' '[0,2]'
same "during which nothing is offered" "0 7" "$(rows cluster.csv '^(30|31),' 5)"
with "{at: 10.5s, disconnect_framework: {name: f, for: 20s}}" --set frameworks.f.failover_timeout=5s
attempts "but not a long one" "node-1,0,0,15.5,lost node-1,15.5,30.5,,running"
with "{at: 10.5s, fail_master: {for: 20s}}, {at: 15s, reserve: {agent: node-2, resources: 'cpus(a, ops):1'}}"
same "tasks outlive the master, and offers do not" "1,0 1,7" "$(rows cluster.csv '^(30|31),' 4,5)"
is "nor can an operator act meanwhile" .cluster.operations_rejected 1
with "{at: 10.5s, fail_master: {for: 1s}}" --set frameworks.f.hold=0s --set frameworks.f.refuse=1h
is "filters are lost with it" .cluster.offers 5

with "" --set 'allocator.cost={pass: 1s, agent: 2s, agent_role: 4s, agent_framework: 8s, offer: 16s}'
is "a pass costs the sum of its terms" .cluster.pass_length.max 61
is "and its offers leave at its end" .cluster.wait.max 61
with "" --set 'allocator.cost={call: 2s}'
is "calls wait for one another" '.cluster | [.wait.max, .call_wait.max]' '[6,4]'
with "" --set 'allocator.cost={filter: 1s}' --set frameworks.f.hold=0s --set frameworks.f.refuse=1h
is "live filters cost" .cluster.pass_length.max 2
with "" --set 'allocator.cost={pass: 1s}' --set frameworks.f.suppress=true
is "the next tick is set when a pass ends, for idle passes too" .cluster.passes 51
with "" --set allocator.cost=mesos
mesos=$(measure .cluster.pass_length.max)
with "" --set allocator.cost=mesos --set allocator.cost.scale=1000
holds "a scale alone multiplies Mesos's figures" ".cluster.pass_length.max / $mesos" '. > 999.9 and . < 1000.1'
with "" --set master.latency=250ms
is "latency is paid each way" .cluster.wait.max 0.5
with "" --set frameworks.f.hold=0s --set 'frameworks.f.jobs=[]' --set agents.node.count=1 --policy backoff --set allocator.backoff_max=20s
is "backoff doubles up to its maximum: offers at 0, 5, 15, 35, 55, 75 and 95 s" .cluster.offers 7
