# Runs take 1 s, and waits 10, 20, 40 and 80 s: it goes out at 0, 11, 32, 73 and 154 s.
name: RETRY-2 RETRY-3 RETRY-7 an empty policy waits 10 s and doubles
subscriptions: {work: {retry_policy: {}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect:
  - work.deliveries == 5
  - work.deliveries == 1 from 11s to 11001ms
  - work.deliveries == 1 from 154s to 154001ms
---
# Leases take 10 s, and waits 5, 10, 15 and 15 s: 0, 15, 35, 60 and 85 s.
name: RETRY-3 an expiry waits too and no longer than the maximum
duration: 100s
subscriptions: {work: {retry_policy: {minimum_backoff: 5s, maximum_backoff: 15s}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {no_reply_share: 100%}}}
expect: [work.deliveries == 5, work.deliveries == 1 from 85s to 85001ms]
---
name: RETRY-4 other messages keep flowing
subscriptions: {work: {retry_policy: {minimum_backoff: 600s}}}
publishers: {source: {count: 10, start: 1s}}
consumers: {workers: {flow_control: {max_outstanding_messages: 1}}}
faults: [{type: poison, topic: jobs, count: 1, at: 0}]
expect: [work.acked == 9 to 11001ms, work.nacks == 1, last(work.outstanding) == 0, last(work.backlog) == 1]
---
# 0, 1.1, 2.3 and 3.7 s.
name: RETRY-7 a minimum of 0 starts at 100 ms
subscriptions: {work: {retry_policy: {minimum_backoff: 0}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect: [work.deliveries == 3 to 3.7s, work.deliveries == 4 to 3701ms]
---
# Waits of 1, 3 and 9 s: 0, 2, 6 and 16 s.
name: RETRY-7 the base and the growth can be changed
assumptions: {retry_base: 1s, retry_growth: 3}
subscriptions: {work: {retry_policy: {minimum_backoff: 0}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect: [work.deliveries == 3 to 16s, work.deliveries == 4 to 16001ms]
---
# The second message of the response fails at 2 s, and does not hold the first one's wait.
name: RETRY-8 each message has its own wait
subscriptions: {work: {retry_policy: {}}}
publishers: {source: {count: 2}}
consumers: {workers: {concurrency: 1, handler: {nack_share: 100%}}}
expect: [work.redeliveries == 1 from 11s to 11001ms, work.redeliveries == 1 from 12s to 12001ms]
---
# It fails at 1, 12, 33, 74 and 155 s.
name: DLQ-1 DLQ-5 DLQ-9 the fifth failure forwards it at once
topics: {dead: {}}
subscriptions:
  work: {retry_policy: {}, dead_letter_policy: {dead_letter_topic: dead}}
  triage: {topic: dead}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect:
  - work.deliveries == 5
  - work.dead_lettered == 1 from 155s to 155001ms
  - work.healthy_dead_lettered == 1
  - dead.published == 1
  - dead.published_bytes >= 1020
  - last(triage.oldest_unacked_age) == 145s
  - last(work.backlog) == 0
  - last(work.unfinished) == 1
  - work.lost == 0
---
# Each delivery is extended to about 30 s before it expires.
name: DLQ-2 expiries are attempts and extensions are not
duration: 10m
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead, max_delivery_attempts: 7}}
publishers: {source: {count: 1}}
consumers: {workers: {lease: {max_total_extension: 30s}, handler: {no_reply_share: 100%}}}
expect: [work.deliveries == 7, work.expired_ack_deadlines == 7, work.modack_calls >= 14, work.dead_lettered == 1]
---
# It has failed 100 times by 100.5 s, and none of them counted.
name: DLQ-4 attempts are not counted while a role is missing
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
faults: [{type: missing_permission, subscription: work, permission: dead_letter_publisher, at: 0, for: 100.5s}]
expect: [work.nacks == 105, work.dead_lettered == 1 from 105s to 105001ms]
---
name: DLQ-6 DLQ-8 a dead letter says where it came from and keeps its attributes
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}}
  counted: {topic: dead, filter: attributes.CloudPubSubDeadLetterSourceDeliveryCount = "5"}
  named: {topic: dead, filter: attributes.CloudPubSubDeadLetterSourceSubscription = "work"}
  dated: {topic: dead, filter: "attributes:CloudPubSubDeadLetterSourceTopicPublishTime"}
  owned: {topic: dead, filter: "attributes:CloudPubSubDeadLetterSourceSubscriptionProject"}
  explained: {topic: dead, filter: "attributes:CloudPubSubDeadLetterSourceDeliveryErrorMessage"}
  intact: {topic: dead, filter: attributes.tier = "gold"}
publishers: {source: {count: 3, attributes: {tier: gold}}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect:
  - counted.enqueued == 3
  - named.enqueued == 3
  - dated.enqueued == 3
  - owned.enqueued == 3
  - explained.filtered == 3
  - intact.enqueued == 3
---
name: DLQ-7 a topic that keeps nothing loses its dead letters
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {count: 3}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect: [work.dead_lettered == 3, work.lost == 3, work.lost_dead_lettered == 3, dead.discarded == 3]
---
name: DLQ-7 topic retention saves them
topics: {dead: {message_retention_duration: 1d}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {count: 3}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect: [work.dead_lettered == 3, work.lost == 0, last(dead.retained_bytes) >= 3000]
---
name: DLQ-10 one role is not enough
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}, missing_permissions: [dead_letter_subscriber]}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect: [dead.published == 0, work.nacks == 299]
---
name: DLQ-3 DLQ-10 or it is forwarded again and again
assumptions: {dead_letter_without_ack: true}
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}, missing_permissions: [dead_letter_subscriber]}
  triage: {topic: dead}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
