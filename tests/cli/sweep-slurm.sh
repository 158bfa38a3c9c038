#!/usr/bin/env bash
# scripts/sweep-slurm, on stand-ins for Slurm's programs.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
export OFFERSIM

mkdir bin
cat >bin/scontrol <<'MOCK'
#!/bin/sh
echo "$*" >asked
[ -z "${NO_SCONTROL-}" ] || exit 1
printf 'MaxArraySize            = %s\nSchedulerParameters     = bf_continue%s\n' "$SIZE" "${TASKS:+,max_array_tasks=$TASKS}"
MOCK
# It runs the jobs in turn. REFUSE is the number of a submission to refuse, and FAIL that of one whose first job fails.
cat >bin/sbatch <<'MOCK'
#!/usr/bin/env bash
for (( ; $# > 0; )); do
    case $1 in
    --array=*) array=${1#*=} ;;
    --quiet) quiet=1 ;;
    /dev/stdin) break ;;
    esac
    shift
done
echo "$array" >>arrays
number=$(wc -l <arrays) first=${array%-*} last=${array#*-} status=0
last=${last%\%*}
if ((last >= SIZE || last - first >= ${TASKS:-$SIZE} || number == ${REFUSE:-0})); then
    echo "sbatch: error: no" >&2
    exit 1
fi
[ -n "${quiet-}" ] || echo "$((700 + number));home"
script=$(cat)
for ((task = first; task <= last; task++)); do
    ((number != ${FAIL:-0} || task != first)) && SLURM_ARRAY_TASK_ID=$task sh -c "$script" job "${@:2}" >/dev/null || status=1
done
exit $status
MOCK
chmod +x bin/*
PATH=$PWD/bin:$PATH

cp "$root/workloads/changing-tasks.yaml" "it's.yaml"
job=("it's.yaml" --policy 'mesos,adaptive' --seeds 10 --set duration=20s --no-plot)
# sweep SBATCH-OPTION...: of 7 shards. Prints its status, the arrays that it submitted and the runs that they stored.
sweep() {
    rm -rf out && : >arrays
    "$root/scripts/sweep-slurm" 7 "$@" -- "${job[@]}" -o out >stdout 2>stderr
    echo "$? [$(paste -sd' ' arrays)] $([ -d out ] && find out -path '*/runs-*/*.json' | wc -l)"
}
offersim compare "${job[@]}" -o direct >stdout

export SIZE=1001
said() { grep -cF -- "$1" stderr; }
same "shards that fit are one array" "0 [0-6] 20" "$(sweep)"
same "as many as MaxArraySize fit" "0 [0-6] 20" "$(SIZE=7 sweep)"
same "more are split" "0 [0-2 0-2 0-0] 20" "$(SIZE=3 sweep)"
has "and make every run" "0 runs made, 20 found stored" stdout
same "with the same result" "$(cat direct/comparison.json)" "$(cat out/comparison.json)"
same "max_array_tasks is a limit too" "0 [0-3 0-2] 20" "$(TASKS=4 sweep)"
same "without scontrol it takes Slurm's default" "0 [0-6] 20" "$(NO_SCONTROL=1 sweep)"
same "it asks the cluster that gets the jobs" "0 [0-6] 20 --clusters=far show config" "$(sweep -M far) $(cat asked)"
same "a limit on running jobs holds for each array" "0 [0-3%2 0-2%2] 20" "$(SIZE=4 sweep --array=1-7%2)"
same "other indexes are refused" "2 [] 0" "$(sweep -a 2-3)"
same "and so is a Slurm with no arrays, with the reason" "2 [] 0 1" "$(SIZE=0 sweep) $(said "MaxArraySize is 0")"

# Of the 20 runs, each shard has 3 but the last, which has 2.
same "a refused submission stops the sweep, and is not called a failed shard" "2 [0-2 0-2] 9 1 0" \
    "$(SIZE=3 REFUSE=2 sweep) $(said "Slurm refused to take shards 4 to 6 of 7") $(said "shard failed")"
same "after a failed shard the others still run, and its job is named" "1 [0-2 0-2 0-0] 17 1" \
    "$(SIZE=3 FAIL=2 sweep --quiet) $(said "a shard failed; see the output of job 702.")"
nothing "but nothing is gathered" "$(find out -name comparison.json)" "$(find out -path '*/runs-*/*.json' | head -n 1)"
