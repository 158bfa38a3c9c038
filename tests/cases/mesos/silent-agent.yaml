duration: 200s
allocator: {cost: none, agent_order: name}
master: {latency: 0s}
agents: [{name: node, count: 2, resources: {cpus: 4}}]
frameworks:
  - {name: f, revive: true, jobs: [{resources: {cpus: 1}, duration: forever}]}
events: [{at: 20s, silence_agent: {name: node-1}}]
