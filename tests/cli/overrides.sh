#!/usr/bin/env bash
# What an override changes, and what it leaves alone.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cases=$root/tests/cases/measures
# shown KEYS ARGUMENT...: those lines of check, on one.
shown() { offersim check "${@:2}" 2>&1 | grep -E "^ *($1):|^--" | paste -sd' ' | tr -s ' '; }

spark=$cases/preset-refuse.yaml
same "refuse leaves a preset's refuse_idle" " refuse: 9s refuse_idle: 120s" "$(shown 'refuse|refuse_idle' "$spark" --set frameworks.s.refuse=9s)"
simulate "$spark" --set frameworks.s.refuse=9s
same "in the resolved trace too" " refuse: 9s refuse_idle: 120s" "$(shown 'refuse|refuse_idle' out/trace.yaml)"
sed 's/like: spark/&, refuse: 7s/' "$spark" >own.yaml
same "unless the file's refuse had replaced it" " refuse_idle: 9s" "$(shown refuse_idle own.yaml --set frameworks.s.refuse=9s)"
same "a part of a preset's value" " hold: {uniform: [1m, 6m]}" "$(shown hold "$spark" --set frameworks.s.like=aurora --set frameworks.s.hold.uniform.0=1m)"
terms='cost.offer|cost.call'
same "a term of the cost keeps the others" " cost.offer: 1s cost.call: 35us" "$(shown $terms "$spark" --set allocator.cost.offer=1s)"
same "also after a scale" " cost.offer: 1s cost.call: 35us" "$(shown $terms "$spark" --set allocator.cost.scale=2 --set allocator.cost.offer=1s)"
same "or when the scale goes" " cost.offer: 22us cost.call: 35us" "$(shown $terms "$spark" --set allocator.cost.scale=2 --set allocator.cost.scale=null)"
same "and no cost stays none" " cost.offer: 0s cost.call: 0s" "$(shown $terms "$spark" --set allocator.cost=none --set allocator.cost.scale=2)"
same "an item of resources in text" "agents: 1, with cpus 9, mem 64, ports 5" \
    "$(shown agents "$spark" --set 'agents.n.resources=cpus:1;mem(a):64;ports:[1-5]' --set agents.n.resources.cpus=9)"
fails "a minimum has no parts" 2 "set all of it" check "$spark" --set allocator.min_allocatable_resources.cpus=1
same "role replaces roles" " roles: [c]" "$(shown roles "$spark" --set 'frameworks.s.roles=[a, b]' --set frameworks.s.role=c)"

# column NAME [KEY=VALUE...]: that column of the last run's matching tasks, sorted.
column() {
    python3 -c 'import csv, sys
wanted = dict(pair.split("=") for pair in sys.argv[2:]).items()
cells = [row[sys.argv[1]] for row in csv.DictReader(open("out/tasks.csv")) if wanted <= row.items()]
print(*sorted(cells, key=lambda cell: (len(cell), cell)))' "$@"
}
submitted() { simulate "$cases/listed-load.yaml" "$@" && column submitted; }
same "load makes listed jobs come faster" "0 10" "$(submitted --set load=10)"
same "or more slowly" "0 200" "$(submitted --set load=0.5)"
same "from their framework's start" "0 55" "$(submitted --set load=10 --set frameworks.a.start=50s)"
same "with none, only what is there at the start comes" "0" "$(submitted --set load=0)"
is "and the run ends" .outcome '"finished"'
same "a backlog keeps its times" "0 100" "$(submitted --set load=10 --set 'frameworks.a.jobs.1={backlog: 1, from: 100s, until: 101s, resources: {cpus: 9}, duration: 1s}')"
same "frameworks that come faster bring their jobs as written" "10 110" \
    "$(submitted --set load=10 --set frameworks.a.every=100s --set frameworks.a.until=15s)"
fails "a load that puts a job out of reach" 2 "raise 'load'" check "$cases/listed-load.yaml" --set load=1e-9

