description: Two backlogs whose task sizes change keep level dominant shares (after Ghodsi et al., NSDI 2011).
duration: 6m
allocator: {allocation_interval: 200ms}
agents:
  - {name: node, count: 12, resources: {cpus: 16, mem: 60GB}}
frameworks:
  - name: job-1
    refuse: 200ms
    refuse_launch: 0s
    tasks_per_offer: 1
    jobs:
      - {backlog: 100, until: 2m, resources: {cpus: 1, mem: 10GB}, duration: &task {uniform: [8s, 12s]}}
      - {backlog: 100, from: 2m, until: 4m, resources: {cpus: 2, mem: 4GB}, duration: *task}
      - {backlog: 100, from: 4m, resources: {cpus: 1, mem: 7GB}, duration: *task}
  - name: job-2
    refuse: 200ms
    refuse_launch: 0s
    tasks_per_offer: 1
    jobs:
      - {backlog: 100, until: 2m, resources: {cpus: 1, mem: 1GB}, duration: *task}
      - {backlog: 100, from: 2m, until: 4m, resources: {cpus: 1, mem: 3GB}, duration: *task}
      - {backlog: 100, from: 4m, resources: {cpus: 1, mem: 4GB}, duration: *task}
