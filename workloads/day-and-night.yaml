description: 400 agents for a day, shared by Marathon, Jenkins and some 45 Spark jobs that come and go.
duration: 24h
profiles:
  office: {period: 24h, steps: {0h: 0.3, 8h: 1, 18h: 0.3}}
roles:
  - {name: prod, weight: 2}
agents:
  - {name: node, count: 400, resources: {cpus: 16, mem: 64GB, ports: [31000-32000]}}
frameworks:
  - name: marathon
    role: prod
    like: marathon
    jobs:
      - {name: services, tasks: 600, resources: {cpus: 2, mem: 6GB, ports: 1}, duration: forever}
      - name: deployments
        every: {exponential: 15m}
        profile: office
        tasks: {uniform: [5, 40]}
        resources: {cpus: {choice: [1, 2]}, mem: 4GB, ports: 1}
        duration: {lognormal: {median: 3h, sigma: 0.5}}
  - name: jenkins
    role: ci
    like: jenkins
    jobs:
      - every: {exponential: 6s}
        profile: office
        resources: {cpus: 4, mem: 8GB}
        duration: {lognormal: {median: 12m, sigma: 0.7}}
  # Each arrival is one Spark job: a framework of its own, with its executors as tasks.
  - name: spark
    role: analytics
    like: spark
    every: {exponential: 18m}
    profile: office
    stop: done
    jobs:
      - tasks: {uniform: [20, 180]}
        resources: {cpus: 4, mem: 16GB}
        duration: {lognormal: {median: 2h, sigma: 0.25}}
policies:
  # Before Spark 2.0, a job that had all its executors went on declining for 5 s.
  old-spark: {frameworks.spark.refuse_idle: 5s}
