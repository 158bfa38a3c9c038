#!/usr/bin/env bash
# Traces as people write them, and what is said of bad ones.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cat >clean.yaml <<'EOF'
name: t
duration: 90s
agents:
  - {name: node, count: 2, resources: "cpus:4;mem:4096"}
frameworks:
  - {name: a, suppress: true, jobs: [{every: 5s, resources: {cpus: 1, mem: 512}, duration: 20s}]}
  - {name: b, suppress: true, jobs: [{every: 5s, resources: {cpus: 1, mem: 512}, duration: 20s}]}
EOF
simulate clean.yaml
clean=$(measure .fingerprint)
alike() {
    simulate -
    is "$1" .fingerprint "$clean"
}
alike "a BOM and CRLF" < <(printf '\357\273\277' && sed 's/$/\r/' clean.yaml)
alike "UTF-16" < <(iconv -t UTF-16 clean.yaml)
alike "gzip" < <(gzip -c clean.yaml)
alike "other letter case" < <(sed 's/duration/Duration/; s/true/Yes/; s/cpus/CPUs/; s/5s/5S/' clean.yaml)
alike "other units" < <(sed 's/90s/1 min 30 secs/; s/4096/4 GiB/; s/512/0.5gb/; s/20s/20/' clean.yaml)
alike "anchors and merges" < <(sed 's/- {name: a/- \&a {name: a/; s/- {name: b.*/- {<<: *a, name: b}/' clean.yaml)
simulate - --set frameworks.a.jobs.0.every=9s < <(sed 's/- {name: a/- \&a {name: a/; s/- {name: b.*/- {<<: *a, name: b}/' clean.yaml)
is "--set changes one use of an anchor, not all" '[f("a", "b").jobs_submitted]' '[10,18]'
simulate clean.yaml --set 'policies={slow: {frameworks.*.jobs.*.every: 30s}}' --set frameworks.b.jobs.0.every=45s
mv out/trace.yaml own.yaml
simulate own.yaml --policy slow --set frameworks.a.jobs.0.every=10s
is "--set wins over a policy, which wins over the trace" '[f("a", "b").jobs_submitted]' '[9,3]'
simulate clean.yaml --set 'frameworks.+={name: c}' --set 'frameworks.c.jobs.+={every: 30s, resources: {cpus: 1}, duration: 1s}'
is "+ adds to a list, and to one that is absent" '[.frameworks[].name, f("c").jobs_submitted]' '["a","b","c",3]'
fails "+ needs a value" 2 "give it a value" run clean.yaml --set frameworks.+=null

# bad NAME SED MESSAGE
bad() {
    sed "$2" clean.yaml >bad.yaml
    fails "$1" 2 "$3" run bad.yaml
}
bad "an unknown key" 's/suppress/supress/' "bad.yaml:6:15: unknown key 'supress' in a framework; did you mean 'suppress'?"
bad "a repeated key" '2p' "bad.yaml:3:1: 'duration' is given twice"
bad "a bad duration" 's/90s/90 parsecs/' "bad.yaml:2:11: '90 parsecs' is not a duration; write it like"
bad "a decimal comma" 's/cpus: 1,/cpus: 1,5,/' "'5' has no amount"
bad "commas between resources" 's/4;mem/4,mem/' "joined by ';'"
bad "a size for cpus" 's/cpus: 1/cpus: 500m/' "'500m' is not an amount of cpus"
bad "a tab" 's/^  - {name: node/\t- {name: node/' "indent with spaces, not tabs"
bad "a no-break space" $'s/^name: /name:\302\240/' "there is a no-break space"
bad "a resource that no agent has" 's/{cpus: 1/{cpu: 1/' "no agent has 'cpu'; did you mean 'cpus'?"
bad "at beside every" 's/every/at: 1s, every/' "'at' cannot stand beside 'every'"
bad "a stream with no end" '/^duration/d' "this never ends; give it an 'until'"
bad "no finite work" '/^duration/d; s/every: 5s, //; s/20s/forever/' "no work is finite"
bad "a zero gap" 's/every: 5s/every: 0s/' "arrivals would never end"
bad "too many tasks" 's/every: 5s/every: 1ns/' "past the limit"
bad "too many agents" 's/count: 2/count: 2000000/' "past the limit of 1000000 agents"
bad "a repeated name" 's/name: b/name: a/' "there already is a framework named 'a'"
bad "a bad role" 's/name: b,/name: b, role: a b,/' "'a b' is not a role"
bad "a missing key" 's/, duration: 20s//' "a job needs 'duration'"
bad "quota on a sub-role" '1i roles: [{name: a/b, limits: {cpus: 1}}]' "top-level roles only"
bad "an unknown agent" '1i events: [{at: 1s, fail_agent: {name: nod-1}}]' "did you mean 'node-1'?"
bad "an unknown distribution" 's/every: 5s/every: {exponental: 5s}/' "did you mean 'exponential'?"
bad "an empty file" d "this is empty"
bad "deep nesting" "1i x: $(printf '[%.0s' {1..100})" "nested past the limit"
fails "a missing file" 2 "none.yaml: No such file" run none.yaml
fails "--set of no entry" 2 "--set frameworks.c.refuse=1s: 'c' matches no entry of frameworks" run clean.yaml --set frameworks.c.refuse=1s
fails "--set of no key" 2 "--set master.latancy=1s: unknown key 'latancy' in master; did you mean 'latency'?" run clean.yaml --set master.latancy=1s
fails "--set removes only what could be there" 2 "no 'holt' to remove" run clean.yaml --set frameworks.a.holt=null
fails "--set of no role" 2 "no framework has the role 'dev'" run clean.yaml --set roles.dev.weight=2
fails "an unknown policy" 2 "did you mean 'backoff'?" run clean.yaml --policy backof
fails "an unknown command" 2 "did you mean 'check'?" chek
fails "check tries the trace's own policies" 2 "unknown key 'refuze'" check - <<<"$(cat clean.yaml; echo 'policies: {p: {frameworks.a.refuze: 1s}}')"
nothing "no bad trace left a result folder" "$(find . -name results)" stderr

same "the reference page is the schema's" "$(offersim check --keys)" "$(cat "$root/docs/trace-keys.md")"
