#!/usr/bin/env bash
# Some short cuts begin only at a size that the random traces do not reach. They change no result either.
# shellcheck source=../support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

# check NAME: runs the trace on stdin with and without short cuts.
check() {
    local mode
    cat >trace.yaml
    nothing "$1" "$(
        for mode in check-caches,collect-always all; do
            { OFFERSIM_TEST=$mode offersim run trace.yaml -o $mode --force --no-plot >/dev/null; } 2>&1
            offersim replay $mode >$mode/events 2>&1
            OFFERSIM_TEST=$mode offersim explain $mode --exact --json | jq '[.causes[] | [.cause, (.seconds * 1000 | round)]]' >$mode/causes
        done
        diff -r -x recording check-caches,collect-always all 2>&1 | head
    )" all/events
}

jobs='jobs: [{every: {exponential: 4s}, tasks: 2, resources: {cpus: 0.5, mem: 256}, duration: {exponential: 8s}}]'

check "reservations for many roles" <<END
duration: 40s
agents: [{name: n, count: 4, resources: "cpus:2;mem:2048;cpus(r11/a):1;cpus(r12){REV}:1$(seq 11 30 | sed 's/.*/;cpus(r&):1;mem(r&):512/' | tr -d '\n')"}]
frameworks:
  - {name: f, count: 25, role: "r{n}", refuse: 2s, $jobs}
  - {name: sub, count: 2, role: r11/a, refuse: 3s, $jobs}
  - {name: both, roles: [r12, r13/b], $jobs}
END

check "many volumes on an agent" <<END
duration: 40s
agents: [{name: n, count: 2, resources: "cpus:16;mem:8192;disk:4096;ports:[1-500]"}]
frameworks:
  - {name: f, count: 2, role: "db{n}", refuse: 1s, jobs: [{every: 0.5s, resources: {cpus: 0.3, mem: 64}, volume: 10, duration: {exponential: 15s}}]}
  - {name: plain, $jobs}
END

check "offer constraints for many frameworks" <<END
duration: 30s
agents:
  - {name: n, count: 40, resources: {cpus: 2, mem: 2GB}, attributes: {host: "h{n}", rack: a}}
  - {name: numbered, resources: {cpus: 2, mem: 2GB}, attributes: {host: 7}}
  - {name: bare, resources: {cpus: 2, mem: 2GB}}
frameworks:
  - {name: f, count: 40, role: "a/r{n}", offer_constraints: [[{attribute: host, matches: "h{n}"}]], $jobs}
  - {name: g, count: 9, role: a, suppress: true, offer_constraints: [[{attribute: host, equals: "h1{n}"}], [{attribute: host, matches: "h2{n}"}]], $jobs}
  - {name: rack, count: 2, role: b, offer_constraints: [[{attribute: rack, equals: a}, {attribute: host, matches: "h[12].*"}]], $jobs}
  - {name: respelled, count: 9, role: c, offer_constraints: [[{attribute: host, equals: "h{n}"}]], $jobs}
  - {name: any, $jobs}
END

check "long filters of many frameworks" <<END
duration: 4m
agents: [{name: n, count: 3, resources: {cpus: 4, mem: 4GB}}]
frameworks:
  - {name: idle, count: 100, refuse: 100s}
  - {name: brief, count: 50, refuse: 45s}
  - {name: late, count: 70, role: "a/r{n}", start: 40s, refuse: 1h}
  - {name: busy, count: 2, refuse: 20s, suppress: true, jobs: [{every: 25s, resources: {cpus: 1, mem: 256}, duration: 30s}]}
END

check "long filters of a few among thousands" <<END
duration: 40s
agents: [{name: n, count: 2, resources: {cpus: 4, mem: 4GB}}]
frameworks:
  - {name: quiet, count: 3000, suppress: true}
  - {name: idle, count: 20, refuse: 18s}
END

