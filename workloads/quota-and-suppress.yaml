description: Quota with suppress gets a framework its resources from a slow allocator, whatever the filters (MESOS-4302).
duration: 20m
allocator: {cost: {pass: 6s}}
agents:
  - {name: node, count: 4, resources: {cpus: 4, mem: 8GB}}
frameworks:
  - name: busy
    role: prod
    refuse_launch: 0s
    jobs:
      - {tasks: 7, resources: {cpus: 1, mem: 1GB}, duration: forever}
      - {at: 5m, tasks: 5, resources: {cpus: 1, mem: 1GB}, duration: forever}
  - {name: idle, count: 4, role: "team-{n}", start: 1m}
  - name: batch
    role: batch
    start: 1m
    jobs:
      - {at: 10m, tasks: 4, resources: {cpus: 1, mem: 1GB}, duration: 5m}
policies:
  quota-and-suppress:
    roles.prod.guarantees: {cpus: 12, mem: 12GB}
    frameworks.*.suppress: true
