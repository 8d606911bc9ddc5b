# Cases that random scenarios once broke.
name: COST-5 a backlog that was there before a snapshot is not billed as old
publishers: {source: {count: 10}}
consumers: {workers: {start: 2m}}
actions: [{type: snapshot, subscription: work, snapshot: before, at: 1m}]
expect: [min(work.stored_bytes) == 0, last(work.stored_bytes) == 10kB]
---
# The second message expires at 20 s and is acked late, at 22 s. The first, nacked at 16 s, brings it back at 26 s.
name: ORD-4 RETRY-3 a cascade does not wait for a backoff that a late ack ended
duration: 27s
subscriptions: {work: {enable_message_ordering: true, retry_policy: {}}}
publishers: {source: {rate: 1/s, arrivals: even, count: 2, start: 1s, ordering_keys: {count: 1}}}
consumers: {workers: {start: 10s, handler: {time: 6s}}}
faults: [{type: poison, topic: jobs, count: 1, fails: 1, at: 0}]
expect: [work.late_acks == 1, work.redeliveries == 2 from 26s]
---
# Six files close in 30 minutes and a half, each with the 3,000 messages of its five minutes.
name: ORD-13 an ordered key does not wait for the last file to close
duration: 1830s
subscriptions: {work: {enable_message_ordering: true, cloud_storage_config: {bucket: bkt}}}
publishers: {source: {rate: 10/s, arrivals: even, ordering_keys: {count: 1}}}
consumers: null
expect: [max(work.end_to_end_latency) <= 301s, max(work.backlog) <= 3001, work.out_of_order == 0]
---
name: DLQ-7 an event that is redriven and then given up is lost
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}}
  triage: {topic: dead}