check "frameworks in many roles" <<END
duration: 40s
agents: [{name: n, count: 30, resources: {cpus: 2, mem: 2GB}}]
frameworks: [{name: f, count: 2, suppress: true, roles: [$(seq -s, -f r%g 40)], $jobs}, {name: g, roles: [$(seq -s, -f r%g 30 -1 5)], $jobs}]
END

check "a long queue of jobs that their constraints keep waiting" <<END
duration: 60s
agents: [{name: n, count: 6, resources: {cpus: 4, mem: 4GB}, attributes: {rack: "r{n}"}}]
frameworks:
  - name: f
    refuse: 1s
    jobs:
      - {every: 0.3s, tasks: 8, resources: {cpus: 0.1}, duration: 20s, constraints: [{attribute: hostname, unique: true}]}
      - {every: 0.3s, tasks: 2, resources: {cpus: {choice: [1, 2, 3]}}, duration: 5s, constraints: [{attribute: rack, group_by: 2}]}
      - {every: 0.2s, tasks: 2, resources: {cpus: 0.1}, duration: 5s, constraints: [{attribute: zone, unique: true}]}
      - {every: 0.4s, tasks: 2, gang: true, resources: {cpus: 2}, duration: 5s, constraints: [{attribute: rack, unique: true}]}
END

sizes='resources: {cpus: {uniform: [0.5, 3]}, mem: {uniform: [100, 3000]}}, duration: {exponential: 4s}'
for setting in "offers 0s" "offers 3s" "requests 0s" "optimistic 0s"; do
    read -r mechanism hold <<<"$setting"
    check "long queues of every kind of job under $mechanism, with gang_hold $hold" <<END
duration: 40s
allocator: {mechanism: $mechanism}
roles: [{name: limited, limits: {cpus: 5}}, {name: owner, limits: {cpus: 8}}]
agents:
  - {name: a, count: 5, resources: {cpus: 8, mem: 8GB, disk: 1GB}, attributes: {rack: a}}
  - {name: b, count: 3, resources: "cpus:6;mem:8192;cpus(owner):2", attributes: {rack: b}}
events: [{at: 20s, fail_agent: {name: a-1, for: 5s}}]
frameworks:
  - name: mixed
    roles: [x, y]
    refuse: 0s
    gang_hold: $hold
    jobs:
      - {every: 0.3s, $sizes, constraints: [{attribute: rack, equals: b}]}
      - {every: 0.3s, $sizes, tasks: {uniform: [2, 6]}, gang: true}
      - {every: 0.3s, $sizes, tasks: 5, group: 2, role: y}
      - {every: 0.5s, $sizes, tasks: 3, constraints: [{attribute: hostname, unique: true}], priority: 1}
      - {every: 0.9s, $sizes, tasks: 2, input: {replicas: 2}}
      - {backlog: 3, $sizes}
  - {name: limited, role: limited, refuse: 0s, jobs: [{every: 0.1s, $sizes}]}
  - {name: owner, role: owner, refuse: 0s, jobs: [{every: 0.1s, $sizes}]}
  - {name: thinker, role: z, refuse: 0s, think: {job: 0.2s}, jobs: [{every: 0.1s, $sizes}, {backlog: 2, $sizes}]}
END
done

for mechanism in offers requests optimistic; do
    check "long queues for the few agents with disks or GPUs, under $mechanism" <<END
duration: 40s
allocator: {mechanism: $mechanism}
agents:
  - {name: plain, count: 3, resources: "cpus:8;mem:8192;ports:[1-9]"}
  - {name: disk, count: 2, resources: {cpus: 8, mem: 8GB, disk: 1000}}
  - {name: gpu, count: 2, resources: {cpus: 8, mem: 8GB, gpus: 4}}
