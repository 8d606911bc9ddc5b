name: FILT-1 FILT-2 FILT-3 FILT-6 each test and each operator
publishers:
  source: {count: 1, attributes: {tier: gold, zone: eu-1}}
  basic: {topic: jobs, count: 10, attributes: {tier: basic, zone: us-1}}
  bare: {topic: jobs, count: 100}
subscriptions:
  has: {topic: jobs, filter: "attributes:tier"}
  equals: {topic: jobs, filter: attributes.tier = "gold"}
  cased: {topic: jobs, filter: attributes.tier = "Gold"}
  differs: {topic: jobs, filter: attributes.tier != "gold"}
  prefix: {topic: jobs, filter: 'hasPrefix(attributes.zone, "us")'}
  negated: {topic: jobs, filter: "-attributes:tier"}
  tightly: {topic: jobs, filter: 'NOT attributes.tier = "gold" AND attributes:zone'}
  either: {topic: jobs, filter: 'attributes.tier = "gold" OR (NOT attributes:tier AND NOT attributes:zone)'}
expect:
  - has.enqueued == 11
  - equals.enqueued == 1
  - cased.enqueued == 0
  - differs.enqueued == 110
  - prefix.enqueued == 10
  - negated.enqueued == 100
  - tightly.enqueued == 10
  - either.enqueued == 101
---
name: FILT-6 an absent attribute may differ from nothing
assumptions: {missing_attribute_differs: false}
subscriptions: {work: {filter: attributes.tier != "gold"}}
publishers: {source: {count: 100}}
expect: [work.filtered == 100]
---
name: FILT-5 COST-4 what is filtered is billed at its size and never in the backlog
subscriptions: {work: {filter: "attributes:tier"}}
publishers: {source: {count: 100, size: 100B}}
expect:
  - work.filtered == 100
  - work.acked == 0
  - max(work.backlog) == 0
  - max(work.unfinished) == 0
  - work.filtered_bytes >= 12000
  - work.filtered_bytes <= 15000
---
name: RET-1 RET-9 a message is dropped at seven days
duration: 8d
publishers: {source: {count: 5, start: 1h}}
consumers: null
expect:
  - work.dropped == 0 to 7d1h
  - work.dropped_by_retention == 5 from 7d1h to 7d1h1ms
  - work.lost_dropped == 5
  - last(work.backlog_bytes) == 0
  - last(work.oldest_unacked_age) == 0
---
# Its run ends after the drop, and ends well.
name: RET-9 a leased message is dropped too but its run may still succeed
duration: 20m
subscriptions: {work: {message_retention_duration: 10m, ack_deadline: 600s}}
publishers: {source: {count: 1}}
consumers: {workers: {start: 5m, handler: {time: 8m}}}
expect: [work.dropped == 1 to 601s, work.acked == 0, work.succeeded == 1, work.lost == 0]
---
name: RET-2 SEEK-1 SEEK-8 a seek replays from exactly its time
subscriptions: {work: {retain_acked_messages: true}}
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
actions: [{type: seek, subscription: work, time: 60s, at: 2m}]
expect: [work.replayed == 40, work.duplicate_effects == 40, work.seeks == 1, last(work.stored_bytes) >= 100kB]
---
name: RET-2 SEEK-1 what has left retention does not return
duration: 15m
subscriptions: {work: {retain_acked_messages: true, message_retention_duration: 10m}}
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
actions: [{type: seek, subscription: work, time: 0, at: 629.5s}]
expect: [work.replayed == 70]
---
name: SEEK-2 without retention there is nothing to replay
x-idle: true
subscriptions: {slow: {topic: jobs}}
publishers: {source: {count: 100}}
actions: [{type: seek, subscription: work, time: 0, at: 2m}]
expect: [work.replayed == 0, work.acked == 100]
---
name: RET-3 CONF-5 ARCH-10 a new subscription starts empty but can seek into the topic
topics: {jobs: {message_retention_duration: 1h}}
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
actions:
  - {type: create_subscription, subscription: work, at: 59.5s}
  - {type: seek, subscription: work, time: 10s, at: 3m}
expect:
  - work.enqueued == 40
  - work.replayed == 90
  - work.succeeded == 90
  - jobs.discarded == 0
  - last(jobs.retained_bytes) >= 100kB
  - last(work.unfinished) == 0
