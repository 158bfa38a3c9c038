description: Swarm holds offers for 10 minutes, so a job that is due every 5 s runs every 10 minutes (Swarm issue 1401).
duration: 1h
agents:
  - {name: node, resources: {cpus: 4, mem: 8GB}}
frameworks:
  - {name: swarm, hold: 10m}
  - name: chronos
    like: chronos
    jobs:
      - {every: 5s, give_up: 5s, resources: {cpus: 0.1, mem: 128MB}, duration: 1s}
policies:
  offer-timeout: {master.offer_timeout: 5s}