expect: [dead.published >= 59, work.nacks == 299, last(work.backlog) == 1]
---
name: DLQ-10 delete_topic on the dead-letter topic stops forwarding
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {nack_share: 100%}}}
actions: [{type: delete_topic, topic: dead, at: 2.5s}]
expect: [work.dead_lettered == 0, work.nacks == 299, last(work.backlog) == 1]
---
name: DLQ-11 retention drops and does not forward
duration: 11m
topics: {dead: {}}
subscriptions:
  work: {message_retention_duration: 10m, dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {count: 1}}
consumers: null
expect: [work.dropped == 1, dead.published == 0]
---
name: DLQ-9 redrive brings dead letters back at its rate
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}}
  triage: {topic: dead}
publishers: {source: {count: 20}}
faults: [{type: handler_errors, consumer: workers, share: 100%, at: 0, for: 1m}]
actions: [{type: redrive, subscription: triage, topic: jobs, rate: 1/s, at: 2m}]
expect:
  - work.dead_lettered == 20
  - jobs.published >= 10 from 2m to 130.5s
  - jobs.published <= 11 from 2m to 130.5s
  - work.succeeded == 20
  - min(work.unfinished) == 0
  - max(work.end_to_end_latency) >= 140s
  - last(triage.backlog) == 0
  - triage.lost == 0
---
name: DLQ-9 poison survives a redrive
topics: {dead: {}}
subscriptions:
  work: {dead_letter_policy: {dead_letter_topic: dead}}
  triage: {topic: dead}
publishers: {source: {count: 20, start: 1s}}
faults: [{type: poison, topic: jobs, count: 2, at: 0}]
actions: [{type: redrive, subscription: triage, topic: jobs, at: 2m}]
expect: [work.dead_lettered == 4, work.healthy_dead_lettered == 0, work.nacks == 20, last(triage.backlog) == 2]
---
# It comes at 0, 10, 30 and 70 ms, and next at 150 ms.
name: RETRY-7 a short minimum is kept as it is
duration: 100ms
subscriptions: {work: {retry_policy: {minimum_backoff: 10ms}}}
publishers: {source: {count: 1}}
consumers: {workers: {handler: {time: 0, nack_share: 100%}}}
expect: [work.deliveries == 4]
