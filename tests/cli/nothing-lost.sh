#!/usr/bin/env bash
# No command harms its input, and none hides that it could not write a figure.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

{ echo "# mine"; cat "$root/workloads/drf.yaml"; } >mine.yaml
compare=(compare --seeds 2 --policy "mesos,suppress")

# spared NAME FILE ARGUMENT...: the command is refused, and FILE is as it was.
spared() {
    local name=$1 file=$2 status=0
    shift 2
    cp "$file" before
    offersim "$@" >stdout 2>stderr || status=$?
    [ "$status" -eq 2 ] && grep -q "would replace it" stderr && cmp -s "$file" before
    report "$name" $? "status $status: $(cat stderr)"
}

for name in trace.yaml summary.json jobs.csv fairness.dat report.html series.csv unfinished/trace.yaml; do
    rm -rf d && mkdir -p d/unfinished && cp mine.yaml "d/$name"
    spared "run spares a trace named $name" "d/$name" run "d/$name" -o d --force
    spared "and so does compare" "d/$name" "${compare[@]}" "d/$name" -o d --force
done
rm -rf d && mkdir d && cp mine.yaml d/trace.yaml && ln -s d/trace.yaml link.yaml && ln -s d other
spared "a trace read through a link" d/trace.yaml run link.yaml -o d --force
spared "a folder named through a link" d/trace.yaml run d/trace.yaml -o other --force
# shellcheck disable=SC2094
spared "a trace on standard input" d/trace.yaml run - -o d --force <d/trace.yaml
mv d/trace.yaml d/mine.yaml
offersim run d/mine.yaml -o d --force --no-plot >stdout
same "a trace of another name may be in the folder" "0 # mine finished" "$? $(head -1 d/mine.yaml) $(jq -r .outcome d/summary.json)"

resolved=$(cat d/trace.yaml)
offersim run d/trace.yaml -o d --force --no-plot >stdout
same "a folder's own trace can be run again" "0 1 $resolved" "$? $(grep -c ^Results stdout) $(cat d/trace.yaml)"
spared "but not with a change" d/trace.yaml run d/trace.yaml -o d --force --seed 99
rm d/summary.json
offersim run d/trace.yaml -o d --force --scheduler nobody=true >stdout 2>stderr
same "and it outlasts a run that cannot start" "2 $resolved" "$? $(cat d/trace.yaml)"

for command in run "${compare[*]}"; do
    read -ra words <<<"$command --no-plot"
    offersim "${words[@]}" mine.yaml >stdout && offersim "${words[@]}" results/latest/trace.yaml >stdout
    same "${words[0]} repeats the trace of a default folder" "0 1" "$? $(grep -c 'Results are in' stdout)"
    echo "# a remark" >>results/latest/trace.yaml
    spared "but spares one that was edited" results/latest/trace.yaml "${words[@]}" results/latest/trace.yaml
done

printf 'submit,duration,cpus\n0,10,1\n' >jobs.csv
printf 'name,cpus\na,4\n' >nodes.csv
spared "import spares its log" jobs.csv import csv jobs.csv -o ./jobs.csv --force
spared "and its table of nodes" nodes.csv import csv jobs.csv --agents nodes.csv -o nodes.csv --force

mkdir bin
# gnuplot_is SCRIPT: what stands in for gnuplot from now on.
gnuplot_is() { printf '#!/bin/sh\n%s\n' "$1" >bin/gnuplot && chmod +x bin/gnuplot; }
real=$(command -v gnuplot)
PATH=$PWD/bin:$PATH

gnuplot_is 'echo "no such terminal" >&2; exit 1'
fails "a gnuplot that fails, fails the run" 1 "gnuplot failed: no such terminal" run mine.yaml -o failed
same "whose results stay, and are printed" "finished 1" "$(jq -r .outcome failed/summary.json) $(grep -c '^Results' stdout)"
fails "and the comparison" 1 "gnuplot failed" "${compare[@]}" mine.yaml -o compared
has "whose results stay too" '"format"' compared/comparison.json

gnuplot_is "$real \"\$@\" && truncate -c -s 900 usage.svg"
fails "a figure that is cut short fails the run" 1 "could not write all of short/usage.svg" run mine.yaml -o short
same "and only that one is removed" "short/fairness.svg" "$(ls short/fairness.svg short/usage.svg 2>/dev/null)"
for format in png pdf; do
    gnuplot_is "$real \"\$@\" && truncate -c -s 900 usage.$format"
    fails "plot notices it in a $format" 1 "could not write all of short/usage.$format" plot short --format $format
done

rm bin/gnuplot
mkdir -p blocked/report.html
fails "a page that cannot be written fails the run" 1 "blocked/report.html" run mine.yaml -o blocked --force
offersim run mine.yaml --set duration=null --set 'frameworks.*.jobs=[{tasks: 0, resources: {cpus: 1}, duration: 1s}]' -o empty >stdout 2>stderr
same "a run with nothing to draw succeeds" "0 1" "$? $(grep -c 'nothing to draw' stderr)"
fails "though plot refuses it" 2 "nothing to draw" plot empty
