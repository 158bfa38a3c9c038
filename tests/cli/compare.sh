#!/usr/bin/env bash
# What `compare` reports.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

idle=$root/workloads/idle-frameworks.yaml

# compare TRACE OPTION...: into out/. Its JSON stands in for a run's summary, for `is` and `holds`.
compare() {
    rm -rf out
    offersim compare "$@" -o out --no-plot >stdout 2>stderr || sed 's/^/# /' stderr
    cp out/comparison.json out/summary.json
}

cat >random.yaml <<'YAML'
duration: 5m
seed: 7
agents: [{name: node, count: 2, resources: {cpus: 4, mem: 4GB}}]
frameworks:
  - {name: web.1, jobs: [{every: {exponential: 10s}, resources: {cpus: 1}, duration: {exponential: 30s}}]}
  - {name: idle, count: 6}
policies:
  =mine: {allocator.allocation_interval: 100ms}
YAML

compare random.yaml --json
same "--json prints comparison.json" "$(cat out/comparison.json)" "$(cat stdout)"
holds "by default: baseline, the built-in policies and the trace's own" '[.variants[].policy]' \
    '.[0] == "baseline" and .[-1] == "=mine" and contains(["adaptive", "mesos", "suppress"])'
is "ten seeds from the trace's" '[.variants[1].runs[].seed]' '[7,8,9,10,11,12,13,14,15,16]'
is "every variant gets the same work" '[.variants[] | [.runs[].cluster.tasks_submitted]] | unique | length' 1
# shellcheck disable=SC2016
holds "a difference is paired, and a clear one has Student's interval on a logarithmic scale" \
    '.variants as $v | [range(10) | $v[3].runs[.].cluster.wait.mean - $v[0].runs[.].cluster.wait.mean] |
     (add / 10) as $mean | $mean * (2.262157 * (map(. - $mean | . * .) | add / 90 | sqrt) / $mean | exp) -
     $v[3].metrics["wait.mean"].difference.high' 'fabs < 1e-6'
is "the worst-treated framework" '.variants[0].worst_framework.name' '"web.1"'
has "a name stays text in CSV" "\"'=mine\",wait.mean," out/comparison.csv
same "a run is that of 'run'" "$(offersim run random.yaml -o one --no-plot --json --policy suppress --seed 9 | jq -c .)" \
    "$(measure '.variants[3].runs[2]')"

compare - --policy mesos,adaptive --seeds 2 <"$idle"
has "the verdict names the best" "Best for wait.mean: adaptive" stdout
has "and what it takes" "It takes an allocator patch." stdout
same "the series, starved and not" "0,600,0.25,0.25 1,600,1,1" "$(rows series.csv '^.,600,' 1-4)"
compare "$idle" --policy baseline,random-sorter
is "a master flag" .verdict.takes '["a master flag"]'
compare "$idle" --policy baseline,suppress
is "a change in frameworks" .verdict.takes '["a change in frameworks"]'
compare "$idle" --policy baseline,mesos
has "equal variants have no clear difference" "No clear difference" stdout
compare "$idle" --policy mesos,adaptive --seeds 1
is "one seed has no interval" '[.verdict.clear, .variants[1].metrics.fairness.low]' '[false,null]'
compare "$idle" --policy mesos,adaptive --goal fairness
is "more fairness is better" .verdict.best 1
compare "$idle" --policy adaptive,mesos --goal frameworks.idle.offers --set frameworks.idle.count=8
is "the first variant can win" '[.verdict.best, .verdict.clear]' '[0,true]'
compare "$idle" --policy baseline,suppress
has "the verdict says when nothing is lost" "It makes no other measure" stdout
compare random.yaml --policy baseline --vary allocator.allocation_interval=1s,4s --goal offers --set frameworks.idle.count=0
has "or what is" "It costs: wait.mean from" stdout

compare "$idle" --vary frameworks.idle.count=2,4,6,8 --vary 'agents.node.resources={cpus: 4, mem: 4GB},"cpus:8;mem:8192"' \
    --require 'frameworks.busy.wait.p95<30s' --require 'fairness >= 10%' --seeds 2 \
    --set 'agents.node.resources={cpus: 4, mem: 4GB}'
is "values cross, on baseline alone" '[.policies, (.variants | length), .variants[2].values[]]' \
    '[["baseline"],8,"4","{cpus: 4, mem: 4GB}"]'
is "the seeds that pass" '[.variants[2, 4].requirements[0].passed]' '[[1,2],[]]'
is "the first value that fails" '[.requirements[].first_failures[].value]' '["6","6",null,null]'
has "the table says so" "first fails at frameworks.idle.count=6" stdout
compare "$idle" --vary frameworks.idle.count=2,6 --policy mesos,adaptive --seeds 2
has "policies are set against each other value by value" "adaptive clearly beats mesos in 1 of 2" stdout
compare random.yaml --policy baseline --seeds 1 --require 'frameworks.web.1.tasks_lost<=0' \
    --require 'frameworks.*.tasks_started>0' --require 'frameworks.*.tasks_started<1'
