#!/usr/bin/env bash
# Allocator scripts: what the recorded cases do not cover.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

start='steps:
  - add_framework: {name: f, roles: [dev]}
  - add_agent: {name: a, resources: "cpus:4"}'
bad() { fails "$1" 2 "$3" script - <<<"$start"$'\n'"  - $2"; }
bad "an unknown agent" "remove_agent: {name: b}" "<stdin>:4:26: there is no agent 'b'"
same "what came before is printed" "$(printf '0\toffer\tf\tdev\ta\tcpus:4')" "$(cat stdout)"
bad "an unknown step" "advanse: 1s" "<stdin>:4:5: unknown step 'advanse'; did you mean 'advance'?"
bad "a decline of more than is offered" 'decline: {framework: f, role: dev, agent: a, resources: "cpus:5"}' "on offer in that role on a is cpus:4"
bad "a finish of what is not used" 'finish: {framework: f, role: dev, agent: a, resources: "cpus:1"}' "is nothing"
bad "a role that it does not have" "suppress: {framework: f, roles: [ops]}" "does not subscribe to the role ops"
bad "a second agent of that name" 'add_agent: {name: a, resources: "cpus:1"}' "there already is the agent 'a'"
bad "a static reservation" 'reserve: {agent: a, resources: "cpus(dev):1"}' "must be a dynamic reservation"
bad "time within together" "together: [{advance: 1s}]" "time cannot pass"

has "years of idle ticks take no time" 315360000 <(timeout 10 "$OFFERSIM" script - <<<'{allocator: {allocation_interval: 1ms}, steps: [{advance: 3650d},
    {add_agent: {name: a, resources: "cpus:1;mem:64"}}, {add_framework: {name: f, roles: [r]}}]}')

# Percentages of 20,000 agents that go to each framework, to the nearest 2.5.
lottery() {
    offersim script - <<EOF | cut -f3 | sort | uniq -c | awk '{ printf "%s %s ", $2, int($1 / 500 + 0.5) * 2.5 }'
allocator: {role_sorter: random, framework_sorter: random}
steps:
  - set_weight: {role: a, weight: 3}
  - set_weight: {role: a/y, weight: 4}
  - set_weight: {role: empty, weight: 9}
  - add_framework: {name: ax, roles: [a/x]}
  - add_framework: {name: ay, roles: [a/y]}
  - add_framework: {name: b1, roles: [b]}
  - add_framework: {name: b2, roles: [b]}
  - $1
  - together: [{repeat: {times: 20000, steps: [{add_agent: {name: "n{n}", resources: "cpus:1"}}]}}]
EOF
}
same "random sorters go by weights multiplied down the tree" "ax 15 ay 60 b1 12.5 b2 12.5 " "$(lottery "advance: 1s")"
same "and use an inner node's new weight" "ax 10 ay 40 b1 25 b2 25 " "$(lottery "set_weight: {role: a, weight: 1}")"
