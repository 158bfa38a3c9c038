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
    eval "$(jq -r .command answer) --json" >advice 2>stderr
    same "and its command finds a remedy" "$cause true" \
        "$(jq -r '.problems[0] | "\(.cause) \(.remedies[0].wait < .wait / 4)"' advice 2>&1)$(cat stderr)"
}
late='start: 5s'
filling() { echo "{name: g, suppress: true, tasks_per_offer: 1, jobs: [{tasks: $1, resources: {cpus: 3}, duration: forever}]}"; }

planted full "$late" '{name: g, suppress: true, jobs: [{resources: {cpus: 4}, duration: forever}]}'
planted fragmented "$late" "$(filling 2)" --set agents.node.count=2
planted too_large "" "" --set agents.node.resources.cpus=1
planted reserved "" "" --set 'agents.node.resources="cpus(g):3;cpus:1"'
planted constraints "offer_constraints: [[{attribute: rack, exists: true}]]" ""
planted capability "" "" --set agents.node.resources.gpus=1
planted maintenance "avoid_maintenance: true" "" --set 'events=[{at: 1s, start_maintenance: {name: node}}]'
planted own_pace "like: storm" ""
planted limit "" "" --set roles.f.limits.cpus=1
planted headroom "" "" --set 'roles=[{name: g, guarantees: {cpus: 3}}]'
planted held_by_others "$late" "{name: g, hold: forever}"
same "the holder is named" '"g" 89.5' "$(jq '.others[] | .name, .held' answer | paste -sd' ')"
planted passed_round "$late" "{name: g, count: 7, role: f}" --set 'frameworks.f.start=0s' --set frameworks.f.refuse_launch=0s \
    --set 'frameworks.f.jobs=[{resources: {cpus: 1}, duration: forever}, {at: 10.5s, resources: {cpus: 2}, duration: forever}]' --set frameworks.g.start=1s \
    --set master.latency=0s
for decoy in '' '{name: db, role: db, start: 1s, refuse: 0s, jobs: [{resources: {mem: 50}, duration: forever}]}'; do
    simulate - <<EOF
duration: 60s
allocator: {cost: none}
master: {latency: 0s}
agents: [{name: node, resources: "cpus:4;mem(db):100"}]
frameworks: [{name: idle, count: 7, role: a, start: 1s}, {name: f, role: a, refuse_launch: 0s,
  jobs: [{resources: {cpus: 1}, duration: forever}, {at: 10.5s, resources: {cpus: 2}, duration: forever}]}, $decoy]
EOF
    same "the agent is passed round${decoy:+, though another role is offered its reservation after that}" '["passed_round",49,7]' \
        "$(offersim explain out --framework f --json | jq -c '.causes[0] | [.cause, .seconds, (.culprits | length)]')"
done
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

# A mixed cluster. Beside the pool gen, an agent with GPUs and a reserved one stand idle.
# mixed FRAMEWORKS [OPTION...]
mixed() {
    simulate - "${@:2}" <<EOF
duration: 20m
agents:
  - {name: gen, count: 4, resources: {cpus: 8}, attributes: {rack: "r{n}"}}
  - {name: gpu, resources: {cpus: 32, gpus: 4}}
  - {name: pub, resources: "cpus(public):8"}
frameworks: [$1]
EOF
}
service() { echo "{name: $1, role: $1, suppress: true, jobs: [{tasks: $2, resources: {cpus: ${3:-1}}, duration: forever${4:+, $4}}]}"; }
main() { offersim explain out "$@" --json | jq -c '[.framework // .role, (.causes[0] | .cause, .culprits, .agents)]'; }