---
name: RET-3 the topic lets go at its own limit
duration: 15m
topics: {jobs: {message_retention_duration: 10m}}
publishers: {source: {count: 100}}
expect: [min(jobs.retained_bytes) >= 100kB to 10m, max(jobs.retained_bytes) == 0 from 11m]
---
name: RET-4 the longer retention applies
duration: 2h
topics: {jobs: {message_retention_duration: 1h}}
subscriptions:
  work: {message_retention_duration: 10m}
  longer: {topic: jobs, message_retention_duration: 90m}
publishers: {source: {count: 1}}
consumers: null
expect: [work.dropped == 1 from 1h to 3601s, longer.dropped == 1 from 90m to 5401s]
---
# 25 are published by then, and the first has just left by retention.
name: RET-5 RET-6 an idle subscription expires though its topic is busy
duration: 3d
subscriptions: {work: {message_retention_duration: 1d, expiration_policy: {ttl: 25h}}}
publishers: {source: {rate: 1/h, arrivals: even, start: 30m}}
consumers: null
expect: [work.enqueued == 25, work.dropped_by_retention == 1, work.dropped_by_deletion == 24 from 25h to 25h1s]
---
name: RET-5 the default is 31 days unless it is never
duration: 33d
subscriptions: {lasting: {topic: jobs, expiration_policy: {ttl: never}}}
publishers: {source: {rate: 1/h, arrivals: even, start: 30m}}
consumers: null
expect: [work.enqueued == 744, lasting.enqueued == 792]
---
name: RET-6 an open stream keeps it alive until a day after it closes
duration: 5d
subscriptions: {work: {message_retention_duration: 1h, expiration_policy: {ttl: 1d}}}
publishers: {source: {rate: 1/h, arrivals: even, start: 2d30m}}
consumers: {workers: {stop: 2d}}
expect: [work.enqueued == 24]
---
name: RET-6 an update restarts the clock
duration: 3d
subscriptions: {work: {message_retention_duration: 1h, expiration_policy: {ttl: 1d}}}
publishers: {source: {rate: 1/h, arrivals: even, start: 30m}}
consumers: null
actions: [{type: update_subscription, subscription: work, at: 20h, set: {ack_deadline: 20s}}]
expect: [work.enqueued == 44]
---
name: RET-6 pushes keep it alive only if they succeed
duration: 2d
subscriptions:
  work: &pushed
    topic: jobs
    message_retention_duration: 10m
    expiration_policy: {ttl: 1d}
    push_config: {push_endpoint: "https://example.com/jobs"}
  failing: *pushed
publishers: {source: {rate: 1/h, arrivals: even, start: 30m}}
consumers:
  workers: {client: http}
  broken: {subscription: failing, client: http, handler: {time: 1s, nack_share: 100%}}
expect: [work.enqueued == 48, failing.enqueued == 24]
---
name: RET-7 detach_subscription drops the backlog for good
publishers: {source: {rate: 1/s, arrivals: even}}
consumers: {workers: {start: 2m}}
actions: [{type: detach_subscription, subscription: work, at: 59.5s}]
expect: [work.dropped_by_deletion == 60, work.lost == 60, work.deliveries == 0, jobs.discarded == 240]
---
name: RET-8 delete_subscription and create_subscription start it empty
publishers: {source: {rate: 1/s, arrivals: even, count: 200}}
consumers: {workers: {start: 3m}}
actions:
  - {type: delete_subscription, subscription: work, at: 59.5s}
  - {type: create_subscription, subscription: work, at: 89.5s}
expect: [work.dropped == 60, work.enqueued == 170, work.succeeded == 110, jobs.discarded == 30]
---
name: RET-1 a shorter retention applies to what is already there
duration: 1h
publishers: {source: {count: 5}}
consumers: null
actions: [{type: update_subscription, subscription: work, at: 30m, set: {message_retention_duration: 10m}}]
expect: [work.dropped == 5 from 30m to 1801s]
---
name: SEEK-1 a seek forwards purges what came before its time
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
consumers: {workers: {start: 3m}}
actions: [{type: seek, subscription: work, time: 30s, at: 2m}]
expect: [work.purged == 30, work.lost_purged == 30, work.succeeded == 70]
---
name: SEEK-1 SEEK-8 a time in the future spares later messages
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
consumers: {workers: {start: 3m}}
actions: [{type: seek, subscription: work, time: 4m, at: 49.5s}]
expect: [work.purged == 50, work.succeeded == 50]
---
# At 50.5 s, the messages of 46 to 50 s are unacked. 49 more follow.
name: SEEK-2 SEEK-3 a snapshot keeps the backlog and all that follows
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
consumers: {workers: {handler: {time: 5s}}}
actions:
  - {type: snapshot, subscription: work, snapshot: before, at: 50.5s}
  - {type: seek, subscription: work, snapshot: before, at: 3m}
