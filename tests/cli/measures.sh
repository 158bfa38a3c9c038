#!/usr/bin/env bash
# Measures whose right values follow from their definitions (docs/measures.md).
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cases=$root/tests/cases/measures
near() { holds "$1" "$2" "(. - ($3) | fabs) < ${4:-1e-6}"; }

# Waits

simulate "$cases/warmup.yaml"
is "a task from before the warm-up counts with its whole wait" 'f("busy") | [.wait.max, .waiting_seconds, .tasks_never_started]' '[500,480,3]'
same "and explain covers the measured time" 480 "$(offersim explain out --framework busy --json | jq .waited)"
same "so starving it is not best" suppress \
    "$(offersim compare "$cases/warmup.yaml" --policy mesos,suppress --seeds 5 --no-plot --json | jq -r .verdict.label)"
simulate "$cases/warmup.yaml" --policy suppress --set frameworks.busy.jobs.1.until=110s
is "one that waited only within it does not count" .cluster.wait.mean null

simulate "$cases/placed-tasks.yaml"
is "placed tasks have no wait" '.cluster | [.wait.p50, .wait.p95, .job_wait.mean]' '[3540,3540,3540]'
same "and are marked" "1000 1 40 0" "$(cut -d, -f11 out/tasks.csv | sed 1d | uniq -c | xargs)"
simulate "$cases/placed-tasks.yaml" --set frameworks.marathon.jobs.1.tasks=0 --set 'events=[{at: 10m, fail_agent: {name: n, for: 100s}}]'
holds "until they are lost" .cluster.wait.p50 '. >= 100'

cat >queue.yaml <<'EOF'
duration: 300s
allocator: {cost: none}
master: {latency: 0s}
agents: [{name: n, resources: {cpus: 1, mem: 1GB}}]
frameworks:
  - name: f
    role: r
    refuse: 0s
    refuse_launch: 0s
    jobs:
      - {name: first, resources: {cpus: 1, mem: 64}, duration: 59.5s}
      - {name: second, at: 20s, resources: {cpus: 1}, duration: 40s}
EOF
simulate queue.yaml
is "slowdown and makespan" '.cluster | [.wait.mean, .slowdown.mean, .slowdown.max, .makespan]' '[20,1.5,2,100]'
same "jobs.csv" 'f,1,first,r,1,0,0,59.5,finished,59.5,1,"cpus:1;mem:64" f,2,second,r,1,20,60,100,finished,40,2,cpus:1' "$(rows jobs.csv ^f, 1-)"
same "tasks.csv has the role, the job's name and the resources" 'r,first,0,"cpus:1;mem:64" r,second,0,cpus:1' "$(rows tasks.csv ^f, 9-)"
simulate queue.yaml --set frameworks.f.jobs.second.duration=1s
is "a short task counts as 10 s long in a slowdown" .cluster.slowdown.max 4.1
simulate queue.yaml --set duration=70s
is "a job that the run cuts off keeps its slowdown, and leaves no makespan" '.cluster | [.slowdown.max, .makespan]' '[2,null]'
simulate queue.yaml --set frameworks.f.jobs.second.give_up=1s
is "a task that is given up waits until the run ends" \
    '.cluster | [.wait.max, .job_wait.max, .job_time.max, .slowdown.max, .makespan, .tasks_never_started]' '[280,280,280,8,null,1]'
near "it claims its share for as long as it would have run" .cluster.fairness '59.5 / 61'
near "and is missed in the long run" .cluster.long_run_fairness '59.5 / 99.5' 0.002
simulate queue.yaml --set frameworks.f.jobs.first.duration=forever --set frameworks.f.jobs.second.tasks=0
is "a service has a wait, but no job time" '.cluster | [.job_wait.max, .job_time.max, .slowdown.max, .makespan]' '[0,null,null,null]'
simulate idle-frameworks --set frameworks.busy.jobs.1.give_up=10s
near "giving up does not look fair" .cluster.fairness '1 - 500 * 0.75 / (100 * 0.25 + 500)'

simulate "$cases/nobody-starts.yaml"
is "what means nothing is null" '[.cluster.jain, .cluster.makespan, f("hoard").wait.p95, .cluster.fairness == 0]' '[null,null,null,true]'
simulate drf --set 'frameworks.*.jobs=[]'
is "as is fairness where nobody wants anything" '.cluster | [.fairness, .long_run_fairness, .jain]' '[null,null,null]'

# Starvation

simulate "$cases/saturated.yaml"
is "the churn of a full cluster is not starvation" .cluster.starved_seconds 0
cat >mixed.yaml <<'EOF'
duration: 20m
agents:
  - {name: n, count: 30, resources: {cpus: 8, mem: 32GB}}
  - {name: gpu, count: 3, resources: {cpus: 32, mem: 128GB, gpus: 4}}
  - {name: pool, count: 2, resources: "cpus(db):8;mem(db):32768"}
