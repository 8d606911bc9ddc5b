name: LEASE-1 an unanswered message returns after ten seconds
duration: 35s
publishers: {source: {count: 1}}
consumers: {workers: {handler: {no_reply_share: 100%}}}
expect:
  - work.deliveries == 1 to 10s
  - work.deliveries == 1 from 10s to 10001ms
  - work.deliveries == 4
  - work.redeliveries == 3
  - work.expired_ack_deadlines == 3
  - min(work.outstanding) == 1
---
name: LEASE-1 exactly-once makes the default a minute
duration: 130s
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {no_reply_share: 100%}}}
expect: [work.deliveries == 3, work.expired_ack_deadlines == 0 to 60s]
---
name: LEASE-1 the subscription sets the first lease of a Pull
duration: 100s
subscriptions: {work: {ack_deadline: 30s}}
publishers: {source: {count: 1}}
consumers: {workers: {client: unary, handler: {no_reply_share: 100%}}}
expect: [work.deliveries == 4, work.expired_ack_deadlines == 1 from 30s to 30001ms]
---
# The stream asks for 60 s and the receipt for 10 s. The replica dies before its first renewal, at 5 s.
name: LEASE-2 LEASE-3 a receipt shortens the lease whatever the subscription says
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 1}}
consumers: {workers: {client: go, handler: {time: 1m}}}
faults: [{type: consumer_crash, consumer: workers, at: 1s, for: forever}]
expect: [work.expired_ack_deadlines == 0 to 10s, work.expired_ack_deadlines == 1 from 10s to 10.2s]
---
name: LEASE-4 RETRY-1 a nacked message returns at once
publishers: {source: {count: 1, start: 1s}}
faults: [{type: poison, topic: jobs, count: 1, fails: 3, at: 0}]
expect:
  - work.nacks == 3
  - work.deliveries == 4
  - work.expired_ack_deadlines == 0
  - max(work.end_to_end_latency) == 4s
  - max(work.ack_latency) == 1s
---
# About 1,000 of 10,000, or 1,111 if duplicates can be duplicated; five standard deviations either way.
name: LEASE-5 duplicate_delivery repeats a share of messages
publishers: {source: {count: 10000, rate: 50/s, arrivals: even}}
faults: [{type: duplicate_delivery, subscription: work, share: 10%, at: 0}]
expect:
  - work.duplicate_runs >= 850
  - work.duplicate_runs <= 1270
  - work.succeeded == 10000
  - work.expired_ack_deadlines == 0
  - last(work.backlog) == 0
---
# It goes out at 0 and 10 s. The first ack, at 15 s, settles it; the second comes after that.
name: LEASE-6 LEASE-10 a late ack settles the message without an error
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 15s}}}
expect:
  - work.acked == 1 from 15s to 15001ms
  - work.acked == 1
  - work.deliveries == 2
  - work.late_acks == 2
  - work.failed_acks == 0
  - work.duplicate_runs == 1
---
name: LEASE-10 ignored late acks make a loop
assumptions: {late_ack: ignored}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 15s}}}
expect: [work.acked == 0, work.deliveries == 30, work.failed_acks == 0, work.late_acks == 29]
---
name: LEASE-7 EOD-3 exactly-once refuses every late ack
subscriptions: {work: {ack_deadline: 10s, enable_exactly_once_delivery: true}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 15s}}}
expect: [work.acked == 0, work.deliveries == 30, work.failed_acks == 29]
---
# Three deliveries of 2,000 B, each with a 20 B timestamp and an id.
name: LEASE-8 COST-3 each redelivery is billed
publishers: {source: {count: 1, size: 2kB, start: 1s}}
faults: [{type: poison, topic: jobs, count: 1, fails: 2, at: 0}]
expect: [work.delivered_bytes > 6060, work.delivered_bytes < 6150, jobs.published_bytes < 2050]
---
name: LEASE-9 LEASE-12 STREAM-5 extensions add up past ten minutes and across streams
duration: 1h
publishers: {source: {count: 1}}
consumers: {workers: {lease: {max_total_extension: 1h}, handler: {time: 50m}}}
expect: [work.deliveries == 1, work.acked == 1, work.late_acks == 0, work.modack_calls >= 4]
---
# The first run's nack comes at 15 s, in the second lease.
name: LEASE-11 a late nack does nothing
duration: 19s
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 15s, nack_share: 100%}}}
expect: [work.deliveries == 2, work.nacks == 0]
---
name: LEASE-11 an accepted late nack ends the newer lease
duration: 19s
assumptions: {late_modack: accepted}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 15s, nack_share: 100%}}}
expect: [work.deliveries == 3, work.nacks == 1 from 15s to 15001ms]
---
name: LEASE-12 a cap on the whole lease defeats extension
duration: 100s
assumptions: {max_total_lease: 1m}
publishers: {source: {count: 1}}
consumers: {workers: {lease: {max_total_extension: 1h}, handler: {time: 5m}}}
expect: [work.expired_ack_deadlines == 0 to 60s, work.expired_ack_deadlines == 1 from 60s to 60001ms]
---
name: LEASE-13 slack delays expiry
duration: 40s
assumptions: {expiry_slack: 6s}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {no_reply_share: 100%}}}
expect: [work.deliveries == 3, work.expired_ack_deadlines == 1 from 16s to 16001ms]
---
name: LEASE-14 the oldest goes first so poison keeps the only slot
publishers: {source: {count: 10, start: 1s}}
consumers: {workers: {flow_control: {max_outstanding_messages: 1}}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
expect: [work.acked == 0, work.nacks == 298]
---
name: LEASE-14 at the back of the queue it lets the rest through
assumptions: {redelivery: back_of_queue}
publishers: {source: {count: 10, start: 1s}}
consumers: {workers: {flow_control: {max_outstanding_messages: 1}}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
expect: [work.acked == 9 to 11001ms, work.nacks == 289]
---
# The first run ends at 1 s, its nack arrives at 3 s, and the second run ends at 4 s.
name: LEASE-4 a nack is delayed with the modacks
publishers: {source: {count: 1}}
faults:
  - {type: poison, topic: jobs, count: 1, fails: 1, at: 0}
  - {type: network, consumer: workers, calls: [modack], delay: 2s, at: 0}
expect: [max(work.end_to_end_latency) == 4s]