is "dotted names, equality, and * for all" '[.variants[0].requirements[].passed]' '[[7],[],[]]'

compare "$idle" --policy mesos,suppress --seeds 2 --set duration=null --set frameworks.busy.jobs.1.duration=1s
is "stuck runs are flagged, and lose" '[.variants[].stuck, .verdict.best]' '[2,0,1]'
has "in the table too" "mesos (2 stuck)" stdout

refused() { fails "$1" 2 "$2" compare "$idle" -o none "${@:3}"; }
refused "an unknown policy" "did you mean 'adaptive'" --policy mesos,adaptiv
refused "a policy twice" "each policy once" --policy mesos,mesos
refused "a bad last value" "--vary frameworks.idle.refuse=x:" --vary frameworks.idle.refuse=1s,x
refused "no values" "write PATH=V1,V2" --vary load
refused "a path twice" "varied twice" --vary load=1,2 --vary load=3
refused "a varied seed" "use --seed" --vary seed=1,2
refused "an unknown goal" "did you mean 'fairness'" --goal fairnes
refused "an unknown framework" "did you mean 'busy'" --require 'frameworks.bsy.wait<1s'
refused "no bound" "one of < <= > >=" --require wait.p95
refused "a bad bound" "not a number" --require 'fairness>1s'
refused "no seeds" "from 1 to" --seeds 0
refused "too many variants" "125000 variants, and the limit is 100,000" --seeds 1 --vary "load=$(seq -s, 50)" \
    --vary "frameworks.idle.count=$(seq -s, 50)" --vary "master.latency=0.001,$(seq -s, 49)"
refused "too many runs" "1010000 runs, and the limit is 1,000,000" --seeds 10000 --vary "load=$(seq -s, 101)"
refused "a shard past the last" "I from 1 to N" --shard 4/3
nothing "bad input makes no folder" "$(find . -name none)" stderr

offersim compare "$root/workloads/drf.yaml" --seeds 1 --no-plot -o kept >stdout
fails "a run does not take a comparison's folder" 2 "holds a comparison" run "$root/workloads/drf.yaml" -o kept --force

# Runs that are shared, and runs that are too many to keep
cat >small.yaml <<'YAML'
duration: 2m
agents: [{name: n, resources: {cpus: 2}}]
frameworks: [{name: f, count: 40, suppress: true, jobs: [{at: 1s, resources: {cpus: 1}, duration: {exponential: 2s}}]}]
policies: {slow: {frameworks.f.jobs.0.duration: 3s}}
YAML
succeeds "policies that change nothing share their runs" "2 runs made" \
    compare small.yaml --policy baseline,mesos,suppress,slow --seeds 1 --no-plot -o shared
offersim compare small.yaml --policy baseline,slow --seeds 60 --require 'makespan<+500%' --no-plot -o many >stdout
offersim compare small.yaml --policy baseline,slow --seeds 2 --seed 59 --require 'makespan<+500%' --no-plot -o few >stdout
same "a run that is read back from the store gives what a kept one does" "$(grep '^1,slow,60,' few/seeds.csv)" \
    "$(grep '^1,slow,60,' many/seeds.csv)"
same "in the JSON too" "$(jq -c '.variants[1].runs[-1]' few/comparison.json)" "$(jq -c '.variants[1].runs[59]' many/comparison.json)"
has "a required measure is among the metrics" ",makespan," many/comparison.csv
cp many/comparison.json whole.json
truncate -s -9 "$(grep -l '"seed":60,' many/runs-*/*.json | head -1)"
succeeds "a damaged run is made again, though it would not stay in memory" "1 run made, 119 found stored" \
    compare small.yaml --policy baseline,slow --seeds 60 --require 'makespan<+500%' --no-plot -o many
same "and the result is as before" "$(cksum <whole.json)" "$(cksum <many/comparison.json)"

cat >backlog.yaml <<'YAML'
duration: 10m
agents: [{name: n, resources: {cpus: 4}}]
frameworks:
  - {name: endless, jobs: [{backlog: 1, resources: {cpus: 1}, duration: 10s}]}
  - {name: listed, jobs: [{tasks: 100, resources: {cpus: 1}, duration: 1s}]}
policies: {slower: {frameworks.endless.jobs.0.duration: 20s}, less: {frameworks.listed.jobs.0.tasks: 10}}
YAML
same "a slower backlog is not less work, and fewer listed tasks are" '[null,null,"less_work"]' \
    "$(offersim compare backlog.yaml --policy baseline,slower,less --seeds 2 --no-plot --json -o work | jq -c '[.variants[].ruled_out]')"
