name: PUB-2 PUB-6 delete_topic fails publishes for good and leaves the backlog
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
consumers: {workers: {start: 2m}}
actions: [{type: delete_topic, topic: jobs, at: 59.5s}]
expect: [source.publish_failed == 40, source.publish_retries == 0, work.succeeded == 60]
---
name: PUB-3 nothing is kept for a subscription that comes later
publishers: {source: {count: 10}}
actions: [{type: create_subscription, subscription: work, at: 1m}]
expect: [jobs.published == 10, jobs.discarded == 10, work.enqueued == 0, max(work.unfinished) == 0]
---
# A tenth of the sizes are over 10 MB: 20 of 200, give or take 20.
name: PUB-8 LIM-2 a message that is too large fails without a retry
publishers: {source: {rate: 1/s, count: 200, size: {percentiles: {p0: 1kB, p89: 1kB, p90: 10MB, p100: 11MB}}}}
expect: [source.publish_failed >= 3, source.publish_failed <= 41, source.publish_retries == 0]
---
name: ORD-2 a request holds one key
publishers: {source: {client: go, count: 50, size: 10B, ordering_keys: {count: 5}}}
expect: [jobs.published == 50, jobs.publish_requests >= 4, jobs.publish_requests <= 5]
---
# 30% of 1,000, give or take five standard deviations.
name: SCH-1 SCH-2 SCH-3 the schema refuses what does not fit and marks the rest
schemas:
  job: {type: avro, definition: '{"type": "record", "name": "Job", "fields": [{"name": "id", "type": "int"}]}'}
topics: {jobs: {schema_settings: {schema: job, encoding: json}}}
subscriptions: {work: {filter: attributes.googclient_schemaencoding = "JSON"}}
publishers:
  source:
    count: 1000
    payloads: [{body: '{"id": 1}', share: 70%}, {body: '{"id": "one"}', share: 30%}]
expect:
  - source.publish_failed >= 228
  - source.publish_failed <= 372
  - source.publish_retries == 0
  - work.filtered == 0
---
name: SCH-2 invalid_messages are refused while the fault lasts
schemas:
  job: {type: avro, definition: '{"type": "record", "name": "Job", "fields": [{"name": "id", "type": "int"}]}'}
topics: {jobs: {schema_settings: {schema: job, encoding: json}}}
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
faults: [{type: invalid_messages, publisher: source, share: 100%, at: 9.5s, for: 20s}]
expect: [source.publish_failed == 20, work.succeeded == 80, last(work.unfinished) == 20, work.lost == 0]
---
# A batch of 100 escapes a share of 20% once in five billion times.
name: SCH-5 one bad message fails its batch
schemas:
  job: {type: avro, definition: '{"type": "record", "name": "Job", "fields": [{"name": "id", "type": "int"}]}'}
