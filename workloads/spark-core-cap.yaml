description: Small Spark jobs at their core cap decline for 5 s, and a big job stalls on an idle cluster (SPARK-13001).
duration: 30m
agents:
  - {name: node, count: 20, resources: {cpus: 8, mem: 32GB}}
frameworks:
  - name: streaming
    count: 12
    like: spark
    refuse: 5s
    jobs: [{resources: {cpus: 2, mem: 2GB}, duration: forever}]
  - name: big
    like: spark
    start: 1m
    jobs:
      - {tasks: 15, resources: {cpus: 2, mem: 4GB}, duration: forever}
      - {at: 5m, tasks: 45, resources: {cpus: 2, mem: 4GB}, duration: forever}
policies:
  decline-longer: {frameworks.streaming.refuse_idle: 120s}
