#!/usr/bin/env bash
# import mesos, on dumps made up for this test.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

cat >state.json <<'EOF'
{"flags": {"allocation_interval": "500ms", "user_sorter": "drf", "credentials": "secret"},
 "slaves": [
  {"id": "S1", "resources": {"cpus": 4, "mem": 4096, "ports": "[1-9]"}, "attributes": {"rack": 1}},
  {"id": "S2", "resources": {"cpus": 4, "mem": 4096, "ports": "[1-9]"}, "attributes": {"rack": 1}},
  {"id": "S3", "active": false, "resources": {"cpus": 4, "mem": 4096}, "reserved_resources": {"db": {"cpus": 1}}}],
 "frameworks": [
  {"name": "Marathon: #1", "roles": ["web", "db"], "capabilities": ["MULTI_ROLE", "GPU_RESOURCES"], "tasks": [
   {"slave_id": "S2", "state": "TASK_RUNNING", "role": "web", "labels": "secret", "resources": {"cpus": 1, "ports": "[3-3]"}},
   {"slave_id": "S2", "state": "TASK_RUNNING", "role": "web", "resources": {"cpus": 1, "ports": "[5-5]"}},
   {"slave_id": "S3", "state": "TASK_RUNNING", "role": "db", "resources": {"cpus": 5}}]},
  {"name": "batch", "completed_tasks": [
   {"resources": {"cpus": 1}, "statuses": [{"state": "TASK_RUNNING", "timestamp": 1e9}, {"state": "TASK_FINISHED", "timestamp": 1000000060}]},
   {"resources": {"cpus": 1}, "statuses": []}]}]}
EOF
echo '{"roles": [{"name": "web", "weight": 2, "quota": {"guarantee": {"cpus": 2, "gpus": 0}}}]}' >roles.json
cat >slaves.json <<'EOF'
{"slaves": [{"id": "S3", "reserved_resources": {"db": {"cpus": 1}}, "reserved_resources_full":
 {"db": [{"name": "cpus", "scalar": {"value": 1}, "reservation": {"principal": "secret"}}]}}]}
EOF
cat roles.json state.json slaves.json | offersim import mesos - -o state.yaml 2>notes
has "like agents fold" 'name: node-a, count: 2' state.yaml
has "like tasks fold, on their agent" 'running_on: node-a-2, tasks: 2' state.yaml
has "a dynamic reservation" 'cpus(db, operator):1' state.yaml
has "a preset" 'like: marathon' state.yaml
has "a flag" 'allocation_interval: 500ms' state.yaml
has "weight and quota" 'weight: 2, guarantees: "cpus:2", limits: "cpus:2"' state.yaml
has "it says what it skipped" "Skipped 1 completed task with no status" notes
same "no secret is copied" 0 "$(grep -c secret state.yaml)"
simulate state.yaml
is "running tasks stay, and completed ones come again" '.cluster | [.tasks_started, .tasks_finished, .used_seconds.cpus]' \
    "[4,1,$((7 * 3600 + 60))]"

fails "no state" 2 "/state is missing" import mesos roles.json
fails "a cut dump" 2 "<stdin>:2:" import mesos - < <(head -c 100 state.json)
offersim import mesos state.json - -o limited.yaml 2>notes <<<'{"roles": [{"name": "web", "quota": {"guarantee": {"cpus": 0}, "limit": {"mem": 0}}}]}'
has "a limit of 0 is kept, and a guarantee of 0 is not" '{name: web, limits: "mem:0"}' limited.yaml