topics: {jobs: {schema_settings: {schema: job, encoding: json}}}
publishers: {source: {client: go, count: 1000, start: 1s}}
faults: [{type: invalid_messages, publisher: source, share: 20%, at: 0}]
expect: [source.publish_failed == 1000]
---
# The bucket starts with a minute's 600 kB and gains 10 kB a second.
name: QUOTA-1 QUOTA-12 publishing is held to its quota after a minute of burst
duration: 100s
cluster: {quotas: {publish: 10kB/s}}
publishers: {source: {rate: 100/s, arrivals: even, size: 900B}}
expect: [jobs.published >= 1580, jobs.published <= 1602, source.publish_throttled > 8000]
---
name: QUOTA-10 QUOTA-12 a small request counts as a kilobyte
duration: 100s
cluster: {quotas: {publish: 10kB/s}}
assumptions: {quota_burst: 1s}
publishers: {source: {rate: 100/s, arrivals: even, size: 10B}}
expect: [jobs.published >= 990, jobs.published <= 1012]
---
name: QUOTA-10 but a batch is rounded up only once
duration: 100s
cluster: {quotas: {publish: 10kB/s}}
publishers: {source: {client: go, rate: 100/s, arrivals: even, size: 10B, batching: {max_latency: 1s}}}
expect: [jobs.published >= 9900, source.publish_throttled == 0]
---
name: QUOTA-1 quotas that are not enforced hold nothing back
duration: 2m
publishers: {source: {rate: 1000/s, arrivals: even, size: 9MB, count: 100000}}
consumers: null
expect: [jobs.published == 100000]
---
# 200 MB/s in a small region: 12 GB of burst and 24 GB in two minutes, in messages of 5 MB.
name: QUOTA-1 the default depends on the region
duration: 2m
cluster: {regions: {me-west1: {}}, quotas: default}
publishers: {source: {rate: 200/s, arrivals: even, size: 5MB}}
consumers: null
expect: [jobs.published >= 7100, jobs.published <= 7202]
---
name: QUOTA-2 STREAM-6 a stream pauses at its quota and stays open
duration: 100s
cluster: {quotas: {streaming_pull: 100kB/s}}
assumptions: {quota_burst: 1s}
publishers: {source: {count: 5000, size: 10kB}}
expect: [work.deliveries >= 900, work.deliveries <= 1110, min(work.open_streams) == 1 from 1s]
---
name: QUOTA-2 PULL-4 Pull has a quota of its own
duration: 100s
cluster: {quotas: {pull: 100kB/s}}
assumptions: {quota_burst: 5s}
publishers: {source: {count: 5000, size: 10kB}}
consumers: {workers: {client: unary, max_messages: 10, handler: {time: 1ms}}}
expect: [work.deliveries >= 500, work.deliveries <= 1060]
---
# Each ack is a call of its own, so one a second gets through.
name: QUOTA-3 acks have a quota
duration: 100s
cluster: {quotas: {acknowledge: 1kB/s}}
assumptions: {quota_burst: 1s}
publishers: {source: {rate: 10/s, arrivals: even}}
expect: [work.acked >= 50, work.acked <= 102, work.expired_ack_deadlines > 0]
---
name: QUOTA-4 push has a quota
duration: 100s
cluster: {quotas: {push: 10kB/s}}
assumptions: {quota_burst: 1s}
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 5000, size: 900B}}
consumers: {workers: {client: http, handler: {time: 1ms}}}
expect: [work.deliveries >= 950, work.deliveries <= 1012]
---
# The last batch, of 1,000 at most, may overdraw.
name: QUOTA-5 each kind of export has a quota
duration: 100s
cluster: {quotas: {bigquery: 500kB/s, cloud_storage: 1MB/s}}
assumptions: {quota_burst: 1s}
subscriptions:
  work: {bigquery_config: {table: project.data.jobs}}
  files: {topic: jobs, cloud_storage_config: {bucket: archive}}
publishers: {source: {count: 15000, size: 10kB}}
consumers: null
expect:
  - work.deliveries >= 5000
  - work.deliveries <= 6050
  - files.deliveries >= 10000
  - files.deliveries <= 11100
---
name: QUOTA-6 STREAM-6 streams past the quota are not opened
cluster: {quotas: {open_streams: 3}}
publishers: {source: {count: 100, start: 1s}}
consumers: {workers: {replicas: 5}}
expect: [max(work.open_streams) == 3, work.acked == 100]
---
# The bucket holds two, and the third overdraws it.
name: QUOTA-7 seeks count as administrative calls
x-refusals: 1
cluster: {quotas: {admin_operations: 2/min}}
subscriptions: {work: {retain_acked_messages: true}}
publishers: {source: {count: 1}}
actions:
  - {type: seek, subscription: work, time: 0, at: 10s}
  - {type: seek, subscription: work, time: 0, at: 12s}
  - {type: seek, subscription: work, time: 0, at: 14s}
  - {type: seek, subscription: work, time: 0, at: 16s}
expect: [work.replayed == 3]
---
name: QUOTA-8 exactly-once delivers 3000 a second outside three regions
duration: 10s
cluster: {regions: {europe-west1: {}}, quotas: default}
assumptions: {quota_burst: 1s}
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 50000, size: 10B}}
consumers: {workers: {handler: {time: 1ms}}}
expect: [work.deliveries >= 32000, work.deliveries <= 33100]
---
name: QUOTA-9 its acks have a quota too
duration: 50s
cluster: {quotas: {exactly_once_acks: 2/s}}
assumptions: {quota_burst: 1s}
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {rate: 10/s, arrivals: even}}
expect: [work.acked >= 50, work.acked <= 103]
---
# One call with 100 receipts uses the quota of the next 99 s.
name: QUOTA-9 counts ack ids and not calls
duration: 50s
cluster: {quotas: {exactly_once_acks: 1/s}}
assumptions: {quota_burst: 1s}
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {count: 100}}
consumers: {workers: {client: java}}
expect: [work.succeeded == 100, work.acked == 0]
