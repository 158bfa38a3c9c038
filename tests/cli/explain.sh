#!/usr/bin/env bash
# explain names the cause that each scenario plants. The framework f waits; there is one agent of 4 cpus.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

# planted CAUSE F_KEYS OTHER_FRAMEWORKS [OPTION...]
planted() {
    local cause=$1 keys=$2 others=$3
    shift 3
    simulate - "$@" <<EOF
duration: 100s
allocator: {cost: none}
agents: [{name: node, resources: {cpus: 4}}]
frameworks: [{<<: {name: f, role: f, jobs: [{at: 10.5s, resources: {cpus: 2}, duration: forever}]}, $keys}, $others]
EOF
    offersim explain out --framework f --json >answer
    same "$cause is named" "$cause" "$(jq -r '.causes[0].cause' answer)"
    same "and the causes add up to the wait" true "$(jq --argjson wait "$(measure 'f("f").wait.max')" \
        '([.causes[].seconds] | add) as $sum | ($sum - .waited | fabs) < 1e-6 and (.waited - $wait | fabs) < 1e-6' answer)"
    eval "$(jq -r .command answer) --seeds 1 --no-plot --json" >comparison 2>stderr
    same "and its remedy shortens the wait" true "$(jq '[.variants[].runs[0].frameworks[] | select(.name == "f").wait.max] | min < .[0]' comparison 2>&1)$(cat stderr)"
}
late='start: 5s'
filling() { echo "{name: g, suppress: true, tasks_per_offer: 1, jobs: [{tasks: $1, resources: {cpus: 3}, duration: forever}]}"; }

planted full "$late" '{name: g, suppress: true, jobs: [{resources: {cpus: 4}, duration: forever}]}'
planted fragmented "$late" "$(filling 2)" --set agents.node.count=2
planted too_large "" "" --set agents.node.resources.cpus=1
planted reserved "" "" --set 'agents.node.resources="cpus(g):3;cpus:1"'
planted constraints "offer_constraints: [[{attribute: rack, exists: true}]]" ""
planted maintenance "avoid_maintenance: true" "" --set 'events=[{at: 1s, start_maintenance: {name: node}}]'
planted own_pace "like: storm" ""
planted limit "" "" --set roles.f.limits.cpus=1
planted headroom "" "" --set 'roles=[{name: g, guarantees: {cpus: 3}}]'
planted held_by_others "$late" "{name: g, hold: forever}"
same "the holder is named" '"g" 89.5' "$(jq '.others[] | .name, .held' answer | paste -sd' ')"
planted passed_round "$late" "{name: g, count: 7, role: f}" --set 'frameworks.f.start=0s' --set frameworks.f.refuse_launch=0s \
    --set 'frameworks.f.jobs=[{resources: {cpus: 1}, duration: forever}, {at: 10.5s, resources: {cpus: 2}, duration: forever}]' --set frameworks.g.start=1s \
    --set master.latency=0s
planted own_filter "refuse: 60s" ""
planted minimum "$late" '{name: g, suppress: true, jobs: [{resources: {cpus: 2}, duration: forever}]}' --set 'allocator.min_allocatable_resources="cpus:3"'
planted next_pass "refuse: 0s" "" --set allocator.allocation_interval=30s
planted backlog "refuse: 0s" "{name: g, count: 9, start: 1s, refuse: 0s, role: z}" --set 'allocator.cost={agent_framework: 6s}' --set roles.z.limits.cpus=0
planted thinking "suppress: true, think: {job: 20s}" ""
planted suppressed "suppress: true, revive_interval: 60s" "" --set master.latency=0s \
    --set 'frameworks.f.jobs=[{at: 1s, resources: {cpus: 1}, duration: forever}, {at: 10.5s, resources: {cpus: 2}, duration: forever}]'
planted messages "suppress: true" "" --set master.latency=5s
planted away "start: 50s" ""
planted no_agent "" "" --set agents.node.start=50s

simulate idle-frameworks
offersim explain out --framework busy >answer
has "in words, the main cause leads" "busy waited mostly because frameworks ahead of it in the order passed the free resources round" <(head -n 1 answer)
same "with the idle frameworks' names" "idle-1 idle-2 idle-3 idle-4 idle-5 idle-6" "$(head -n 1 answer | grep -o 'idle-[0-9]' | sort | paste -sd' ')"
same "whose parts add up to their causes" true "$(offersim explain out --framework busy --json |
    jq '([.others[] | .held + .passed_round] | add) - ([.causes[] | select(.cause == "passed_round" or .cause == "held_by_others").seconds] | add) | fabs < 1e-4')"
same "one that never waited" "idle-1 never had to wait." "$(offersim explain out --framework idle-1)"
fails "an unknown framework" 2 "did you mean 'busy'?" explain out --framework bsy

simulate - <<'EOF'
duration: 20s
agents:
  - {name: small, count: 2, resources: {cpus: 1}}
  - {name: owned, resources: "cpus(other):4"}
  - {name: held, resources: {cpus: 4}}
frameworks:
  - {name: g, hold: forever}
  - {name: f, start: 1s, jobs: [{resources: {cpus: 2}, duration: 1s}]}
EOF
same "--at groups the agents by cause" '[["held_by_others","g",["held"]],["reserved",null,["owned"]],["too_large",null,["small-1","small-2"]]]' \
    "$(offersim explain out --framework f --at 10s --json | jq -c '[.groups[] | [.cause, .other, .agents]]')"