expect: [work.replayed == 54, work.duplicate_runs == 54]
---
# The sibling has acked nothing, so the seek purges what the snapshot's subscription had acked.
name: SEEK-3 a sibling can seek to it
subscriptions: {sibling: {topic: jobs}}
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
consumers: {workers: {handler: {time: 5s}}}
actions:
  - {type: snapshot, subscription: work, snapshot: before, at: 50.5s}
  - {type: seek, subscription: sibling, snapshot: before, at: 3m}
expect: [sibling.purged == 46, last(sibling.backlog) == 54]
---
name: SEEK-3 a snapshot repairs wrong results
publishers: {source: {rate: 1/s, arrivals: even, count: 50, start: 10s}}
consumers: {workers: {handler: {wrong_result_share: 100%}}}
actions:
  - {type: snapshot, subscription: work, snapshot: before, at: 5s}
  - {type: deploy, consumer: workers, at: 2m, set: {handler: {wrong_result_share: 0}}}
  - {type: seek, subscription: work, snapshot: before, at: 3m}
expect: [work.succeeded == 0 to 3m, work.succeeded == 50, work.lost == 0, work.duplicate_runs == 0]
---
# The backlog is three days old, so the snapshot lasts until day 7.
name: SEEK-4 a snapshot expires with its oldest message
x-refusals: 1
duration: 8d
publishers: {source: {count: 10}}
consumers: {workers: {start: 4d}}
actions:
  - {type: snapshot, subscription: work, snapshot: old, at: 3d}
  - {type: seek, subscription: work, snapshot: old, at: 6d23h}
  - {type: seek, subscription: work, snapshot: old, at: 7d1m}
expect: [work.replayed == 10 to 7d, work.replayed == 0 from 7d]
---
name: SEEK-4 CONF-6 one that would last under an hour is refused
x-refusals: 1
duration: 7d
publishers: {source: {count: 10}}
consumers: null
actions: [{type: snapshot, subscription: work, snapshot: old, at: 6d23h1m}]
expect: [last(work.backlog) == 10]
---
name: SEEK-5 SEEK-8 a seek may take a while
assumptions: {seek_lag: 45s}
subscriptions: {work: {retain_acked_messages: true}}
publishers: {source: {count: 10}}
actions: [{type: seek, subscription: work, time: 0, at: 1m}]
expect: [work.replayed == 0 to 105s, work.replayed == 10 to 106s]
---
# It fails at 1, 12, 33 and 74 s. After the seek it goes out at once, and has five attempts again.
name: SEEK-6 a seek resets attempts and backoff
topics: {dead: {}}
subscriptions:
  work: {retry_policy: {}, dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
actions: [{type: seek, subscription: work, time: 0, at: 100s}]
expect: [work.deliveries == 1 from 100s to 100001ms, work.nacks == 9, work.dead_lettered == 1 from 255s to 256s]
---
name: SEEK-6 a replay goes through the filter
topics: {jobs: {message_retention_duration: 1h}}
subscriptions: {work: {filter: "attributes:tier"}}
publishers:
  source: {count: 10, attributes: {tier: gold}}
  bare: {topic: jobs, count: 100}
actions: [{type: seek, subscription: work, time: 0, at: 1m}]
expect: [work.replayed == 10]
---
# The first is acked at 20 s. The second is running at the seek, so its ack at 35 s fails.
name: SEEK-7 under exactly-once a seek replays and earlier ack ids fail
subscriptions: {work: {enable_exactly_once_delivery: true, retain_acked_messages: true}}
publishers: {source: {rate: 4/min, arrivals: even, count: 2}}
consumers: {workers: {handler: {time: 20s}}}
actions: [{type: seek, subscription: work, time: 0, at: 30s}]
expect: [work.replayed == 1, work.failed_acks == 1 from 35s to 36s, work.acked == 3]
---
# The ack at 20 s is for a delivery before the seek. Only the one at 30 s counts.
name: SEEK-8 a seek voids the ack ids that are out
subscriptions: {work: {ack_deadline: 60s}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 20s}}}
actions: [{type: seek, subscription: work, time: 0, at: 10s}]
expect: [work.deliveries == 2, work.acked == 0 to 30s, work.acked == 1]
---
name: COST-5 backlog is billed as storage after a day
duration: 2d
publishers: {source: {count: 1000}}
consumers: null
expect: [max(work.stored_bytes) == 0 to 23h, min(work.stored_bytes) >= 1MB from 25h]
---
name: HEALTH-1 HEALTH-2 HEALTH-3 each costs a point for ten minutes
duration: 1h
publishers: {source: {rate: 1/min, arrivals: even}}
faults:
  - {type: handler_errors, consumer: workers, share: 100%, at: 20m, for: 1.5s}
  - {type: slow_consumer, consumer: workers, factor: 11, at: 40m, for: 1s}
