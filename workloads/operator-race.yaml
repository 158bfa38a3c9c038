description: An operator's reservation loses the race with a pass that is under way, and is rejected (MESOS-3977).
duration: 20s
allocator: {cost: {pass: 0.5s}}
agents:
  - {name: node, resources: {cpus: 4, mem: 4GB}}
frameworks:
  - {name: app, hold: forever}
events:
  # The first pass has taken the agent, but the master has not seen its offer and so cannot rescind it.
  - {at: 0.2s, reserve: {agent: node, resources: "cpus(db, ops):1"}}
  # Trying again works.
  - {at: 5.2s, reserve: {agent: node, resources: "cpus(db, ops):1"}}
