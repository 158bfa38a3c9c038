# Far more work than fits, of kinds that the idle agents cannot take.
duration: 200s
agents:
  - {name: plain, count: 80, resources: {cpus: 16, mem: 64GB, disk: 100GB}, attributes: {rack: a}}
  - {name: gpu, count: 20, resources: {cpus: 16, mem: 64GB, gpus: 4}, attributes: {rack: b}}
frameworks:
  - name: gangs
    gang_hold: 0s
    jobs: [{every: 0.2s, tasks: 4, gang: true, resources: {cpus: 2, mem: 2GB}, duration: {exponential: 60s}}]
  - name: groups
    jobs: [{every: 0.2s, tasks: 4, group: 2, resources: {cpus: 3, mem: 2GB}, duration: {exponential: 60s}}]
  - name: learner
    jobs: [{every: 0.2s, resources: {cpus: {uniform: [0.5, 2]}, gpus: {choice: [2, 3]}}, duration: {exponential: 60s}}]
