name: ORD-1 ORD-7 keys keep their order over replicas and uneven runs
subscriptions: {work: {enable_message_ordering: true}}
publishers: {source: {rate: 50/s, count: 5000, ordering_keys: {count: 20}}}
consumers: {workers: {replicas: 4, handler: {time: {exponential: 100ms}}}}
expect: [work.succeeded == 5000, work.out_of_order == 0, max(workers.busy_replicas) == 4]
---
name: ORD-1 keys mean nothing unless the subscription is ordered
publishers: {source: {rate: 50/s, count: 5000, ordering_keys: {count: 20}}}
consumers: {workers: {replicas: 4, handler: {time: {exponential: 100ms}}}}
expect: [work.out_of_order > 100, max(work.blocked_keys) == 0]
---
name: ORD-1 messages without a key are not held back
subscriptions: {work: {enable_message_ordering: true}}
publishers: {source: {count: 50}}
expect: [max(work.end_to_end_latency) == 1s, work.acked == 50]
---
# A burst of 1 MB, and then 1 MB in each of 20 s.
name: ORD-3 ORD-14 one key is published at a megabyte a second
duration: 20s
publishers: {source: {rate: 30/s, arrivals: even, size: 100kB, ordering_keys: {count: 1}}}
expect: [jobs.published >= 150, jobs.published <= 212, source.publish_throttled > 0]
---
name: ORD-3 ORD-14 a larger burst lets it through
duration: 20s
assumptions: {key_burst: 100MB}
publishers: {source: {rate: 30/s, arrivals: even, size: 100kB, ordering_keys: {count: 1}}}
expect: [jobs.published == 600, source.publish_throttled == 0]
---
name: ORD-3 delivery of a key has no such limit
subscriptions: {work: {enable_message_ordering: true}}
publishers: {source: {rate: 5/s, arrivals: even, count: 200, size: 100kB, ordering_keys: {count: 1}}}
consumers: {workers: {start: 1m, handler: {time: 1ms}}}
expect: [work.acked == 200 to 63s]
---
# The first of three fails once. The others have run by the time that they come again.
name: ORD-4 a redelivery brings the rest of the key with it
subscriptions: {work: {enable_message_ordering: true}}
publishers: {source: {rate: 1/s, arrivals: even, count: 3, start: 1s, ordering_keys: {count: 1}}}
consumers: {workers: {start: 10s}}
faults: [{type: poison, topic: jobs, count: 1, fails: 1, at: 0}]
expect: [work.deliveries == 6, work.nacks == 1, work.duplicate_runs == 2, work.out_of_order == 2]
---
# The first goes unanswered until it expires at 20 s. The acks of 12 and 13 s count for nothing.
name: ORD-5 an ack waits for the earlier messages of its key
subscriptions: {work: {enable_message_ordering: true}}
publishers: {source: {rate: 1/s, arrivals: even, count: 3, start: 1s, ordering_keys: {count: 1}}}
consumers: {workers: {start: 10s, handler: {on_poison: no_reply}}}
faults: [{type: poison, topic: jobs, count: 1, fails: 1, at: 0}]
expect:
  - work.acked == 0 to 21s
  - min(work.backlog) == 3 from 4s to 21s
  - work.deliveries == 3 from 20s
  - work.expired_ack_deadlines == 1
  - work.acked == 3
---
name: ORD-6 a second Pull gets nothing of a key that is out
subscriptions: {work: {enable_message_ordering: true}}
publishers: {source: {count: 20, ordering_keys: {count: 1}}}
consumers: {workers: {client: unary, replicas: 3, max_messages: 5, start: 1s}}
expect: [max(work.outstanding) == 5, work.acked == 20, work.out_of_order == 0]
---
# The first goes out alone at 0 s. The other nine are ready when it is acked, at 1 s.
name: ORD-15 a stream has one batch of a key out
subscriptions: {work: {enable_message_ordering: true}}
publishers: {source: {rate: 10/s, arrivals: even, count: 10, ordering_keys: {count: 1}}}
consumers: {workers: {replicas: 3}}
expect:
  - work.deliveries == 1 to 1s
  - work.deliveries == 9 from 1s to 1001ms
  - max(work.blocked_keys) == 1
  - max(workers.busy_replicas) == 1
  - last(work.blocked_keys) == 0
---
name: ORD-8 push sends one message of each key at a time
duration: 60.5s
subscriptions: {work: {enable_message_ordering: true, push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1000, size: 10B, ordering_keys: {count: 3}}}
consumers: {workers: {client: http}}
expect: [max(work.outstanding) == 3, work.acked == 180, min(work.blocked_keys) == 3]
---
name: RETRY-4 ORD-11 a key in backoff holds only its own messages
subscriptions: {work: {enable_message_ordering: true, retry_policy: {minimum_backoff: 600s}}}
publishers:
  source: {rate: 1/s, arrivals: even, count: 10, start: 1s, ordering_keys: {count: 1}}
  other: {topic: jobs, rate: 1/s, arrivals: even, count: 10, start: 5s, ordering_keys: {count: 1}}
