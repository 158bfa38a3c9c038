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
