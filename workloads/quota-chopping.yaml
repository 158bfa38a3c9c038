description: Trimming offers to fit a quota leaves offers with memory and no cpus (MESOS-8935).
duration: 10m
roles:
  - {name: team, guarantees: {cpus: 8, mem: 64GB}, limits: {cpus: 8, mem: 64GB}}
agents:
  - {name: node, count: 10, resources: {cpus: 8, mem: 16GB}}
frameworks:
  - name: app
    role: team
    jobs: [{tasks: 12, resources: {cpus: 1, mem: 1GB}, duration: forever}]
policies:
  whole-offers: {allocator.min_allocatable_resources: "cpus:0.01;mem:32"}