mixed "$(service web 40)"
same "idle agents that are kept for others do not hide a full pool" '["web","full",[],["gen-1","gen-2","gen-3","gen-4"]]' "$(main)"
offersim explain out >answer
has "but the capability that would open one is named" "idle room on gpu, but that needs a capability which it lacks: gpu_resources" answer
has "and the owner of the other" "idle room on pub, but it is reserved for another role (public)" answer
mixed "$(service web 80)" --set agents.gpu.count=4
same "where they are as many as its own, they are the cause" '["web","capability",["gpu_resources"],["gpu-1","gpu-2","gpu-3","gpu-4"]]' "$(main)"
mixed "$(service web 80)" --set agents.gpu.count=3
same "and where they are fewer, they are not" '"full"' "$(main | jq '.[1]')"
mixed "$(service web 30 1 'constraints: [{attribute: rack, not_equals: r4}]')"
same "its own constraint counts sooner, and only where it alone is in the way" '["web","constraints",["rack is not r4"],["gen-4"]]' "$(main)"
mixed "$(service web 40)" --set 'agents.gen.resources="cpus(db):4;cpus:4"'
same "a reservation of half of each agent is the cause" '["reserved",["db","public"]]' "$(main | jq -c '.[1:3]')"
mixed "$(service web 40)" --set 'agents.gen.resources="cpus(db):1;cpus:7"'
same "a sliver of each is not" '"full"' "$(main | jq '.[1]')"
mixed "$(service web 12 3)" --set agents.gen.resources.cpus=7
same "fragments count on the agents that it can use" '"fragmented"' "$(main | jq '.[1]')"
mixed "$(service web 24 3)" --set agents.gen.resources.cpus=16
same "and scraps do not" '"full"' "$(main | jq '.[1]')"
mixed "$(service web 4)" --set agents.gen.start=10m
same "agents that join late are the cause, not those that were closed to it" '["no_agent",[],["gen-1"]]' "$(main | jq -c '.[1:]')"
mixed "$(service web 16)" --set 'events=[{at: 1m, fail_agent: {name: gen-1}}, {at: 1m, fail_agent: {name: gen-2}}, {at: 1m, fail_agent: {name: gen-3}}]'
same "so are agents that have failed, if they are most of its own" '["no_agent",[],["gen-1","gen-2","gen-3"]]' "$(main | jq -c '.[1:]')"
mixed "$(service web 8)" --set 'roles=[{name: web, limits: {cpus: 4}}]'
same "a limit is named by its role" '["limit",["web"]]' "$(main | jq -c '.[1:3]')"
mixed "$(service web 8)" --set 'roles=[{name: small, guarantees: {cpus: 2}}, {name: large, guarantees: {cpus: 58}}]'
same "and headroom by the largest guarantee" '["headroom",["large"]]' "$(main | jq -c '.[1:3]')"
mixed "$(service web 8 1 'at: 10s'), {name: mate, role: web, hold: forever}" --set roles.web.limits.cpus=8
same "a limit that another's offers fill is that one's doing" '["held_by_others",["mate"]]' "$(main | jq -c '.[1:3]')"
mixed '{name: web, role: web, refuse: 30s, jobs: [{tasks: 900, resources: {cpus: 1}, duration: 1s}]}, {name: idle, count: 4}' \
    --set roles.web.limits.cpus=1
same "where a limit has room for one task of many, the wait for that one's offer is not the cause" '"limit"' "$(main | jq '.[1]')"

mixed '{name: busy, jobs: [{every: 1s, tasks: 2, resources: {cpus: 1}, duration: {exponential: 32s}}]}'
same "the churn of an overloaded cluster is not the cause" '"full" true' \
    "$(offersim explain out --json | jq '.causes | .[0].cause, .[0].task_seconds > 0.8 * (map(.task_seconds) | add)' | paste -sd' ')"

small='{name: small, jobs: [{backlog: 9, resources: {cpus: 1}, duration: {exponential: 1m}}]}'
mixed "$small, {name: large, jobs: [{at: 1m, resources: {cpus: 8}, duration: 1m}]}"
same "smaller tasks crowd out a large one, which fares worse than a backlog" '["large","crowded_out",["small"]]' "$(main | jq -c '.[:3]')"
same "but it does not crowd them out" '"full"' "$(main --framework small | jq '.[1]')"
mixed "$(service web 28), $small, {name: large, jobs: [{at: 1m, resources: {cpus: 8}, duration: 1m}]}" --set frameworks.web.placement=spread \
    --set frameworks.small.start=10s
same "nor do they crowd out one that would not fit without them" '"full"' "$(main --framework large | jq '.[1]')"

mixed '{name: etl, count: 2, role: "batch/etl-{n}", jobs: [{at: 1m, tasks: 20, resources: {cpus: 1}, duration: forever}]},'"$(service web 1 9)"
waited() { offersim explain out "$@" --json | jq .waited; }
both=$(measure 'f("etl-1").waiting_seconds + f("etl-2").waiting_seconds | round')
same "an entry stands for its copies, and a role for its sub-roles" "${both:+$both $both}" \
    "$(waited --framework etl | jq round) $(waited --role batch | jq round)"
same "a role leaves the others out" "$(measure 'f("etl-2").waiting_seconds')" "$(waited --role batch/etl-2)"
fails "an unknown role" 2 "did you mean 'web'?" explain out --role wbe
mixed '{name: idle}'
same "a run in which nobody waits" "No framework had to wait." "$(offersim explain out)"
