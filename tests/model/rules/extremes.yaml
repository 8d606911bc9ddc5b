# The longest values that a scenario may state, added and multiplied. The clock holds 292 years; a sum that
# wrapped round would bring forward what should never happen.
name: the longest latencies add up to a publish that never ends
duration: 3650d
cluster:
  regions: {us-central1: {}, us-east1: {}}
  latency: {network: 1000d, storage: 3650d, between_regions: 2000d}
topics: {jobs: {message_storage_policy: {allowed_persistence_regions: [us-east1]}}}
publishers: {source: {count: 1, retry: {attempt_timeout: never, total_timeout: never}}}
consumers: null
faults: [{type: slow_storage, region: us-east1, factor: 1000000, at: 0}]
expect: [jobs.forwarded_bytes == 1kB, jobs.published == 0, min(source.publish_pending) == 1]
---
name: slowdowns multiply to a run that never ends
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 3650d}}}
faults:
  - {name: first, type: slow_consumer, consumer: workers, factor: 1000000, at: 0}
  - {name: second, type: slow_consumer, consumer: workers, factor: 1000000, at: 0}
expect: [work.handler_runs == 1, work.succeeded == 0, min(workers.busy_replicas) == 1]
---
name: the slowest processor never finishes the longest work
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 100}}
consumers: {workers: {cpus: 0.001, handler: {cpu: 3650d}}}
expect: [work.handler_runs == 100, work.succeeded == 0]
---
name: a slowed dependency that never answers still times out
dependencies: {db: {time: 3650d, timeout: 4s}}
subscriptions: {work: {retry_policy: {minimum_backoff: 600s}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {calls: db}}}
faults: [{type: slow_dependency, dependency: db, factor: 1000000, at: 0}]
expect: [db.failed_calls == 1, max(db.call_latency) == 4s, last(db.in_use) == 1]
---
# A trip has thirty delays of ten years.
name: delays add up to a delivery that never arrives
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 1}}
x-delay: &delay {type: network, consumer: workers, delay: 3650d, at: 0}
faults: [*delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay,
         *delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay,
         *delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay, *delay]
expect: [work.deliveries == 1, work.handler_runs == 0]
---
# Half of the runs take under 1 ms, and about one in 230 takes longer than the clock holds.
name: the heaviest tail leaves runs unfinished
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 3000}}
consumers:
  workers:
    concurrency: 3000
    flow_control: {max_outstanding_messages: 3000}
    handler: {time: {lognormal: {p50: 1ms, p99: 3650d}}}
expect: [work.succeeded > 2520, work.succeeded < 2680, max(work.end_to_end_latency) < 5m]
---
# Ten leases of a minute run out before the message does.
name: exactly-once multiplies the longest trip into one that never ends
duration: 3650d
assumptions: {exactly_once_latency_factor: 1000, stream_lifetime: 3650d}
cluster: {latency: {network: 1000d}}
subscriptions:
  work: {enable_exactly_once_delivery: true, message_retention_duration: 10m, expiration_policy: {ttl: never}}
publishers: {source: {count: 1, retry: {attempt_timeout: never, total_timeout: never}}}
expect: [work.deliveries == 10, work.handler_runs == 0, work.lost == 1]
---
# 10 GB at a byte a second take 317 years.
name: a queue for the wire outlasts the clock
publishers:
  source: {count: 1000, size: 10MB, bandwidth: 1B/s, retry: {attempt_timeout: never, total_timeout: never}}
expect: [jobs.published == 0, last(source.publish_pending) == 1000]
---
# It waits 1 s, and then 600 s each time: 1000 to the power of 200 is past what a double holds.
name: RETRY-3 the steepest backoff stays at its maximum
duration: 120001s
assumptions: {retry_growth: 1000}
subscriptions: {work: {retry_policy: {minimum_backoff: 1s}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 0, nack_share: 100%}}}
expect: [work.deliveries == 201]
---
name: the last day of the longest run is as exact as the first
duration: 3650d
assumptions: {stream_lifetime: 3650d, max_total_lease: 3650d, forgotten_acks: 3650d, zone_catch_up: 3650d}
dependencies: {db: {time: 1ms, timeout: 3650d}}
subscriptions: {work: {expiration_policy: {ttl: 3650d}}}
publishers: {source: {count: 1, start: 3649d, retry: {attempt_timeout: 3650d, total_timeout: 3650d}}}
consumers:
  workers:
    client: java
    start: 3648d
    stop: 3649d1s
    lease: {max_total_extension: 3650d}
    shutdown: {grace: 3650d}
    handler: {time: 45s, calls: db}
faults: [{type: zone_loss, zone: a, at: 3647d, for: 3650d}]
expect: [max(work.end_to_end_latency) == 45001ms, work.acked == 1, work.redeliveries == 0]
---
# One event in 114 million years.
name: a rate that is slowed to almost nothing makes no event
duration: 3650d
publishers: {source: {rate: 1/h, arrivals: even}}
consumers: null
faults: [{type: traffic_spike, publisher: source, factor: 0.000000000001, at: 90m}]
expect: [source.events == 2]
