description: The same tasks give other shares after a master failover, when reservations are charged inconsistently (MESOS-2176).
duration: 20m
allocator: {share_accounting: inconsistent}
agents:
  - {name: owned, resources: "cpus(a):16;mem(a):16384"}
  - {name: pool, count: 16, resources: {cpus: 1, mem: 1GB}}
frameworks:
  - name: a
    role: a
    refuse: 1s
    jobs:
      - {tasks: 1, resources: {cpus: 16, mem: 16GB}, duration: forever}
      - &stream {backlog: 20, from: 10s, resources: {cpus: 1, mem: 1GB}, duration: {uniform: [20s, 40s]}}
  - {name: b, role: b, refuse: 1s, jobs: [*stream]}
events:
  - {at: 10m, fail_master: {for: 10s}}
policies:
  consistent: {allocator.share_accounting: all}