consumers: {workers: {handler: {time: 100ms}}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
expect: [work.acked == 10, last(work.backlog) == 10, last(work.blocked_keys) == 1]
---
name: ORD-9 ORD-16 only the poison is dead-lettered and then its key moves on
topics: {dead: {}}
subscriptions:
  work: {enable_message_ordering: true, ack_deadline: 60s, dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {rate: 1/s, arrivals: even, count: 3, start: 1s, ordering_keys: {count: 1}}}
consumers: {workers: {start: 10s}}
faults:
  - {type: poison, topic: jobs, count: 1, at: 0}
  - {type: handler_errors, consumer: workers, share: 100%, at: 23.5s, for: 1s}
expect: [work.dead_lettered == 1, work.healthy_dead_lettered == 0, work.acked == 2, last(work.backlog) == 0]
---
# Each round takes 3 s. The second message has been in four cascades when it first fails, at 24 s.
name: ORD-16 if a cascade is an attempt one failure can be the last
assumptions: {cascade_counts_as_attempt: true}
topics: {dead: {}}
subscriptions:
  work: {enable_message_ordering: true, ack_deadline: 60s, dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {rate: 1/s, arrivals: even, count: 3, start: 1s, ordering_keys: {count: 1}}}
consumers: {workers: {start: 10s}}
faults:
  - {type: poison, topic: jobs, count: 1, at: 0}
  - {type: handler_errors, consumer: workers, share: 100%, at: 23.5s, for: 1s}
expect: [work.dead_lettered == 2, work.healthy_dead_lettered == 1]
---
name: ORD-10 with exactly-once an ack ahead of its turn fails
duration: 30s
subscriptions: {work: {enable_message_ordering: true, enable_exactly_once_delivery: true}}
publishers: {source: {rate: 1/s, arrivals: even, count: 3, start: 1s, ordering_keys: {count: 1}}}
consumers: {workers: {start: 10s, handler: {on_poison: no_reply}}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
expect: [work.failed_acks >= 2, work.acked == 0, last(work.outstanding) == 3]
---
name: EOD-2 exactly-once has no spontaneous duplicates
x-idle: true
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 1000, rate: 50/s}}
faults: [{type: duplicate_delivery, subscription: work, share: 50%, at: 0}]
expect: [work.deliveries == 1000, work.acked == 1000]
---
name: EOD-2 but a nack still redelivers
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 1, start: 1s}}
faults: [{type: poison, topic: jobs, count: 1, fails: 2, at: 0}]
expect: [work.handler_runs == 3, work.acked == 1]
---
name: EOD-4 EOD-9 subscribers in two regions get duplicates again
cluster: {regions: {us-central1: {}, us-east1: {}}}
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 1000, rate: 50/s}}
consumers:
  eastern: {subscription: work, region: us-east1, client: stream, concurrency: 100, handler: {time: 1s}}
faults: [{type: duplicate_delivery, subscription: work, share: 20%, at: 0}]
expect: [work.duplicate_runs > 100, work.succeeded == 1000]
---
# The replies of the first 3 s are lost, so those three events are sent again after their 5 s timeout.
name: PUB-4 EOD-5 a lost reply makes a second message that exactly-once lets through
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {rate: 1/s, arrivals: even, count: 10, start: 500ms}}
faults: [{type: network, publisher: source, calls: [publish_reply], loss: 100%, at: 0, for: 3s}]
expect:
  - jobs.published == 13
  - source.publish_retries == 3
  - source.publish_retries == 0 to 5.5s
  - work.succeeded == 10
  - work.duplicate_runs == 3
  - work.redeliveries == 0
---
# One trip to publish, three to deliver, and the run.
name: EOD-7 ARCH-18 exactly-once triples the trip of a delivery
cluster: {latency: {network: 10ms}}
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 1, start: 1s}}
expect: [max(work.end_to_end_latency) == 1040ms]
---
name: EOD-7 ARCH-18 that factor can be changed
cluster: {latency: {network: 10ms}}
assumptions: {exactly_once_latency_factor: 10}
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 1, start: 1s}}
expect: [max(work.end_to_end_latency) == 1110ms]
---
name: ORD-3 the keys of two publishers have a limit each
duration: 1m
publishers:
  source: {rate: 9/s, arrivals: even, size: 100kB, ordering_keys: {count: 1}}
  other: {topic: jobs, rate: 9/s, arrivals: even, size: 100kB, ordering_keys: {count: 1}}
expect: [source.publish_throttled == 0, other.publish_throttled == 0, jobs.published == 1080]
---
# Two stages pass the same event on, each in its own region. Its second copy does not wait for the first.
name: ORD-1 a key has a queue in each region
cluster: {regions: {us-central1: {}, us-east1: {}}}
topics: {next: {}}
subscriptions: {twin: {topic: jobs}, later: {topic: next, enable_message_ordering: true}}
publishers: {source: {count: 1, ordering_keys: {count: 1}}}
consumers:
  workers: {handler: {publish: {topic: next}}}
  far: {subscription: twin, client: stream, region: us-east1, handler: {time: 2s, publish: {topic: next}}}
  last: {subscription: later, client: stream, handler: {time: 5s}}
expect: [later.deliveries == 2 to 3s]
---
# About half of the acks are forgotten, and so one of the first few.
name: ORD-4 ARCH-17 a forgotten ack brings back all that came after it in its key
cluster: {regions: {us-central1: {forwarders: 2}}}
assumptions: {forgotten_acks: 2m}
subscriptions: {work: {enable_message_ordering: true}}
publishers: {source: {rate: 2/s, arrivals: even, count: 100, ordering_keys: {count: 1}}}
consumers: {workers: {replicas: 100, handler: {time: 100ms}}}
faults: [{type: forwarder_crash, at: 1m}]
expect: [work.replayed > 85, last(work.backlog) == 0]