cat >copies.yaml <<'EOF'
duration: 20s
roles: [{name: team-07, limits: {cpus: 1}}]
agents: [{name: node, count: 20, resources: {cpus: 4}, attributes: {rack: "r{n}"}}]
frameworks:
  - {name: team, count: 20, role: "team-{n}", suppress: true, jobs: [{tasks: 2, resources: {cpus: 0.1}, duration: forever}]}
  - {name: old, suppress: true, jobs: [{running_on: node-07, resources: {cpus: 1}, duration: forever}]}
  - {name: picky, refuse: 0s, jobs: [{constraints: {attribute: rack, equals: r03}, resources: {cpus: 1}, duration: forever}]}
events: [{at: 19s, fail_agent: {name: node-07}}]
EOF
for pair in 9: 20:0 100:00; do
    copies=${pair%:*} zeros=${pair#*:}
    simulate copies.yaml --set "agents.node.count=$copies"
    same "with $copies copies, running_on and an event find theirs" "node-${zeros}7" "$(column agent framework=old state=lost)"
    same "a constraint finds its attribute" "node-${zeros}3" "$(column agent framework=picky)"
    simulate copies.yaml --set "frameworks.team.count=$copies" --set roles.team-7.limits.cpus=0.1 --set events=null --set frameworks.picky.count=0
    is "and a quota its role" "[f(\"team-${zeros}7\", \"team-${zeros}8\").tasks_started]" '[1,2]'
    fails "and --scheduler its framework" 1 "the scheduler of team-${zeros}7" \
        run copies.yaml -o out --force --no-plot --set "frameworks.team.count=$copies" --scheduler team-07=false
done
offersim compare copies.yaml --vary frameworks.team.count=9,100 --set frameworks.team.count=9 --set frameworks.picky.count=0 --seeds 1 --no-plot --json \
    --require 'frameworks.team-08.tasks_started>1' --require 'roles.team-8.tasks_started>1' >stdout 2>stderr
same "a measure finds its copy in every variant" '[[1],[1],[1],[1]]' "$(jq -c '[.variants[].requirements[].passed]' stdout)"
fails "a copy that is gone" 2 "there is no agent 'node-07', as 'node' has a count of 6" check copies.yaml --set agents.node.count=6
has "a role that is gone" "no framework has the role team-07" <(offersim check copies.yaml --set frameworks.team.count=6)
sed 's/node-07/node/' copies.yaml >bare.yaml
simulate bare.yaml
same "an entry that had no count is its first copy" "node-01" "$(column agent framework=old state=lost)"
sed 's/node-07/node-01/' copies.yaml >first.yaml
simulate first.yaml --set agents.node.count=null
same "and the other way round" "node" "$(column agent framework=old state=lost)"
has "numbers that no count made stay apart" "no framework has the role team-07" \
    <(offersim check copies.yaml --set frameworks.team.role=team-7)
has "in attributes too" "tests for the rack 'r03'" <(offersim check copies.yaml --set agents.node.attributes.rack=r3)

cat >anchors.yaml <<'EOF'
x-job: &job {resources: {cpus: 1}, duration: 5s}
agents: [{name: n, resources: {cpus: 4}}]
frameworks: [{name: f, jobs: [*job, {<<: *job, tasks: 2}]}]
EOF
simulate anchors.yaml --set frameworks.f.jobs.0.tasks=4
is "an x- key holds an anchor" .cluster.tasks_finished 6
expected=$(measure .fingerprint)
mv out/trace.yaml resolved.yaml && simulate resolved.yaml
is "which the resolved trace does without" .fingerprint "${expected:-none}"
fails "it cannot be set" 2 "set the value where it is used" check anchors.yaml --set x-job.tasks=2
fails "and is only for the top level" 2 "unknown key 'x-a'" check anchors.yaml --set frameworks.f.x-a=1
has "a script can have one" "cpus:3" <(offersim script - <<<'{x-r: &r "cpus:3", steps: [{add_agent: {name: a, resources: *r}}, {add_framework: {name: f, roles: a}}]}')

offersim compare anchors.yaml -j1 -oattached --seeds 1 --policy baseline --no-plot >stdout
has "a short option takes an attached value" "Results are in attached" stdout
offersim run anchors.yaml -o -odd --no-plot >stdout
has "a value that looks like one stays whole" "Results are in -odd" stdout
fails "and so does an operand after --" 2 "-ofile: No such file" run -- -ofile
