#!/usr/bin/env bash
# run --require, and compare as a gate: several traces, relative bounds, and the present value.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cases=$root/tests/cases/verdicts
idle=$root/workloads/idle-frameworks.yaml

# compare ARGUMENT...: into out/, with its exit status in $status. Its JSON stands in for a run's summary.
compare() {
    rm -rf out
    offersim compare "$@" -o out --no-plot >stdout 2>stderr
    status=$?
    cp out/comparison.json out/summary.json
}

# gives NAME STATUS FILTER EXPECTED
gives() { same "$1" "$2 $4" "$status $(measure "$3")"; }

succeeds "a run that keeps its bounds" "wait.max<10s is kept" run "$cases/tiny.yaml" --no-plot --require 'wait.max<10s'
lacks "and is healthy points to no advice" "offersim advise" stdout
fails "one that breaks a bound" 1 "frameworks.busy.wait.p95<30s is broken: frameworks.busy.wait.p95 is 500 s" \
    run "$idle" --no-plot -o "it's out" --require 'fairness>0' --require 'frameworks.busy.wait.p95<30s'
verifies "still has its results" "it's out"
offersim run "$idle" --no-plot -o "it's out" --force | tail -n 1 >last
has "harm points to advice" "offersim advise 'it'\\''s out'" last
offersim run "$idle" --no-plot --json --require 'wait<1s' >stdout 2>stderr
same "--json stays JSON" '1 "finished"' "$? $(jq .outcome stdout)"
fails "a run has no relative bound" 2 "use 'offersim compare" run "$idle" -o none --require 'wait<+10%'
fails "a measure is checked first" 2 "did you mean 'busy'" run "$idle" -o none --require 'frameworks.bsy.wait<1s'
nothing "before a folder is made" "$(find . -name none)" stderr

sed 's/duration: 4h/duration: 1h/; s/count: 20/count: 12/' "$cases/capacity.yaml" >a.yaml
sed 's/count: 12/count: 8/' a.yaml >fewer.yaml
sed '1i seed: 99\nallocator: {allocation_interval: 1100ms}' a.yaml >harmless.yaml
gate=(--require 'wait.p95<+10%' --gate)

compare a.yaml fewer.yaml "${gate[@]}"
gives "a regression fails the gate" 1 '[.gate.passed, .variants[].label, .variants[1].takes[]]' \
    '[false,"a.yaml","fewer.yaml","a different cluster"]'
has "which says why" "fewer.yaml breaks wait.p95<+10%: the mean is" stderr
rm out/summary.json && offersim plot out >stdout 2>stderr
has "the figures name the traces" "fewer.yaml" out/measures.svg
compare a.yaml fewer.yaml --require 'wait.p95<+10%'
gives "without --gate it only rules the variant out" 0 '[.variants[].ruled_out]' '[null,"requirement"]'
compare a.yaml fewer.yaml harmless.yaml "${gate[@]}"
gives "only the last counts, on the seeds of the first" 0 '[.gate.passed, .variants[2].runs[0].seed, .variants[2].takes[]]' \
    '[true,1,"a master flag"]'
compare a.yaml a.yaml --require 'tasks_lost<+10%' "${gate[@]}"
gives "a trace passes against itself, even at 0" 0 '[.variants[].label, (.seeds | length)]' '["a.yaml","a.yaml (2)",10]'
compare a.yaml --require 'wait.p95<30s' --gate
gives "one trace can be held to an absolute bound" 1 '[.variants[].label]' '["baseline"]'

# A framework's name seeds its jobs, so these differ by chance alone, and by much.
sed 's/name: batch/name: other/' a.yaml >renamed.yaml
failed=0 naive=0 extended=0
for ((trial = 0; trial < 12; trial++)); do
    compare a.yaml renamed.yaml "${gate[@]}" --seed $((trial * 1000)) --set duration=20m --set agents.n.count=4 --set sample=20m
    failed=$((failed + status))
    naive=$((naive + $(measure '[.variants[] | [.runs[:10][].cluster.wait.p95] | add] | if .[1] > 1.1 * .[0] then 1 else 0 end')))
    extended=$((extended + ($(measure '.seeds | length') > 10)))
done
same "noise fails no gate, which adds seeds where ten would mislead" "0 1 1" "$failed $((naive > 0)) $((extended >= naive))"

compare "$cases/give-up.yaml" --set duration=20m --policy baseline,drop-all --require 'tasks_waiting<+10%' --gate
gives "dropping the work does not get through" 1 '.gate.failures | map(test("leaves work undone"))' '[true]'