publishers: {source: {count: 1}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
actions:
  - {type: deploy, consumer: workers, set: {handler: {on_poison: ack}}, at: 1m}
  - {type: redrive, subscription: triage, topic: jobs, at: 2m}
expect: [work.acked == 1, last(triage.backlog) == 0, work.succeeded == 0, work.lost == 1, triage.lost == 0]
---
# 10 kB/s for ten minutes, a second's burst and one response of 100 that overdraws: 6,110.
name: QUOTA-2 STREAM-6 a new stream waits for the quota too
duration: 10m
cluster: {quotas: {streaming_pull: 10kB/s}}
assumptions: {quota_burst: 1s}
publishers: {source: {count: 20000}}
consumers: {workers: {replicas: 10, schedule: {every: 10s, for: 5s}}}
expect: [work.deliveries <= 6110]
---
name: ARCH-13 EXP-6 a file that was open in a lost region is not written
duration: 20m
subscriptions: {work: {cloud_storage_config: {bucket: bkt}}}
publishers: {source: {count: 10}}
consumers: null
faults: [{type: region_loss, at: 1m, for: 10m}]
expect: [work.succeeded == 0 to 11m, work.succeeded == 10, work.duplicate_runs == 0]
---
name: RET-8 EXP-6 the open file of a deleted subscription is not written
duration: 10m
subscriptions: {work: {cloud_storage_config: {bucket: bkt}}}
publishers: {source: {count: 10}}
consumers: null
actions: [{type: delete_subscription, subscription: work, at: 1m}]
expect: [work.succeeded == 0, work.lost == 10]
---
name: ARCH-18 exactly-once does not triple the delay of a fault
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 1}}
faults: [{type: network, consumer: workers, calls: [delivery], delay: 5s, at: 0}]
expect: [max(work.end_to_end_latency) == 6s]
---
name: MET-7 a late ack that settles its message has a latency
subscriptions: {work: {retry_policy: {minimum_backoff: 60s}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 45s}}}
expect: [work.acked == 1, max(work.ack_latency) == 45s]
---
# It fails each second until 31 s, and then waits 10 s.
name: RETRY-3 a policy that is added starts at its minimum
publishers: {source: {count: 1}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
actions: [{type: update_subscription, subscription: work, set: {retry_policy: {}}, at: 30500ms}]
expect: [work.deliveries == 1 from 31s to 42s]
---
name: SEEK-3 a snapshot brings back what is older than the retention
duration: 30m
subscriptions: {work: {message_retention_duration: 10m}}
publishers: {source: {count: 10}}
consumers: {workers: {start: 15m}}
actions:
  - {type: snapshot, subscription: work, snapshot: before, at: 1m}
  - {type: seek, subscription: work, snapshot: before, at: 20m}
expect: [work.replayed == 10, work.succeeded == 10, work.dropped == 10]
---
name: RET-9 longer retention does not bring back what was dropped
duration: 30m
subscriptions: {work: {message_retention_duration: 10m, retain_acked_messages: true}}
publishers: {source: {count: 10}}
consumers: null
actions:
  - {type: update_subscription, subscription: work, set: {message_retention_duration: 1h}, at: 20m}
  - {type: seek, subscription: work, time: 0, at: 21m}
expect: [work.dropped == 10, work.replayed == 0, work.lost == 10]
---
name: RET-2 what was acked behind a stuck message, before acks were retained, stays gone
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 10}}
consumers: {workers: {handler: {on_poison: hang}}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
actions:
  - {type: update_subscription, subscription: work, set: {retain_acked_messages: true}, at: 1m}
  - {type: seek, subscription: work, time: 0, at: 2m}
expect: [work.replayed == 0]
---
name: a fault is over at its end
publishers: {source: {count: 10, start: 1m}, early: {topic: jobs, count: 1}}
faults: [{type: poison, topic: jobs, share: 100%, fails: 1, at: 0, for: 1m}]
expect: [work.poison_runs == 1]
---
name: a fault that repeats is in force from the first instant of each period
duration: 150s
publishers: {source: {count: 1, start: 2m}}
faults: [{type: network, publisher: source, delay: 1s, at: 0, for: 10s, every: 1m}]
expect: [max(source.publish_latency) == 2s]
---
name: LEASE-13 an ack at the deadline is late, whatever the deadline
subscriptions: {work: {ack_deadline: 20s}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 20s}}}
expect: [work.expired_ack_deadlines == 1]
---
name: HEALTH-5 a backlog that retention has dropped lacks no subscribers
duration: 40m
subscriptions: {work: {message_retention_duration: 10m}}
publishers: {source: {count: 1}}
consumers: null
expect: [work.dropped == 1, last(work.health_utilization) == 1]
---
name: a pause stops a replica that is draining
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 1}}
consumers: {workers: {shutdown: {mode: drain, grace: 5m}, handler: {time: 30s}}}
actions: [{type: deploy, consumer: workers, set: {concurrency: 5}, at: 5s}]
faults: [{type: consumer_pause, consumer: workers, at: 10s, for: 1m}]
expect: [max(work.end_to_end_latency) == 90s]
---
name: a replica that has waited long enough moves as soon as a zone is up
duration: 20m
publishers: {source: {count: 1}}
consumers: {workers: {zones: [a], reschedule_after: 5m}}
faults: [{type: zone_loss, zone: a, at: 1m}, {type: region_loss, at: 2m, for: 8m}]
expect: [min(workers.replicas) == 1 from 601s]
---
name: a short outage fails the call that it interrupts
dependencies: {db: {time: 10s}}
subscriptions: {work: {ack_deadline: 600s, retry_policy: {}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {calls: db}}}
faults: [{type: dependency_outage, dependency: db, at: 5s, for: 2s}]
expect: [db.failed_calls == 1 to 6s]
---
name: a hang holds up the call that it interrupts
dependencies: {db: {time: 10s}}
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {calls: db}}}
faults: [{type: dependency_outage, dependency: db, mode: hang, at: 5s, for: 1m}]
expect: [max(work.end_to_end_latency) >= 65s]
---
# Each event comes twice, and each copy fails half the time: three quarters succeed.
name: two copies that handlers publish of one event fare differently
duration: 1m
topics: {next: {}}
subscriptions: {twin: {topic: jobs}, later: {topic: next, retry_policy: {minimum_backoff: 600s}}}
publishers: {source: {count: 1000}}
consumers:
  workers: {handler: {publish: {topic: next}}}
  others: {subscription: twin, client: stream, concurrency: 100, handler: {time: 1s, publish: {topic: next}}}
  last: {subscription: later, client: stream, concurrency: 1000, handler: {time: 1s, nack_share: 50%}}
