description: The first offer that quota trims takes all of an agent's ports, and the rest have none (MESOS-9324).
duration: 10m
roles:
  - {name: team, count: 8, guarantees: {cpus: 2, mem: 2GB}, limits: {cpus: 2, mem: 2GB}}
agents:
  - {name: node, count: 8, resources: {cpus: 16, mem: 16GB, ports: [31000-32000]}}
frameworks:
  - name: service
    count: 8
    role: "team-{n}"
    like: dcos-sdk
    jobs: [{resources: {cpus: 2, mem: 2GB, ports: 1}, duration: forever}]
policies:
  ports-required: {allocator.min_allocatable_resources: "cpus:0.01;mem:32;ports:1|disk:1"}
