#!/usr/bin/env bash
# Settings that can have no effect are pointed out, and no others.
# shellcheck source=../support/trace_properties.sh
. "$(dirname "$0")/../support/trace_properties.sh"

cases=$root/tests/cases/measures
cat >base.yaml <<'EOF'
duration: 1m
agents: [{name: n, count: 2, resources: {cpus: 4, ports: [1-9]}, attributes: {rack: "r{n}"}}]
frameworks:
  - {name: f, role: a, jobs: [{resources: {cpus: 1}, duration: 5s}]}
  - {name: idle, role: b}
EOF
notes() { offersim check "$@" | grep -E '^Note|is valid'; } 2>&1

# noted TEXT SET [CURE]: the setting gets a note with TEXT, but none beside the setting CURE.
noted() {
    has "$2" "$1" <(notes base.yaml --set "$2")
    [ $# -lt 3 ] || lacks "but not with $3" ^Note <(notes base.yaml --set "$2" --set "$3")
}
event() { echo "events=[{at: 9s, $1}]"; }

noted "load has no effect" load=2 frameworks.f.jobs.0.at=9s
noted "profiles.p has no effect" 'profiles.p={period: 1h, steps: {0s: 2}}' 'frameworks.idle={name: i, every: 9s, profile: p}'
noted "backoff_max has no effect" allocator.backoff_max=9s allocator.filter_policy=backoff
noted "framework_sorter has nothing to put in order" allocator.framework_sorter=random frameworks.idle.count=2
noted "names 'gpus', which no agent has" allocator.fair_sharing_excluded_resource_names=gpus agents.n.resources.gpus=1
noted "no agent has gpus" allocator.filter_gpu_resources=false agents.n.resources.gpus=1
noted "region has no effect" allocator.region=eu agents.n.region=us
noted "nothing is ever reserved" allocator.share_accounting=unreserved frameworks.f.jobs.0.reserve=true
noted "overcommit has no effect" allocator.overcommit=whole-agent "$(event 'update_agent: {name: n-1, resources: "cpus:1"}')"
noted "every term is 0" 'allocator.cost={pass: 0s, scale: 2}' allocator.cost.pass=1s
noted "'scale' is 0" 'allocator.cost={pass: 1s, scale: 0}' allocator.cost.scale=2
noted "offer_timeout has no effect" master.offer_timeout=9s frameworks.idle.hold=20s
noted "rescind_filter has no effect" master.rescind_filter=9s "$(event 'reserve: {agent: n-1, resources: "cpus(a, op):1"}')"
noted "the agent never joins" agents.n.start=2m duration=2m
noted "no framework has the role c" 'roles=[{name: c, weight: 2}]' frameworks.idle.role=c/d
noted "holds resources back for nobody" 'roles=[{name: c, guarantees: {cpus: 1}}]' frameworks.idle.role=c
noted "can never be met: the whole cluster has only 8 cpus" roles.a.guarantees.cpus=9 agents.n.count=3
noted "has no effect on cpus" roles.a.limits.cpus=9 agents.n.count=3
noted "has no effect on ports" roles.a.limits.ports=2
noted "events.0.set_quota.limits has no effect" "$(event 'set_quota: {role: c, limits: {cpus: 1}}')" frameworks.idle.role=c
noted "never revives" frameworks.f.revive_interval=9s frameworks.f.suppress=true
noted "has no 'hold'" 'frameworks.f.release={max: 1, per: 1s}' frameworks.f.like=aurora
noted "idle.tasks_per_offer has no effect" frameworks.idle.tasks_per_offer=1
noted "failover_timeout has no effect" frameworks.f.failover_timeout=9s "$(event 'disconnect_framework: {name: f}')"
noted "capabilities has no effect" frameworks.f.capabilities=region_aware agents.n.region=far
noted "the framework never joins" frameworks.idle.start=2m duration=2m
noted "frameworks.f.jobs.0.at is after the end" frameworks.f.jobs.0.at=2m load=2
noted "give_up has no effect" frameworks.f.jobs.0.give_up=2m duration=2m
noted "tests for the rack 'r3'" 'frameworks.f.jobs.0.constraints={attribute: rack, equals: r3}' agents.n.count=30
noted "every agent passes" 'frameworks.f.offer_constraints={attribute: zone, not_equals: a}' agents.n.attributes.zone=a
noted "events.0 has no effect: it comes at" 'events=[{at: 2m, fail_master: {}}]' duration=2m
noted "no earlier event deactivates" "$(event 'activate_agent: {name: n-1}')"
noted "applies to n-1 alone" "$(event 'fail_agent: {name: n}')" agents.n.count=null
has "a weight with no rival" "has none in use" <(notes base.yaml --set frameworks.idle.role=a --set roles.a.weight=2)
has "like notes are told once" "The like holds for 1 more." <(notes base.yaml --set 'frameworks.*.revive_interval=9s')
lacks "what acts on some entries gets none" ^Note <(notes base.yaml --set 'frameworks.*.revive=true')

for policy in no-filter long-filter suppress random-sorter backoff; do
    lacks "--policy $policy gets none" ^Note <(notes base.yaml --policy $policy)
done
for preset in marathon spark aurora chronos jenkins flink storm singularity dcos-sdk; do
    lacks "like: $preset gets none" ^Note <(notes base.yaml --set "frameworks.*.like=$preset")
done
lacks "nor does any workload" ^Note <(for trace in "$root"/workloads/*.yaml; do notes "$trace"; done)

sub_role="Note: roles.data.guarantees does not cover the sub-role data/kafka"
has "check names a quota that misses a sub-role" "$sub_role" <(notes "$cases/sub-role.yaml")
has "a limit too" "limits does not cover the sub-role" <(notes "$cases/sub-role.yaml" --set roles.data.limits.cpus=50)
simulate "$cases/sub-role.yaml"
has "and so does run" "$sub_role" stdout
has "last in its findings" "$sub_role" <(tail -n 1 out/findings.txt)
is "the guarantee is still held back from the sub-role" '[f("batch", "kafka").tasks_started]' '[60,0]'
simulate "$cases/sub-role.yaml" --json
has "with --json the note goes to standard error" "$sub_role" stderr
simulate base.yaml --set duration=null --set warmup=1h
has "a warm-up that outlasts the run" "warmup covers the whole run" stdout

compared() { offersim compare base.yaml --seeds 1 --no-plot "$@" 2>&1; }
has "compare notes an idle --vary" "backoff_max has no effect" <(compared --vary allocator.backoff_max=10m,1h)
lacks "but not one that acts under some policy" ^Note <(compared --vary allocator.backoff_max=10m,1h --policy mesos,backoff)

# shellcheck disable=SC2046
property true-notes 100 $(seeds 25)
