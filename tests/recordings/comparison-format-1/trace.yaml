duration: 1m
agents: [{name: n, count: 2, resources: {cpus: 4, mem: 4GB}}]
frameworks: [{name: f, jobs: [{every: 5s, resources: {cpus: 1, mem: 1GB}, duration: 10s}]}]
sample: 10s
name: "tiny"
seed: 1
