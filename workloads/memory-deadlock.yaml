description: Executors hold nearly all memory and tasks need only cpus; a minimum that needs both deadlocks (MESOS-1688).
duration: 10m
allocator: {min_allocatable_resources: "cpus:0.01;mem:32"}
agents:
  - {name: node, count: 4, resources: {cpus: 8, mem: 8GB}}
frameworks:
  - name: spark
    jobs:
      - {name: executors, tasks: 4, resources: {cpus: 0.1, mem: 8180MB}, duration: forever}
      - {name: tasks, at: 10s, tasks: 200, resources: {cpus: 1}, duration: 20s}
policies:
  either: {allocator.min_allocatable_resources: "cpus:0.01|mem:32"}
