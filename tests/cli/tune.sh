#!/usr/bin/env bash
# What `tune` finds. tests/unit/tune.c has the search itself.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cases=$root/tests/cases/verdicts
fast='wait.p95<30s'

# tune TRACE OPTION...: into out/. Its JSON stands in for a run's summary, for `is` and `holds`.
tune() {
    local trace=$1
    shift
    [ -e "$trace" ] || trace=$cases/$trace.yaml
    rm -rf out
    offersim tune "$trace" "$@" -o out >stdout 2>stderr || sed 's/^/# /' stderr
    cp out/tuning.json out/summary.json
}

tune capacity --vary agents.n.count=5..400 --require "$fast" -j 2
is "the agents that are needed" '.best | [.values, .confirmed, .seeds]' '[{"agents.n.count":"46"},true,30]'
holds "in at most 100 runs" .runs ". <= 100 and . == $(find out -path '*/runs-*/*.json' | wc -l)"
has "it gives the present value" "The least that passes: agents.n.count=46 (now 20)." stdout
has "and why one less fails" "agents.n.count=45 breaks wait.p95<30s" stdout
has "and owns up to a miss" "19 of 20 more" stdout
same "compare agrees" '"46"' "$(offersim compare "$cases/capacity.yaml" --vary agents.n.count=45,46 --require "$fast" \
    --no-plot --json | jq '.verdict.passing_values[0].least')"
read -ra printed < <(sed -n 's/^For what else changes: offersim //p' stdout)
succeeds "tuned.yaml is the trace with the answer" "agents: 46," check out/tuned.yaml
mv out first && cp -r first out && rm out/summary.json
succeeds "the command that it prints works" "Best for wait.mean: out/tuned.yaml" "${printed[@]}" --no-plot
tune capacity --vary agents.n.count=5..400 --require "$fast" -j 1 --json
same "--json prints tuning.json, which is the same on one thread" "46 $(cat first/tuning.json)" \
    "$(jq -r '.best.values[]' stdout) $(cat stdout)"
succeeds "a second search finds its runs stored" "0 runs made" \
    tune "$cases/capacity.yaml" --vary agents.n.count=5..400 --require "$fast" -o first
succeeds "if nothing passes it says so" "Nothing that was tried passes" \
    tune "$cases/capacity.yaml" --vary agents.n.count=0..40 --require "$fast" -o first
has "names the closest" "The closest: agents.n.count=40 breaks" stdout
has "and the values that were refused" "there are no agents" stdout
same "and has no best, nor an old tuned.yaml" "null " "$(jq .best first/tuning.json) $(find first -name tuned.yaml)"

small=(--set duration=1h --seeds 3)
job=("$cases/capacity.yaml" "${small[@]}" --vary 'agents.n.count=5..400' --require "$fast")
tune "${job[@]}"
least=$(measure '.best.values[]')
for ((turn = 0; turn < 30; turn++)); do offersim tune "${job[@]}" -o shared --shard $((turn % 2 + 1))/2 >stdout; done
succeeds "shards that take turns make every run" "0 runs made" tune "${job[@]}" -o shared
tune capacity "${small[@]}" --vary agents.n.count=5..400 --require "$fast" --goal utilization
is "a goal goes up to the edge of the requirements" '[.best.values[]]' "[$least]"
tune capacity "${small[@]}" --vary agents.n.count=200,10,100 --require "$fast"
is "a list is put in order, and the present value is not added" '[.best.values[], .tried[].values[]]' '["100","10","100","200"]'
tune capacity "${small[@]}" --vary agents.n.count=100..200 --require "$fast"
has "an answer at the end of its range" "so less may pass" stdout
tune capacity "${small[@]}" --vary agents.n.count=5..400 --set agents.n.count=12 --require 'wait.mean<+1%'
is "a relative bound is against the trace as it is" '.best.values[]' '"12"'

# A task of 1 cpu and 1 GB comes every 5 s and runs for 10 s, so there must be room for two.
tune tiny --set agents.n.count=1 --vary agents.n.resources.mem=512MB..64GB --require 'wait.max<9s'
is "a size" '.best.values[]' '"2GB"'
tune tiny --set agents.n.count=1 --set 'frameworks.f.jobs.0.resources.cpus=0.7' --vary agents.n.resources.cpus=1..16 --require 'wait.max<9s'
is "an amount may be a fraction" '.best.values[]' '"1.4"'
tune "$root/workloads/idle-frameworks.yaml" --vary frameworks.idle.refuse=1s..10m --require "$fast" --seeds 1
is "a duration" '.best.values[]' '"6s"'
tune "$root/workloads/idle-frameworks.yaml" --vary frameworks.idle.count=1..100 --most --require "$fast" --seeds 1
is "the most that passes" '.best.values[]' '"5"'
tune "$root/workloads/offer-hoarding.yaml" --vary allocator.allocation_interval=100ms,1s,10s --vary master.offer_timeout=1s..10m,forever \
    --goal wait.mean --seeds 2
holds "a mix of values beats the present ones" .best.on_fresh_seeds '.clear and .goal < .present_goal / 100'
tune give-up --set duration=20m --seeds 3 --vary frameworks.a.jobs.j.give_up=1ms,forever --goal tasks_waiting
is "dropping the work does not win a goal" '.best.values[]' '"forever"'
tune tiny --seeds 2 --vary agents.n.resources.cpus=0.5,4 --require 'starved_seconds<1000s'
is "nor does starting none meet a bound" '[.best.values[], .tried[0].broken[]]' '["4","unstarted_work"]'

# Each run would take minutes.
endless=("$cases/tiny.yaml" --set duration=3000d --vary 'agents.n.count=2..9' --require "$fast")
SECONDS=0
tune "${endless[@]}" --budget 300ms
same "the budget cancels runs" "[null,false] 1" "$(measure '[.best, .complete]') $((SECONDS < 30))"
timeout --preserve-status -s INT 1 "$OFFERSIM" tune "$cases/tiny.yaml" --vary duration=1m,3000d --require "$fast" -j 1 >stdout
same "Ctrl-C gives the best so far" "130 2" "$? $(grep -c -e 'so far: duration=1m' -e 'not confirmed' stdout)"
fails "a scheduler that never works is no answer" 1 "No run could be made" \
    tune "$cases/tiny.yaml" --vary agents.n.count=1..3 --require "$fast" --scheduler f=false

refused() { fails "$1" 2 "$2" tune "$cases/tiny.yaml" -o none "${@:3}"; }
refused "nothing to vary" "name what to tune" --require "$fast"
refused "nothing to want" "say what is wanted" --vary load=1..2
refused "a range the wrong way round" "lower end first" --vary load=2..1 --require "$fast"
refused "a range of words" "must be numbers" --vary load=1..many --require "$fast"
refused "a range of two kinds" "must be numbers" --vary load=1s..4GB --require "$fast"
refused "a range with no end" "must end" --vary master.offer_timeout=1s..forever --require "$fast"
refused "an unknown path" "did you mean 'count'" --vary agents.n.cuont=1..9 --require "$fast"
refused "a bad value in a list" "--vary frameworks.f.refuse=x:" --vary frameworks.f.refuse=1s,x --require "$fast"
refused "an unknown goal" "did you mean 'fairness'" --vary load=1..2 --goal fairnes
refused "--most with a goal" "leave out" --vary load=1..2 --goal fairness --most
refused "no budget" "above 0" --vary load=1..2 --goal fairness --budget 0s
nothing "bad input makes no folder" "$(find . -name none)" stderr