expect: [later.succeeded > 700, later.succeeded < 800]
---
name: SEEK-1 a message that was purged unsent is no redelivery
subscriptions: {work: {retain_acked_messages: true}}
publishers: {source: {count: 10}}
consumers: {workers: {start: 3m}}
actions: [{type: seek, subscription: work, time: 1m, at: 1m}, {type: seek, subscription: work, time: 0, at: 2m}]
expect: [work.deliveries == 10, work.redeliveries == 0]
---
name: an http replica whose requests fill a batch is fully used
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/push"}}}
publishers: {source: {count: 4}}
consumers: {workers: {client: http, concurrency: 4, handler: {batch: {size: 4, wait: 1s}}}}
expect: [max(workers.utilization) == 100%]
---
# The first ack is lost, and holds up the worker until 61 s. The second waits behind it.
name: CLI-8 CLI-23 python renews a lease until the call with its ack has returned
duration: 1m
publishers: {source: {rate: 12/min, arrivals: even, count: 2}}
consumers: {workers: {client: python}}
faults: [{type: network, consumer: workers, calls: [ack], loss: 100%, at: 0, for: 2s}]
expect: [work.succeeded == 2, work.expired_ack_deadlines == 0]
---
# Four cpus' worth of work at 60% needs seven replicas.
name: a cpu autoscaler does not take crashed replicas for idle ones
duration: 21m
publishers: {source: {rate: 4/s, arrivals: even}}
consumers: {workers: {replicas: 7, cpus: 1, autoscale: {min: 1, max: 20, metric: cpu}, handler: {time: 0, cpu: 1s}}}
faults: [{type: consumer_crash, consumer: workers, at: 10m, for: 10m}]
expect: [workers.scale_downs == 0, min(workers.replicas) >= 7 from 1201s]
---
name: LOC-3 no push goes to a second fleet in a region that is not allowed
cluster: {regions: {us-central1: {}, us-east1: {}}}
topics: {jobs: {message_storage_policy: {allowed_persistence_regions: [us-central1], enforce_in_transit: true}}}
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 100}}
consumers: {workers: {client: http}, far: {subscription: work, client: http, region: us-east1, handler: {time: 1s}}}
expect: [max(far.held) == 0]
---
name: LOC-2 a dead letter that is stored in another region is forwarded
cluster: {regions: {us-central1: {}, us-east1: {}}}
topics: {dead: {message_storage_policy: {allowed_persistence_regions: [us-east1]}}}
subscriptions: {work: {dead_letter_policy: {dead_letter_topic: dead}}, triage: {topic: dead}}
publishers: {source: {count: 1}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
expect: [dead.forwarded_bytes == 1kB]
---
# Each wants the whole quota of 100 a second, so each gets about half of 60,000.
name: QUOTA-2 two subscriptions share a quota
duration: 10m
cluster: {quotas: {streaming_pull: 100kB/s}}
assumptions: {quota_burst: 1s}
subscriptions: {twin: {topic: jobs}}
publishers: {source: {rate: 100/s, arrivals: even}}
consumers:
  workers: {concurrency: 1000}
  others: {subscription: twin, client: stream, concurrency: 1000, handler: {time: 1s}}
expect: [work.deliveries > 25000, twin.deliveries > 25000]
---
# It needs 1% of the quota.
name: QUOTA-2 a backlog does not starve a quiet subscription of quota
duration: 10m
cluster: {latency: null, quotas: {streaming_pull: 100kB/s}}
topics: {alerts: {}}
subscriptions: {twin: {topic: alerts}}
publishers: {source: {count: 100000}, few: {topic: alerts, rate: 1/s, arrivals: even}}
consumers:
  workers: {client: java, replicas: 3, concurrency: 1000}
  others: {subscription: twin, client: java, concurrency: 100, handler: {time: 1s}}
expect: [twin.deliveries > 590]
---
name: two push subscriptions share a quota
duration: 10m
cluster: {quotas: {push: 50kB/s}}
subscriptions:
  work: {push_config: {push_endpoint: "https://example.com/a"}}
  twin: {topic: jobs, push_config: {push_endpoint: "https://example.com/b"}}
publishers: {source: {rate: 50/s}}
consumers:
  workers: {client: http, handler: {time: 100ms}}
  others: {subscription: twin, client: http, handler: {time: 100ms}}
expect: [work.deliveries > 14000, twin.deliveries > 14000]
---
# Zone a is down from 1m without a break, so its replica moves at 6m.
name: a zone that stays down after its region returns has been down all along
duration: 20m
publishers: {source: {count: 1}}
consumers: {workers: {replicas: 2, zones: [a, b], reschedule_after: 5m}}
faults: [{type: region_loss, at: 1m, for: 3m}, {type: zone_loss, zone: a, at: 4m, for: 10m}]
expect: [min(workers.replicas) == 2 from 361s]
---
name: nothing runs between two pauses that touch
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 10, start: 70s}}
consumers: {workers: {handler: {ack: before}}}
faults:
  - {type: consumer_pause, consumer: workers, at: 1m, for: 1m}
  - {type: consumer_pause, consumer: workers, at: 2m, for: 1m}
