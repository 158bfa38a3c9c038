#!/usr/bin/env bash
# Stored runs: threads, shards, resuming, and the sweep scripts.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
export OFFERSIM

cp "$root/workloads/changing-tasks.yaml" "it's {}.yaml"
job=("it's {}.yaml" --policy 'mesos,adaptive' --seeds 4 --set duration=1m --set 'master={}' --no-plot)
digest() { (cd "$1" && cat comparison.json comparison.csv series.csv trace.yaml | cksum) || echo "no $1"; }
stored() { find "$1" -path '*/runs-*/*.json' 2>/dev/null | wc -l; }

offersim compare "${job[@]}" -o one -j 1 >stdout
offersim compare "${job[@]}" -o two -j 2 >stdout
same "two threads give the same as one" "$(digest one)" "$(digest two)"

for shard in 1 2 3; do offersim compare "${job[@]}" -o three --shard $shard/3 >/dev/null & done
wait
same "shards only store runs" "8 " "$(stored three) $(find three -name 'comparison.*')"
offersim compare "${job[@]}" -o three >stdout
has "gathering repeats none" "0 runs made, 8 found stored" stdout
same "three shards give the same" "$(digest one)" "$(digest three)"

"$root/scripts/sweep-parallel" 3 -j 2 -- "${job[@]}" -o parallel >stdout 2>stderr
has "GNU parallel makes every run" "0 runs made, 8 found stored" stdout
same "and gives the same" "$(digest one)" "$(digest parallel)"
"$root/scripts/sweep-parallel" 3 -- "${job[@]}" --goal nothing 2>stderr
same "a sweep refuses bad input, once" "2 1" "$? $(wc -l <stderr)"

"$OFFERSIM" compare "${job[@]}" --seeds 200 -o killed -j 1 >stdout &
while [ "$(stored killed)" -lt 2 ] && kill -0 $!; do sleep 0.01; done
kill -KILL $!
wait $! 2>/dev/null
before=$(stored killed)
same "the kill came midway" "1" "$((before > 0 && before < 400))"
offersim compare "${job[@]}" --seeds 200 -o killed >stdout
has "a killed comparison resumes" "$((400 - before)) runs made, $before found stored" stdout

truncate -s 100 "$(find two -path '*/runs-*/*.json' | head -1)"
offersim compare "${job[@]}" -o two >stdout
has "a damaged run is made again" "1 run made, 7 found" stdout
sed -i 's/"offers":/"offers":1/' "$(find two -path '*/runs-*/*.json' | head -1)"
offersim compare "${job[@]}" -o two >stdout
has "so is one that is altered but still JSON" "1 run made, 7 found" stdout
same "and neither changes the result" "$(digest one)" "$(digest two)"
offersim compare "${job[@]}" -o two --force >stdout
has "--force makes every run again" "8 runs made, 0 found" stdout
offersim compare "${job[@]}" -o two --seeds 5 --goal fairness >stdout
has "more seeds and another goal reuse the runs" "2 runs made, 8 found" stdout
cat "$OFFERSIM" - <<<"" >other-build && chmod +x other-build
./other-build compare "${job[@]}" -o two >stdout
has "another build reuses none" "8 runs made, 0 found" stdout

echo mine >two/notes.txt
fails "another comparison's folder is refused" 2 "--force" compare "${job[@]}" --set load=2 -o two
offersim compare "${job[@]}" --set load=2 -o two --force >stdout
same "--force replaces only the product's files" "8 mine" "$(stored two) $(cat two/notes.txt)"

offersim compare "${job[@]}" >stdout
same "the default folder is results/latest" "$(digest one)" "$(digest results/latest)"

offersim compare "${job[@]}" --shard 1/2 >stdout
same "a late shard harms nothing" "$(digest one)" "$(digest results/latest)"
offersim run "${job[0]}" -o was-run --no-plot >stdout
offersim compare "${job[@]}" -o was-run --force >stdout
same "--force leaves nothing of a run" "$(ls one)" "$(ls was-run)"

fails "a scheduler that fails shows its trouble" 1 "mesos, seed 1: stopped at" \
    compare "${job[@]}" -o failed --scheduler job-1=false
nothing "and its runs are not stored" "$(find failed -path '*/runs-*/*.json')" stderr
fails "a scheduler needs a framework" 2 "nobody" compare "${job[@]}" --scheduler nobody=false

cat >runaway.yaml <<'YAML'
duration: 10s
allocator: {cost: none}
master: {latency: 0s}
agents: [{name: node, resources: {cpus: 1}}]
frameworks: [{name: f, revive_on_finish: true, jobs: [{backlog: 1, resources: {cpus: 1}, duration: 1s}]}]
YAML
fails "a run that is stopped shows its trouble" 1 "duration=0s, seed 1: stopped at" \
    compare runaway.yaml -o stopped --seeds 1 --vary frameworks.f.jobs.0.duration=1s,0s
same "and only the other is stored" "1 " "$(stored stopped) $(find stopped -name comparison.json)"

# A scheduler whose behaviour is in a module that its command does not name.
cat >program.py <<'PYTHON'
import os

import choice

os.execvp(choice.COMMAND[0], choice.COMMAND)
PYTHON
export PYTHONDONTWRITEBYTECODE=1
launches() { echo "COMMAND = ['$root/scripts/schedulers/first_fit.py']" >choice.py; }
hoards() { echo "COMMAND = ['jq', '-c', '--unbuffered', 'select(.type == \"decide\") | {type: \"done\"}']" >choice.py; }
started() { jq -c '[.variants[0].runs[].cluster.tasks_started > 0]' own/comparison.json; }
own=("$root/tests/cases/verdicts/tiny.yaml" --policy baseline --seeds 2 --scheduler 'f=python3 program.py' --no-plot -o own)

launches && offersim compare "${own[@]}" >stdout
before=$(started)
hoards && offersim compare "${own[@]}" >stdout
same "an edit to a module that a scheduler imports gives the new answer" "[true,true] [false,false]" "$before $(started)"
launches && offersim compare "${own[@]}" --force >stdout
same "with --force too" "[true,true] 1" "$(started) $(grep -c '2 runs made' stdout)"
hoards && "$root/scripts/sweep-parallel" 2 -- "${own[@]}" >stdout 2>stderr
same "and in a sweep" "[false,false]" "$(started)"
has "which gathers what its shards made" "0 runs made, 2 found" stdout
has "as they say" "with --reuse in place of --shard" stderr
echo "COMMAND = ['false']" >choice.py
offersim compare "${own[@]}" >stdout 2>stderr
same "a failed attempt leaves no older runs for --reuse" "1 0" "$? $(stored own)"

(ulimit -f 1 && offersim compare "${job[@]}" -o full >stdout 2>stderr)
same "runs that cannot be stored fail the comparison" "1 0 " "$? $(stored full) $(find full -name comparison.json)"

mkdir input && cp "${job[0]}" input/trace.yaml
fails "the input trace is never replaced" 2 "is the trace being read" \
    compare input/trace.yaml --set duration=1m -o input --force
nothing "not even with --force" "$(diff "${job[0]}" input/trace.yaml 2>&1)" stderr
fails "nor in a comparison's own folder" 2 "is the trace being read" compare one/trace.yaml --set load=2 -o one --force
same "which stays whole" "$(digest three)" "$(digest one)"
mkdir -p blocked/measures.svg
fails "a figure that cannot be written fails the comparison" 1 "The other results are in blocked" \
    compare "${job[0]}" --policy mesos --seeds 1 --set duration=1m -o blocked --force
