#!/usr/bin/env bash
# Listed jobs are packed in memory, but keep their places, aliases and names.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cat >listed.yaml <<'EOF'
description: "a: \"b\" # \t c"
agents: [{name: n, resources: {cpus: 8, mem: 1GB}}]
frameworks:
  - name: f
    jobs:
      - &base {name: one, resources: &small {cpus: 1}, duration: 10}
      - {<<: *base, name: two, duration: 20}
      - name: a, b
        resources: *small
        duration: {choice: [40]}
EOF
simulate listed.yaml --set frameworks.f.jobs.two.tasks=3
is "aliases, and --set by name" '.cluster.used_seconds.cpus' 110
first=$(measure .fingerprint)
cp out/trace.yaml resolved.yaml
simulate resolved.yaml
is "the resolved trace gives the same run" .fingerprint "$first"
fails "a place in a flow job" 2 "<stdin>:7:42: 'x'" check - < <(sed 's/20}/x}/' listed.yaml)
fails "a key's place in a block job" 2 "<stdin>:10:9: unknown key" check - < <(sed '10s/duration/duratio/' listed.yaml)
fails "and of one whose value is on a later line" 2 "<stdin>:3:1: unknown key" check - < <(sed '3s/frameworks/frameworcs/' listed.yaml)