frameworks:
  - {name: web, like: marathon, role: web, jobs: [{tasks: 60, resources: {cpus: 0.1, mem: 256}, duration: forever}]}
  - {name: batch, count: 2, start: 20s, refuse: 0s, jobs: [{backlog: 50, resources: {cpus: 3, mem: 1GB}, duration: {uniform: [50s, 70s]}}]}
  - {name: idle, count: 2}
events: [{at: 10m, fail_agent: {name: n-07, for: 1m}}]
EOF
simulate mixed.yaml --set warmup=3m --set frameworks.batch.count=1
is "nor are the crumbs that no task fits, idle GPU agents or another's pool" .cluster.starved_seconds 0
simulate mixed.yaml --set warmup=3m
holds "and two that share such a cluster evenly have a high fairness" .cluster '.fairness > 0.9 and .starved_seconds > 0'
same "and their small ups and downs are no finding" 0 "$(grep -c "starved for" out/findings.txt)"
simulate mixed.yaml --set frameworks.batch.count=1 --set 'frameworks.batch.jobs.0.resources.cpus={uniform: [2.5, 6]}' --set warmup=3m
holds "a lone framework is not below its fair share for packing badly" '[f("batch-1") | .starved_seconds, .mean_share]' '.[0] < 20 and .[1] < 0.65'
simulate mixed.yaml --set frameworks.batch.count=1 --set 'frameworks.batch.jobs.0.resources.cpus={uniform: [2.5, 6]}' --set warmup=3m \
    --set 'frameworks.web.jobs=[{every: 1s, resources: {cpus: 0.1, mem: 8GB}, duration: 1m}]' --set frameworks.web.revive_interval=30s
holds "nor beside one that has nearly all it wants" 'f("batch-1").starved_seconds' '. < 20'
simulate mixed.yaml --set frameworks.idle.count=9 --set warmup=5m
holds "but room that idle frameworks pass round starves it" 'f("batch-1").starved_seconds' '. > 800'

simulate "$cases/big-tasks.yaml"
is "a framework that stays a task below its fair share is starved, and its rival is not" '[f("large", "small").starved_seconds]' '[6298,0]'
simulate "$cases/closed-gpu-agent.yaml"
holds "an agent that it cannot be offered is not idle room" .cluster '.starved_seconds == 0 and .fairness > 0.98'
simulate "$cases/closed-gpu-agent.yaml" --set agents.g.resources.gpus=null --set agents.g.region=far
holds "nor is one in another region" .cluster '.starved_seconds == 0 and .fairness > 0.98'

simulate queue.yaml --set frameworks.f.refuse=70s --set frameworks.f.jobs.first.duration=1s --set frameworks.f.jobs.first.resources.mem=1GB
is "beside idle room, a task starves after starved_after" 'f("f") | .wait.max - .starved_seconds' 2
simulate queue.yaml --set allocator.allocation_interval=69s
is "room that a task has left is churn for 10 s" .cluster.starved_seconds 0
simulate queue.yaml --set allocator.allocation_interval=90s
is "and then idle, however long the interval" .cluster.starved_seconds 20.5

cat >volume.yaml <<'EOF'
duration: 10m
agents: [{name: a, resources: {cpus: 4, disk: 100}}, {name: b, start: 1m, resources: {cpus: 4, disk: 100}}]
frameworks: [{name: db, role: db, jobs: [{resources: {cpus: 1}, volume: 10, duration: forever}]}]
events: [{at: 2m, remove_agent: {name: a}}]
EOF
simulate volume.yaml
holds "a task cannot use room away from its volume" 'f("db")' '.starved_seconds < 10 and .wait.max > 480'
same "as explain says too" volume_away "$(offersim explain out --framework db --json | jq -r '.causes[0].cause')"
has "and the findings" "1 task never ran again: the oldest can run only where it has its reservation or volume" stdout
same "nor has it a fair share there" 0 "$(rows shares.csv ^300, 6)"
simulate volume.yaml --set 'events=[{at: 2m, disconnect_framework: {name: db, for: 5m}}]'
holds "but its own reservation is room that it could use" 'f("db").starved_seconds' '. > 285 and . < 300'
simulate volume.yaml --set 'agents.*.resources="cpus(db):4;disk(db):100"'
is "and what is reserved already is not, since it must reserve its own" 'f("db") | [.starved_seconds, .mean_fair_share]' '[0,0]'

cat >limit.yaml <<'EOF'
duration: 100s
roles: [{name: p, limits: {cpus: 4}}]
agents: [{name: n, count: 2, resources: {cpus: 4}}]
frameworks:
  - {name: sub, role: p/x, jobs: [{tasks: 4, resources: {cpus: 1}, duration: forever}]}
  - {name: f, role: p, start: 10s, jobs: [{tasks: 2, resources: {cpus: 1}, duration: forever}]}
EOF
main_cause() { offersim explain out --framework f --json | jq -r '.causes[0].cause'; }
simulate limit.yaml
same "a limit that a sub-role fills is no starvation, and explain agrees" "0 limit" "$(measure 'f("f").starved_seconds') $(main_cause)"
simulate limit.yaml --set frameworks.sub.role=p --set 'frameworks.sub.jobs=[]' --set frameworks.sub.hold=forever
same "one that another's offers fill is" "88 held_by_others" "$(measure 'f("f").starved_seconds') $(main_cause)"

