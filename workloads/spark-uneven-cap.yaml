description: Spark jobs that can never reach their core cap never use their long filter (SPARK-20483).
duration: 30m
agents:
  - {name: node, count: 20, resources: {cpus: 16, mem: 64GB}}
frameworks:
  # spark.cores.max is 10 and an executor has 4 cores. Each job gets two, and wants a third that it never launches.
  # A constraint that no agent meets stands for the cap, so it must not bring the long filter of real constraints.
  - name: streaming
    count: 12
    like: spark
    refuse_constraints: 5s
    jobs:
      - {tasks: 2, resources: {cpus: 4, mem: 4GB}, duration: forever}
      - name: third
        resources: {cpus: 4, mem: 4GB}
        duration: forever
        constraints: [{attribute: under-the-cap, exists: true}]
  - name: big
    like: spark
    start: 1m
    jobs:
      - {tasks: 15, resources: {cpus: 4, mem: 4GB}, duration: forever}
      - {at: 5m, tasks: 35, resources: {cpus: 4, mem: 4GB}, duration: forever}
policies:
  even-cap: {frameworks.streaming.jobs.third.tasks: 0}