offersim run a.yaml -o before --no-plot >stdout
offersim run a.yaml -o after --no-plot --set agents.n.count=8 >stdout
compare before after "${gate[@]}"
gives "result folders are compared by their traces" 1 '[.variants[].label]' '["before","after"]'
lacks "with no note" "Note:" stderr
fails "no trace that is read is replaced" 2 "is the trace being read" compare before after -o after --force

cat >hoarder <<'SH'
#!/bin/sh
exec jq -c --unbuffered 'select(.type == "decide") | {type: "done"}'
SH
chmod +x hoarder
own=("$cases/tiny.yaml" --seeds 2 --require 'tasks_started>-20%' --gate)
compare "${own[@]}" --try-scheduler f=./hoarder
gives "an own scheduler against the built-in one" 1 '[.variants[] | .label, .runs[0].cluster.tasks_started > 0, .takes[]]' \
    '["built-in",true,"f=./hoarder",false,"a change in frameworks"]'
printf '#!/bin/sh\nexec "%s"\n' "$root/scripts/schedulers/first_fit.py" >inner && chmod +x inner
printf '#!/bin/sh\nexec ./inner\n' >outer && chmod +x outer
compare "${own[@]}" --try-scheduler f=./outer
gives "a good one passes" 0 .gate.passed true
cp hoarder inner
fails "and its stored runs are not trusted" 1 "The gate fails" compare "${own[@]}" --try-scheduler f=./outer -o out --no-plot
offersim run "$cases/tiny.yaml" -o hoarded --no-plot --scheduler f=./hoarder >stdout
compare "$cases/tiny.yaml" hoarded --seeds 1
has "a result that its trace does not give is noted" "the trace in hoarded gives another run" stderr

cat >mixed.yaml <<'YAML'
duration: 1m
agents: [{name: n, count: 2, resources: {cpus: 4, mem: 4GB}}]
frameworks:
  - {name: web-a, refuse: 7s, jobs: [{tasks: 1, resources: {cpus: 1}, duration: 1s}]}
  - {name: web-b, refuse: 9s, jobs: [{tasks: 2, resources: {cpus: 1}, duration: 1s}]}
  - {name: app, like: marathon, jobs: [{tasks: 3, resources: {cpus: 1}, duration: 1s}]}
YAML
while read -r vary expected what; do
    compare mixed.yaml --seeds 1 --vary "$vary"
    is "--vary includes the present value: $what" '.varied[0].values | join(",")' "\"$expected\""
done <<'TABLE'
agents.n.count=3,4 2,3,4 written
agents.n.count=3,2 3,2 unless it is there
agents.n.resources.mem=1GB,4096 1GB,4096 in any unit
allocator.allocation_interval=2s 1s,2s a default
frameworks.app.refuse=1s 120s,1s a preset's
frameworks.web-a.refuse_idle=1s 7s,1s one that follows another key
frameworks.web-*.refuse=1s unchanged,1s where entries differ
frameworks.web-*.hold=1s 0s,1s where they agree
roles.*.weight=2 unchanged,2 where there is none
TABLE
compare a.yaml fewer.yaml --seeds 1 --vary agents.n.count=30 --vary load=2
is "or where traces differ" '[.varied[].values]' '[["unchanged","30"],["1","2"]]'
compare mixed.yaml --seeds 1 --vary 'frameworks.web-*.jobs.0.tasks=4' --vary 'frameworks.{web-b,app}.jobs.0.duration=2s'
is "a path may match several entries" '[.variants[0, 3].runs[0].frameworks | sort_by(.name) | map(.tasks_started)]' '[[3,1,2],[3,4,4]]'
compare mixed.yaml --seeds 1 --policy baseline --require 'frameworks.web-*.tasks_started<3' --require 'frameworks.web-a,app.tasks_started<3'
is "and so may a measure" '[.variants[0].requirements[].passed]' '[[1],[]]'
compare mixed.yaml --seeds 1 --vary 'frameworks.web-*.jobs.0.tasks=4,1,2' --require 'tasks_started<8'
is "an edge is found among the values that are numbers" '.verdict.passing_values[0].most' '"2"'

fails "a gate needs a bound" 2 "no bound to keep" compare a.yaml fewer.yaml --gate
fails "a relative one needs two variants" 2 "there is no other" compare a.yaml "${gate[@]}"
fails "a change needs a size" 2 "is not a change" compare a.yaml fewer.yaml --require 'wait<+-5%'
fails "a spent budget passes no gate" 1 "budget of 200ms is spent" \
    compare "$cases/tiny.yaml" --set duration=3000d --require 'wait<1h' --gate --budget 200ms