actions: [{type: seek, subscription: work, time: 0, at: 90s}]
expect:
  - min(work.health_score) == 5 to 90s
  - max(work.health_seek_requests) == 0 from 90s to 690s
  - min(work.health_score) == 5 from 690s to 20m
  - max(work.health_nack_requests) == 0 from 1201s to 1801s
  - max(work.health_expired_ack_deadlines) == 0 from 2410s to 3010s
  - min(work.health_score) == 4
  - last(work.health_score) == 5
---
name: HEALTH-4 acks slower than 30 s cost a point
subscriptions: {work: {ack_deadline: 60s}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 31s}}}
expect: [last(work.health_ack_latency) == 0, last(work.health_score) == 4]
---
# The last message waits 12 s for a slot: a fifth of the minute.
name: HEALTH-5 HEALTH-6 so does a shortage of subscribers
publishers: {source: {count: 13}}
consumers: {workers: {flow_control: {max_outstanding_messages: 1}}}
expect: [last(work.health_utilization) == 0, last(work.health_score) == 4]
---
name: HEALTH-6 what counts as a shortage can be changed
assumptions: {health_starved_share: 25%}
publishers: {source: {count: 13}}
consumers: {workers: {flow_control: {max_outstanding_messages: 1}}}
expect: [min(work.health_score) == 5]
---
name: COST-5 an old backlog is billed only once the topic no longer keeps it
duration: 3d
topics: {jobs: {message_retention_duration: 2d}}
publishers: {source: {count: 10}}
consumers: null
expect: [max(work.stored_bytes) == 0 to 2d, min(work.stored_bytes) == 10kB from 2d]
---
name: RET-8 a subscription starts absent if its creation comes first in time, wherever it is listed
publishers: {source: {rate: 1/s, arrivals: even}}
actions:
  - {type: delete_subscription, subscription: work, at: 3m}
  - {type: create_subscription, subscription: work, at: 1m}
expect: [work.enqueued == 120]
---
name: FILT-2 hasPrefix looks only at the start
subscriptions: {work: {filter: 'hasPrefix(attributes.tier, "old")'}}
publishers: {source: {count: 1, attributes: {tier: gold}}}
expect: [work.filtered == 1]
---
# The nacks come at 1 s and 301 s.
name: HEALTH-2 the ten minutes count from the latest nack
duration: 20m
publishers: {source: {rate: 12/h, arrivals: even, count: 2}}
faults: [{type: poison, topic: jobs, share: 100%, fails: 1, at: 0}]
expect: [max(work.health_nack_requests) == 0 from 1s to 901s, min(work.health_nack_requests) == 1 from 901s]
---
name: HEALTH-4 one slow ack in 600 is too many
duration: 2m
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {rate: 10/s, arrivals: even}}
faults: [{type: slow_consumer, consumer: workers, factor: 40, at: 0, for: 10ms}]
expect: [last(work.health_ack_latency) == 0]
---
name: HEALTH-4 one slow ack in 1200 is not
duration: 2m
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {rate: 20/s, arrivals: even}}
faults: [{type: slow_consumer, consumer: workers, factor: 40, at: 0, for: 10ms}]
expect: [max(work.ack_latency) == 40s, min(work.health_ack_latency) == 1]
---
# Every other minute, one message waits 4 s for room.
name: HEALTH-6 short waits in different minutes do not add up
duration: 10m
publishers: {source: {rate: 30/h, arrivals: even}, other: {topic: jobs, rate: 30/h, arrivals: even}}
consumers: {workers: {flow_control: {max_outstanding_messages: 1}, handler: {time: 4s}}}
expect: [max(work.end_to_end_latency) == 8s, min(work.health_utilization) == 1]
