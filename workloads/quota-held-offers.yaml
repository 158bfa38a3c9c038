description: Held offers use up a role's disk quota, and Fenzo gives back only 4 in 2 minutes (FLINK-14029).
duration: 3h
allocator: {agent_order: name, min_allocatable_resources: "cpus:0.01|mem:32|disk:1"}
roles:
  - {name: flink, limits: {disk: 2TB}}
agents:
  # Offered first, and too short of memory for a task. The last two have all the disk that the role may hold.
  - {name: a-small, count: 140, resources: {cpus: 2, mem: 2GB}}
  - {name: b-storage, count: 2, resources: {cpus: 2, mem: 2GB, disk: 1TB}}
  - {name: c-worker, count: 4, start: 1m, resources: {cpus: 8, mem: 32GB, disk: 100GB}}
frameworks:
  - name: flink
    role: flink
    like: flink
    release: {max: 4, per: 2m}
    jobs: [{tasks: 4, resources: {cpus: 4, mem: 16GB, disk: 20GB}, duration: forever}]
policies:
  no-cap: {frameworks.flink.release: null}