frameworks:
  - name: stateful
    role: db
    refuse: 0s
    jobs: [{every: 0.3s, $sizes, tasks: 4, shared_volume: 400}, {every: 0.3s, $sizes, volume: 300}]
  - name: learner
    refuse: 0s
    gang_hold: 0s
    jobs:
      - {every: 0.2s, resources: {cpus: {uniform: [0.1, 2]}, gpus: {choice: [1, 2, 3]}}, duration: {exponential: 4s}}
      - {every: 0.4s, resources: {cpus: 1, gpus: {choice: [1, 2]}}, tasks: 3, gang: true, duration: 2s}
END
done

for mechanism in requests optimistic; do
    check "backlogs among many jobs that are too large or not thought through, under $mechanism" <<END
duration: 60s
allocator: {mechanism: $mechanism}
agents: [{name: n, count: 6, resources: {cpus: 4, mem: 4GB}}]
frameworks:
  - {name: slow, think: {job: 2s}, jobs: [{every: 0.2s, $sizes}, {backlog: 2, $sizes, priority: -1}]}
  - name: urgent
    think: {batch: 0.3s}
    jobs:
      - {backlog: 1, resources: {cpus: 3}, duration: {exponential: 4s}, priority: 1}
      - {every: 0.1s, resources: {cpus: {uniform: [5, 6]}}, duration: 1s, priority: 1}
      - {every: 0.1s, resources: {cpus: 0.1}, duration: 1s}
END
done

check "a line of three priorities" <<END
duration: 60s
agents: [{name: n, count: 2, resources: {cpus: 4, mem: 4GB}}]
frameworks:
  - {name: f, misfit: stop, refuse: 0s, jobs: [{every: 0.5s, $sizes, give_up: 6s}, {every: 7s, $sizes, priority: 2}, {every: 3s, $sizes, priority: 1}]}
END

check "preemption for a queue that is longer than the cluster" <<END
duration: 2m
master: {preempt: guarantee, preempt_after: 10s}
events: [{at: 5s, set_quota: {role: g, guarantees: {cpus: 12}}}]
agents: [{name: n, count: 3, resources: {cpus: 4, mem: 4GB}}]
frameworks:
  - {name: filler, role: a, jobs: [{tasks: 12, resources: {cpus: 1}, duration: forever}]}
  - {name: f, role: g, start: 5s, jobs: [{every: 0.2s, resources: {cpus: 1}, duration: 30s}]}
END

check "claims that meet a limit as tasks end" <<END
duration: 2m
allocator: {mechanism: optimistic}
roles: [{name: r, limits: {cpus: 3}}]
agents: [{name: n, count: 4, resources: {cpus: 4, mem: 4GB}}]
frameworks: [{name: f, count: 3, role: r, think: {job: 3s}, $jobs}]
END

check "a limit that is lifted between two passes" <<END
duration: 2m
allocator: {allocation_interval: 50s}
roles: [{name: r, limits: {cpus: 0}}]
agents: [{name: n, resources: {cpus: 4, mem: 4GB}}]
frameworks: [{name: f, role: r, refuse: 0s, jobs: [{resources: {cpus: 1}, duration: 5s}]}]
events: [{at: 10s, set_quota: {role: r, limits: {cpus: 4}}}]
END

cat >script.yaml <<'END'
steps:
  - repeat: {times: 20, steps: [{add_framework: {name: "f{n}", roles: ["*"]}}]}
  - add_agent: {name: a, resources: "cpus:4;mem:4096"}
  - repeat: {times: 19, steps: [{decline_all: {refuse: 1h}}, {advance: 1s}]}
  - repeat:
      times: 3
      steps:
        - launch_all: {resources: "cpus:1.{n}"}
        - decline_all: {refuse: 0s}
        - suppress: {framework: f20}
        - advance: 1s
        - finish_all: {}
        - revive: {framework: f20}
END
OFFERSIM_TEST=all offersim script script.yaml >plain
nothing "long filters that cover what a task leaves" \
    "$(OFFERSIM_TEST=check-caches,collect-always offersim script script.yaml 2>&1 | diff - plain)" plain