expect: [work.handler_runs == 0 to 3m, work.acked == 0 to 3m]
---
# The call is made at 11 s, starts at 125 s and takes 10 s.
name: no call starts between two hangs that touch
dependencies: {db: {time: 10s}}
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 1, start: 10s}}
consumers: {workers: {handler: {calls: db}}}
faults:
  - {type: dependency_outage, dependency: db, mode: hang, at: 5s, for: 1m}
  - {type: dependency_outage, dependency: db, mode: hang, at: 65s, for: 1m}
expect: [max(db.in_use) == 0 to 125s, max(work.end_to_end_latency) == 125s]
---
name: ORD-6 an export that becomes a pull subscription delivers its backlog in order
duration: 30m
subscriptions:
  work: {enable_message_ordering: true, cloud_storage_config: {bucket: bkt}, retry_policy: {minimum_backoff: 1s}}
publishers: {source: {count: 100, ordering_keys: {count: 1}}}
consumers: {workers: {start: 7m, replicas: 4, flow_control: {max_outstanding_messages: 5}, handler: {time: {uniform: [1s, 5s]}}}}
faults: [{type: destination_error, subscription: work, state: permission_denied, at: 0, for: 20m}]
actions: [{type: update_subscription, subscription: work, set: {cloud_storage_config: null}, at: 6m}]
expect: [work.succeeded == 100, work.out_of_order == 0]
---
name: ORD-13 a backlog goes ahead of new messages when its subscription becomes an export
duration: 60m
subscriptions: {work: {enable_message_ordering: true, ack_deadline: 300s}}
publishers: {source: {rate: 10/s, arrivals: even, ordering_keys: {count: 1}, stop: 20m}}
consumers: null
actions: [{type: update_subscription, subscription: work, set: {cloud_storage_config: {bucket: bkt}}, at: 10m}]
expect: [work.out_of_order == 0, work.succeeded == 12000 to 26m]
---
# Seeking at 610 s instead drops none.
name: SEEK-8 an earlier seek to a snapshot loses no more than a later one
duration: 30m
subscriptions: {work: {message_retention_duration: 10m}}
publishers: {source: {count: 1000}}
consumers: {workers: {concurrency: 10, flow_control: {max_outstanding_messages: 10}}}
actions:
  - {type: snapshot, subscription: work, snapshot: before, at: 0}
  - {type: seek, subscription: work, snapshot: before, at: 590s}
expect: [work.replayed == 1000, work.dropped == 0]
---
name: instant retries that come to an end are no endless loop
publishers: {source: {count: 2000}}
consumers: {workers: {handler: {time: 0}}}
faults: [{type: poison, topic: jobs, share: 100%, fails: 200, at: 0}]
expect: [work.succeeded == 2000]
