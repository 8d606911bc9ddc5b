name: CLI-16 java sweeps 5 s before the extension ends
consumers: {workers: {client: java, lease: {min_extension_period: 30s}, handler: {time: 2m}}}
expect: [work.modack_calls == 1 from 25100ms to 25101ms, work.modack_calls == 4 from 1s, work.redeliveries == 0]
---
name: CLI-16 go's first sweep is at 5 s
consumers: {workers: {client: go, handler: {time: 62s}}}
expect: [work.modack_calls == 0 from 1s to 5s, work.modack_calls == 12 from 5s]
---
# Gaps of 4.5 s on average: 400, within five standard deviations.
name: CLI-16 python sweeps at random
duration: 30m
consumers: {workers: {client: python, handler: {on_poison: hang}}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
expect: [work.modack_calls >= 342, work.modack_calls <= 458, work.redeliveries == 0]
---
# Gaps of 3.95 s on average.
name: CLI-16 so does node
duration: 30m
consumers: {workers: {client: node, handler: {on_poison: hang}}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
expect: [work.modack_calls >= 388, work.modack_calls <= 518, work.redeliveries == 0]
---
name: CLI-18 CLI-20 the total is an hour
duration: 70m
consumers: {workers: {client: python, handler: {time: 2h}}}
expect: [work.expired_ack_deadlines == 1 from 60m1s to 60m10s, workers.extensions_exhausted == 1]
---
# The sweep at 15.1 s asks for the 6 whole seconds that are left.
name: CLI-19 CLI-20 CLI-21 java ends the lease with its total, and frees the slot
duration: 30s
consumers:
  workers: {client: java, flow_control: {max_outstanding_messages: 1}, lease: {max_total_extension: 22s}, handler: {time: 1m}}
expect: [work.expired_ack_deadlines == 1 from 21100ms to 21101ms, work.handler_runs == 2, work.nacks == 0, workers.extensions_exhausted == 1]
---
# Its last renewal is at 20 s.
name: CLI-19 CLI-20 CLI-21 go overshoots, keeps the slot, and still acks
duration: 61s
consumers:
  workers: {client: go, flow_control: {max_outstanding_messages: 1}, lease: {max_total_extension: 22s}, handler: {time: 1m}}
expect: [work.expired_ack_deadlines == 1 from 30s to 30001ms, work.handler_runs == 1 to 60s, work.late_acks == 1]
---
name: CLI-19 a message that is answered within its last extension has exhausted nothing
consumers: {workers: {client: java, lease: {max_total_extension: 2m, min_extension_period: 2m}, handler: {time: 1m}}}
expect: [workers.extensions_exhausted == 0, work.deliveries == 1]
---
# The third is due to start at 50 s, which is past the total and the 26 s that the first has taught.
name: CLI-22 java skips work that is long past its total
duration: 76s
publishers: {source: {count: 3}}
consumers: {workers: {client: java, concurrency: 1, lease: {max_total_extension: 20s}, handler: {time: 25s}}}
expect: [work.succeeded == 2]
---
name: CLI-22 python runs it
duration: 76s
publishers: {source: {count: 3}}
consumers: {workers: {client: python, concurrency: 1, lease: {max_total_extension: 20s}, handler: {time: 25s}}}
expect: [work.succeeded == 3]
---
name: CLI-53 cpp renews nothing by default
duration: 35s
subscriptions: {work: {ack_deadline: 600s}}
consumers: {workers: {client: cpp, handler: {time: 1m}}}
expect: [work.modack_calls == 0, work.deliveries == 4]
---
name: CLI-54 with a total, cpp asks for all that is left 8 s after a response
duration: 105s
consumers: {workers: {client: cpp, lease: {max_total_extension: 100s}, handler: {time: 5m}}}
expect:
  - work.modack_calls == 1 from 8s to 8001ms
  - work.modack_calls == 1
  - work.expired_ack_deadlines == 1 from 100s to 100001ms
  - workers.extensions_exhausted == 0 to 100s
  - workers.extensions_exhausted == 1
---
name: CLI-54 at most 600 s, and again 2 s before that ends
duration: 15m
consumers: {workers: {client: cpp, lease: {max_total_extension: 1h}, handler: {time: 14m}}}
expect: [work.modack_calls == 1 from 606s to 607s, work.modack_calls == 2, work.deliveries == 1]
---
name: a bare client with a total keeps a heartbeat
consumers: {workers: {client: unary, lease: {max_total_extension: 1h}, handler: {time: 2m}}}
expect: [work.deliveries == 1, work.acked == 1]
---
# M is 20 s and D 10 s. The second message starts at 25 s, ahead of the copies that came at 20 s.
name: CLI-22 java still runs a message that starts between M and M + D
duration: 51s
publishers: {source: {count: 2}}
consumers: {workers: {client: java, concurrency: 1, lease: {max_total_extension: 20s}, handler: {time: 25s}}}
expect: [work.succeeded == 2]