# Fair share

simulate "$cases/constrained.yaml"
is "fair share respects constraints" '[.cluster.fairness, f("picky", "any").mean_fair_share]' '[1,0.1,0.9]'
simulate "$cases/constrained.yaml" --set frameworks.any.start=0s --set frameworks.picky.start=30s
is "and one that takes the scarce agents without need is unfair" '[f("picky") | .mean_share, .mean_fair_share, .starved_seconds]' '[0,0.1,540]'
simulate - <<'EOF'
duration: 100s
agents: [{name: n, count: 5, resources: "cpus:8;ports:[80-90]"}]
frameworks:
  - {name: a, count: 2, jobs: [{tasks: 20, resources: "cpus:1;ports:[80-80]", duration: forever}]}
  - {name: b, jobs: [{tasks: 20, resources: "cpus:1;ports:[81-81]", duration: forever}]}
  - {name: huge, jobs: [{resources: {cpus: 9}, duration: forever}]}
EOF
is "and how many tasks fit on an agent" '[.frameworks[].mean_fair_share]' '[0.0625,0.0625,0.125,0]'

cat >even.yaml <<'EOF'
duration: 100s
agents: [{name: n, count: 2, resources: {cpus: 8}}]
frameworks: [{name: f, count: 2, role: "r{n}", hold: forever, jobs: [{backlog: 1, resources: {cpus: 1}, duration: 10s}]}]
EOF
simulate even.yaml --set 'events=[{at: 50s, set_weight: {role: r1, weight: 3}}]'
is "and changes of weight" '[.frameworks[].mean_fair_share]' '[0.625,0.375]'
simulate even.yaml --set 'events=[{at: 50s, deactivate_agent: {name: n-1}}]'
is "and agents that are not active" '[.frameworks[].mean_fair_share]' '[0.375,0.375]'
simulate "$cases/warmup.yaml" --set frameworks.busy.jobs.1.backlog=1
is "a backlog wants all that it can get, however short it is" .cluster.fairness 0.25

simulate "$cases/periodic.yaml"
near "periodic jobs are not missed" 'f("cron").mean_fair_share' '0.3 * 719 / 720'
near "nor their waits" .cluster.fairness "3 / (3 + $(measure .cluster.wait.mean))" 0.001

without_sample() { simulate "$cases/on-the-tick.yaml" "$@" && measure 'del(.sample)'; }
same "no measure depends on sample" "$(without_sample)" "$(without_sample --set sample=0.37s)"
near "and fairness does not fall into step with the ticks" .cluster.fairness "$(measure .cluster.utilization.cpus)" 0.005

some_work='[{every: {exponential: 5m}, tasks: 3, resources: {cpus: 1, mem: 20GB}, duration: {exponential: 1m}}]'
fair_shares() {
    simulate mixed.yaml --set frameworks.idle.count=9 --set "frameworks.idle.jobs=$some_work" "$@"
    measure '[.frameworks[].mean_fair_share]'
}
expected=$(fair_shares)
waits=$(measure .cluster.wait.mean)
for change in '--policy suppress' '--policy adaptive' '--set allocator.fair_sharing_excluded_resource_names=[mem]' '--set frameworks.idle.jobs.0.give_up=1ms'; do
    read -ra options <<<"$change"
    same "the fair share does not move with $change" "$expected" "$(fair_shares "${options[@]}")"
    holds "though the waits do" .cluster.wait.mean ". != $waits"
done

simulate - <<'EOF'
duration: 1h
agents: [{name: n, resources: {cpus: 2}}]
frameworks: [{name: a, count: 2, refuse: 0s, jobs: [{backlog: 1, resources: {cpus: 2}, duration: 59.5s}]}]
EOF
holds "taking turns is fair only in the long run" .cluster '.fairness < 0.51 and .long_run_fairness > 0.98 and .jain == 0.5'

# The order

first_two() { offersim replay out --at "$1" | awk '/^[12]\. / { print $2 }' | xargs; }
next_offer() { offersim replay out --event offer --from "$1" --format jsonl | jq -rs '.[0].framework'; }
simulate "$cases/order.yaml"
same "--at ranks as the allocator does" "a b a" "$(first_two 19s) $(next_offer 20s)"
for accounting in all inconsistent; do
    simulate "$cases/order.yaml" --set allocator.share_accounting=$accounting
    same "with $accounting too" "$(next_offer 20s)" "$(first_two 19s | cut -c1)"
done
simulate "$cases/order.yaml" --set allocator.share_accounting=inconsistent --set frameworks.a.jobs.0.running_on=r
same "which counts a reservation that came in use" "b a b" "$(first_two 19s) $(next_offer 20s)"
simulate "$cases/order.yaml" --set frameworks.a.suppress=true --set frameworks.a.jobs.1.at=25s
same "a suppressed framework has no place in it" b "$(first_two 19s)"
