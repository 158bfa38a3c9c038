duration: 100s
allocator: {cost: none, agent_order: name}
master: {latency: 0s}
agents: [{name: node, count: 6, resources: {cpus: 4}}]
roles: [{name: a, guarantees: {cpus: 1}}]
frameworks:
  - {name: f, role: a, hold: forever, jobs: [{at: 15s, resources: {cpus: 1}, duration: forever}]}
events: [{at: 10s, fail_master: {for: 10s, agents_every: 5.1s}}]
