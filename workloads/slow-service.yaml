description: A service scheduler that thinks long holds the offers, and batch jobs wait (Schwarzkopf et al., EuroSys 2013).
duration: 6h
allocator: {cost: none}
agents:
  - {name: node, count: 200, resources: {cpus: 8, mem: 32GB}}
frameworks:
  # The paper's base figures are 0.1 s a job and 5 ms a task. Raise frameworks.service.think.job.
  - name: service
    suppress: true
    refuse: 0s
    think: {job: 0.1s, task: 5ms}
    jobs:
      - {every: {exponential: 5m}, tasks: {uniform: [1, 3]}, resources: {cpus: 1, mem: 2GB}, duration: {exponential: 1h}}
  - name: batch
    suppress: true
    refuse: 0s
    think: {job: 0.1s, task: 5ms}
    jobs:
      - {every: {exponential: 10s}, tasks: {uniform: [1, 40]}, resources: {cpus: 1, mem: 2GB}, duration: {exponential: 5m}}
policies:
  think-10s: {frameworks.service.think.job: 10s}
  think-60s: {frameworks.service.think.job: 60s}
