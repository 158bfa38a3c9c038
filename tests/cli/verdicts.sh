#!/usr/bin/env bash
# Which variant `compare` names, on the traces in cases/verdicts/.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cases=$root/tests/cases/verdicts

# compare CASE OPTION...: into out/. Its JSON stands in for a run's summary, for `is` and `holds`.
compare() {
    local trace=$1
    shift
    [ -f "$trace" ] || trace=$cases/$trace.yaml
    rm -rf out
    offersim compare "$trace" "$@" -o out --no-plot >stdout 2>stderr || sed 's/^/# /' stderr
    cp out/comparison.json out/summary.json
}


team='frameworks.teamx.wait.p95<30s'
compare quota-needed --vary roles.x.guarantees.cpus=0,16,32,64,96,128 --require "$team"
is "a variant that breaks a requirement is never best" '[.format, .verdict.label, .variants[].ruled_out][:7]' \
    '[2,"roles.x.guarantees.cpus=96","requirement","requirement","requirement","requirement",null]'
has "and what the best costs others is told" "the mean wait of batch from" stdout
compare quota-needed --vary roles.x.guarantees.cpus=128,96,0 --require "$team"
is "whatever the order of the values" .verdict.label '"roles.x.guarantees.cpus=96"'
compare quota-needed --vary roles.x.guarantees.cpus=0,64 --require "$team"
is "if none passes, none is best" '.verdict | [.best, .label, .clear, .takes, .ties]' '[null,null,false,[],[]]'
has "and it says so" "No variant meets the requirement, so none is best. The closest is roles.x.guarantees.cpus=64" stdout

compare capacity --vary agents.n.count=20,30,40,50,60 --require 'wait.p95<30s'
has "the least value that passes" "50 is the least that passes" stdout
is "is best unless more is clearly better, and no failure ties with it" '.verdict | [.best, .ties]' '[3,[4]]'
holds "no interval leaves its measure's range" '[.variants[].metrics | map_values(select(.mean))]' \
    'all(.[][]; .low >= 0 and .low <= .mean and .mean <= .high) and all(.[] | .fairness, .utilization; .high <= 1)'
lacks "seeds vary a random workload" "Seeds cannot" stdout
compare capacity --vary agents.n.count=60,20,50,40 --require 'wait.p95<30s'
is "values are put in order" '.verdict | [.label, (.passing_values[] | .passed, .failed, .least, .most)]' \
    '["agents.n.count=50",["50","60"],["20","40"],"50",null]'
compare capacity --set agents.n.count=50 --vary load=3,0.5,1 --require 'wait.p95<30s'
has "small values may be those that pass" "1 is the most that passes" stdout
compare capacity --vary frameworks.batch.placement=pack,spread --vary agents.n.count=20,60 --require 'wait.p95<30s' --seeds 3
has "with several, the numeric one is told for each of the others" \
    "With frameworks.batch.placement=spread, agents.n.count passes at 60: of the values tried, 60 is the least" stdout
compare capacity --vary 'agents.n.resources={cpus: 64, mem: 1TB},{cpus: 8, mem: 1TB}' --require 'wait.p95<30s' --seeds 3
has "other values are listed, with the trace's own" \
    "passes at {cpus: 64, mem: 1TB}, and fails at {cpus: 16, mem: 64GB}, {cpus: 8, mem: 1TB}." stdout
compare capacity --vary agents.n.count=20,50,200 --require 'wait.p95<30s' --require 'utilization>20%' --seeds 3
is "all requirements count together" '[.verdict.label, (.verdict, .requirements[] | .passing_values[].passed)]' \
    '["agents.n.count=50",["50"],["50","200"],["20","50"]]'

for goal in wait.mean tasks_waiting; do
    compare give-up --policy baseline,drop-all --goal $goal
    is "dropping the work does not win on $goal" .verdict.label '"baseline"'
done
compare give-up --policy baseline,drop-all
has "the verdict says why" "drop-all is ruled out" stdout
holds "measures beyond the table are seen to get worse" '.variants[1].worse' \
    'contains(["tasks_abandoned", "jobs_abandoned", "tasks_finished", "used_seconds.cpus"])'
# shellcheck disable=SC2016
nothing "and each is named" \
    "$(measure '.verdict.text as $text | .variants[1].worse[] | split(".")[0] | select(inside($text) | not)')" out/summary.json
