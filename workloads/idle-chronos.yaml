description: An idle Chronos with a 0.1 s filter gets every offer from a Mesos before 0.27 (Chronos issues 381 and 516).
duration: 10m
allocator: {filter_policy: wall-clock}
agents:
  - {name: node, count: 3, resources: {cpus: 4, mem: 8GB}}
frameworks:
  - name: marathon
    jobs:
      - {tasks: 7, resources: {cpus: 1, mem: 1GB}, duration: forever}
      - {at: 1m, tasks: 4, resources: {cpus: 1, mem: 1GB}, duration: forever}
  - {name: chronos, like: chronos, refuse: 0.1s, start: 10.5s}
