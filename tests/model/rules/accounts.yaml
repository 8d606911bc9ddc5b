# When an event counts as lost, and other corners of the accounts.
name: ARCH-16 SEEK-2 retained work is lost with its last copy
subscriptions: {work: {retain_acked_messages: true}}
publishers: {source: {count: 10}}
consumers: {workers: {handler: {wrong_result_share: 100%}}}
faults: [{type: zone_loss, zone: a, destroy: true, at: 1m, for: 10s}, {type: zone_loss, zone: b, destroy: true, at: 1m, for: 10s}, {type: zone_loss, zone: c, destroy: true, at: 1m, for: 10s}]
actions: [{type: seek, subscription: work, at: 2m, time: 0}]
expect: [work.lost == 10, work.replayed == 0]
---
name: RET-8 retained work is lost with its subscription
subscriptions: {work: {retain_acked_messages: true}}
publishers: {source: {count: 10}}
consumers: {workers: {handler: {wrong_result_share: 100%}}}
actions: [{type: delete_subscription, subscription: work, at: 1m}]
expect: [work.lost == 10]
---
name: RET-2 retained work is lost when retention is turned off
subscriptions: {work: {retain_acked_messages: true}}
publishers: {source: {count: 10}}
consumers: {workers: {handler: {wrong_result_share: 100%}}}
actions: [{type: update_subscription, subscription: work, at: 1m, set: {retain_acked_messages: false}}, {type: seek, subscription: work, at: 2m, time: 0}]
expect: [work.lost == 10, work.replayed == 0]
---
name: RET-1 retained work is lost when a shortened retention ends
duration: 30m
subscriptions: {work: {retain_acked_messages: true}}
publishers: {source: {count: 10}}
consumers: {workers: {handler: {wrong_result_share: 100%}}}
actions: [{type: update_subscription, subscription: work, at: 1m, set: {message_retention_duration: 10m}}, {type: seek, subscription: work, at: 20m, time: 0}]
expect: [work.lost == 10, work.replayed == 0]
---
name: RET-1 retained work is not lost if retention is lengthened in time
duration: 30m
subscriptions: {work: {retain_acked_messages: true, message_retention_duration: 10m}}
publishers: {source: {count: 10}}
consumers: {workers: {handler: {wrong_result_share: 100%}}}
actions: [{type: update_subscription, subscription: work, at: 1m, set: {message_retention_duration: 1h}}]
expect: [work.lost == 0]
---
name: DLQ-7 FILT-5 a dead letter that every subscription filters out is lost
topics: {dead: {}}
subscriptions: {work: {dead_letter_policy: {dead_letter_topic: dead}}, triage: {topic: dead, filter: 'attributes.x = "y"'}}
publishers: {source: {count: 10}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect: [work.lost == 10]
---
name: DLQ-7 RET-3 a dead letter that only its topic keeps is lost when that ends
duration: 30m
topics: {dead: {message_retention_duration: 10m}}
subscriptions: {work: {dead_letter_policy: {dead_letter_topic: dead}}}
publishers: {source: {count: 10}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect: [work.lost == 10]
---
name: RET-3 RET-8 what the topic retains is not lost with a subscription
topics: {jobs: {message_retention_duration: 1h}}
publishers: {source: {count: 10}}
consumers: {workers: {start: 4m}}
actions: [{type: delete_subscription, subscription: work, at: 1m}, {type: create_subscription, subscription: work, at: 2m}, {type: seek, subscription: work, at: 3m, time: 0}]
expect: [work.lost == 0, work.succeeded == 10, work.lost == 0 from 2m]
---
name: DLQ-5 a redriven event that dies again is unfinished again
topics: {dead: {}}
subscriptions: {work: {dead_letter_policy: {dead_letter_topic: dead}}, triage: {topic: dead}}
publishers: {source: {count: 10, start: 1s}}
faults: [{type: poison, topic: jobs, count: 3, at: 0}]
actions: [{type: redrive, subscription: triage, topic: jobs, rate: 1/s, at: 100s}, {type: seek, subscription: triage, time: 1h, at: 200s}]
expect: [last(triage.backlog) == 3 to 199s, last(triage.unfinished) == 3 to 199s, triage.lost == 3]
---
name: ARCH-13 a redrive outlasts a short outage
topics: {dead: {}}
subscriptions: {work: {dead_letter_policy: {dead_letter_topic: dead}}, triage: {topic: dead, enable_message_ordering: true}}
publishers: {source: {count: 10, start: 1s, ordering_keys: {count: 1}}}
faults: [{type: poison, topic: jobs, count: 5, fails: 5, at: 0}, {type: region_loss, at: 101.5s, for: 5s}]
actions: [{type: redrive, subscription: triage, topic: jobs, rate: 1/s, at: 100s}]
expect: [last(triage.backlog) == 0, work.succeeded == 10]
---
name: DLQ-5 a message that is poison only elsewhere is a healthy dead letter
topics: {dead: {}}
subscriptions: {other: {topic: jobs, dead_letter_policy: {dead_letter_topic: dead}}, triage: {topic: dead}}
publishers: {source: {count: 10, start: 1s}}
consumers: {workers: {handler: {on_poison: ack}}, others: {subscription: other, client: stream, concurrency: 100, handler: {time: 1s, nack_share: 100%}}}
faults: [{type: poison, topic: jobs, share: 100%, consumer: workers, at: 0}]
expect: [other.healthy_dead_lettered == 10]
---
name: two poison faults pick independently
subscriptions: {other: {topic: jobs}}
publishers: {source: {count: 1000, start: 1s}}
consumers: {workers: {handler: {on_poison: ack}}, others: {subscription: other, client: stream, concurrency: 100, handler: {time: 1s, on_poison: ack}}}
faults: [{type: poison, topic: jobs, share: 50%, consumer: workers, at: 0}, {type: poison, topic: jobs, share: 50%, consumer: others, at: 0}]
expect: [work.lost > 450, other.lost > 450]
---
name: poison upstream does not shield a message from poison downstream
topics: {next: {}}
subscriptions: {stage: {topic: next}}
publishers: {source: {count: 10, start: 1s}}
consumers: {workers: {handler: {publish: {topic: next}}}, two: {subscription: stage, client: stream, concurrency: 10, handler: {time: 2s, on_poison: ack}}}
faults: [{type: poison, topic: jobs, count: 3, fails: 1, at: 0, consumer: workers}, {type: poison, topic: next, share: 100%, at: 0}]
expect: [stage.lost == 10]
---
name: PUSH-6 a paused endpoint takes requests up to its concurrency
subscriptions: {work: {push_config: {push_endpoint: 'https://x.example/p'}}}
publishers: {source: {count: 4, start: 20s}}
consumers: {workers: {client: http}}
faults: [{type: consumer_pause, consumer: workers, at: 19s, for: 3s}]
expect: [work.push_rejected == 0, max(work.end_to_end_latency) == 3s]
---
name: a deploy that names replicas undoes a scale
publishers: {source: {rate: 1/s}}
consumers: {workers: {replicas: 2}}
actions: [{type: scale, consumer: workers, replicas: 8, at: 1m}, {type: deploy, consumer: workers, at: 2m, set: {replicas: 2}}]
expect: [last(workers.replicas) == 2]
---
name: PUB-2 a write that is under way when its topic is deleted stores nothing
cluster: {latency: {storage: 2s}}
publishers: {source: {count: 1, start: 10s}}
actions: [{type: delete_topic, topic: jobs, at: 11s}]
expect: [jobs.published == 0, source.publish_failed == 1]
---
# The first copy is given up at 1 s. Its reply was lost, so the publisher sends another after 5 s.
name: PUB-4 an event is no longer lost once a retry brings it again
publishers: {source: {count: 1}}
consumers: {workers: {handler: {on_poison: ack}}}
faults:
  - {type: poison, topic: jobs, count: 1, fails: 1, at: 0}
  - {type: network, publisher: source, calls: [publish_reply], loss: 100%, at: 0, for: 1s}
expect: [work.lost == 1 to 5s, work.lost == 0, work.lost_acked == 0, work.succeeded == 1]
---
name: RET-8 an event on its way while the subscription is made anew is unfinished once
publishers: {source: {count: 1}}
faults: [{type: network, publisher: source, calls: [publish], delay: 3s, at: 0}]
actions:
  - {type: delete_subscription, subscription: work, at: 1s}
  - {type: create_subscription, subscription: work, at: 2s}
expect: [max(work.unfinished) == 1, last(work.unfinished) == 0]