compare give-up --policy drop-all,baseline --seeds 1 --goal tasks_waiting
is "nor does it win as the first, or on one seed" .verdict.label '"baseline"'
compare give-up --vary frameworks.a.jobs.j.give_up=forever,1m
is "nor by dropping only the longest waits" '[.verdict.best, .variants[1].ruled_out]' '[0,"dropped_work"]'
compare give-up --vary frameworks.a.jobs.j.give_up=forever,1m --require 'frameworks.a.wait.max<=61s'
is "nor by meeting a requirement that way" .verdict.best null
{ cat "$cases/give-up.yaml" && echo '  less: {frameworks.a.jobs.j.until: 1m}'; } >less.yaml
compare less.yaml --policy baseline,less
is "nor by a policy that takes work away" '[.verdict.best, .variants[1].ruled_out]' '[0,"less_work"]'
compare less.yaml --policy baseline,less --require 'frameworks.a.wait.max<200s'
is "not even to meet a requirement" '[.verdict.best, .variants[].ruled_out]' '[null,"requirement","less_work"]'
compare give-up --vary load=1,0.5
is "but the load may be varied" .verdict.label '"load=0.5"'
compare give-up --set frameworks.a.jobs.j.until=10m --vary duration=11m,2h --goal makespan --require 'slowdown.max>=1'
is "measures that a run may lack can be named, and unfinished work has no makespan" \
    '[.verdict.best, .variants[0].ruled_out, .variants[0].metrics.makespan.mean]' '[1,"no_goal_value",null]'
compare warmup --policy mesos,suppress
is "never starting the work does not win" .verdict.label '"suppress"'

has "fixed jobs are no evidence about others" "Seeds cannot vary this workload" stdout
for ((job = 1; job <= 9; job++)); do echo "$job $((job * 10)) 0 60 1 -1 -1 1 60 -1 1 1 1 1 1 1 -1 -1"; done >log.swf
offersim import swf log.swf -o log.yaml >stdout 2>stderr
compare log.yaml --policy baseline,random-sorter --seeds 2
is "nor is a log" .seeds_vary '"chance_only"'
compare log.yaml --policy baseline --seeds 2 --set 'frameworks.user-1.jobs.0.duration={uniform: [1s, 9s]}'
has "even with one random job" "Seeds cannot vary most of this workload" stdout
compare tiny --policy baseline --seeds 2 --set 'frameworks.f.jobs.0.duration={uniform: [9s, 9s]}'
is "a distribution of one value varies nothing" .seeds_vary '"chance_only"'

# A sanitizer's build cannot start under such a limit, which counts as an error too.
for limit in 110000 130000 150000; do
    rm -rf out
    if (ulimit -c 0 -v $limit && offersim compare "$cases/tiny.yaml" -j 1 --seeds 5 --policy baseline,suppress --no-plot \
        --set frameworks.f.count=1000 --set duration=10s --set sample=5s -o out) >stdout 2>stderr; then
        same "within $limit kB, every run is there" 10 "$(jq '[.variants[].runs[].fingerprint] | length' out/comparison.json)"
    else
        same "out of memory at $limit kB, it says so and gives no verdict" "1 1" "$? $(grep -c 'out of memory' stderr; cat stdout; find . -name comparison.json)"
    fi
done 2>/dev/null

# A framework's name seeds its jobs, so these variants differ by chance alone.
winners=0
for ((trial = 0; trial < 40; trial++)); do
    compare give-up --set duration=10m --set sample=10m --vary frameworks.a.name=a,b,c,d,e,f,g,h,i,j --seeds 5 --seed $((trial * 5))
    [ "$(measure .verdict.clear)" = false ] || winners=$((winners + 1))
done
report "of ten like variants, a winner is named at most 2 times in 40" $((winners > 2)) "$winners"
compare capacity --vary agents.n.count=20,21,22,23,24,25,26,27,28,90 --seeds 5
is "yet minutes against milliseconds is clear on five seeds" '.verdict | [.best, .clear]' '[9,true]'

cp -r "$root/tests/recordings/comparison-format-1" old
offersim plot old >stdout 2>stderr
same "a comparison of format 1 still plots" "0 1 curve differences fairness measures" \
    "$? $(jq .format old/comparison.json) $(find old -name '*.svg' | sed 's/.*\///; s/.svg//' | sort | paste -sd' ')"

offersim compare "$cases/tiny.yaml" --vary frameworks.f.start=0s,1h --goal frameworks.f.wait --seeds 2 -o absent >stdout 2>stderr
same "a framework that never joins has no wait, and does not win" "0 [0,null]" \
    "$? $(jq -c '[.verdict.best, .variants[1].metrics["frameworks.f.wait.mean"].mean]' absent/comparison.json)"
has "its cells in CSV are empty" "1h,frameworks.f.wait.mean,,,,,,," absent/comparison.csv
has "the page marks it, and shows no zero" "1h †" absent/report.html
nothing "nor do the figures" "$(awk '/^#/ { inside = inside && !/index/ || /frameworks.f.wait.*1h/; next } inside && NF' absent/measures.dat)" absent/measures.dat
