#!/usr/bin/env bash
# Sorters and filter policies from the outside.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

# The unit tests build and play these two files.
offersim check --keys >keys
nothing "the examples in docs/policies.md are those that are tested" \
    "$(awk '/^```/ { inside = /^```c$/; next } inside' "$root/docs/policies.md" | diff - <(cat "$root"/tests/support/{coarse,patient}.c))" keys

cat >idle.yaml <<'EOF'
duration: 1m
allocator: {cost: none, agent_order: name, filter_policy: backoff, backoff_max: 7s}
master: {latency: 0s}
agents: [{name: a, resources: {cpus: 1}}]
frameworks: [{name: f, refuse: 2s}]
EOF

# filters: the lengths of the last run's first filters.
filters() { offersim replay out --event filter_set --format jsonl | jq -sc 'map(.length)[:4]'; }

simulate idle.yaml
same "backoff doubles up to its setting" "[2,4,7,7]" "$(filters)"
script_agrees "an exported script has the policy's setting"
simulate idle.yaml --policy random-sorter --set allocator.backoff_max=5s
same "a policy keeps its filters beside any sorter" "[2,4,5,5]" "$(filters)"
fails "a setting is checked even if its policy is not chosen" 2 "above 0" \
    check idle.yaml --policy mesos --set allocator.backoff_max=0s
fails "a filter policy is no sorter" 2 "drf" check idle.yaml --set allocator.role_sorter=backoff
