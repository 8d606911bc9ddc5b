name: EXP-4 EXP-8 BigQuery writes a batch after 100 ms
subscriptions: {work: {bigquery_config: {table: project.data.jobs}}}
publishers: {source: {count: 10}}
consumers: null
expect: [work.acked == 0 to 100ms, work.acked == 10 to 101ms, work.succeeded == 10, last(work.unfinished) == 0]
---
name: EXP-8 a full batch does not wait
assumptions: {bigquery_batch_size: 4, bigquery_batch_wait: 5s}
subscriptions: {work: {bigquery_config: {table: project.data.jobs}}}
publishers: {source: {count: 10, rate: 10/s, arrivals: even}}
consumers: null
expect: [work.acked == 4 to 301ms, work.acked == 8 to 5.8s, work.acked == 10 to 5801ms]
---
name: EXP-2 EXP-4 rows with unknown fields stay in the backlog and slow the rest
subscriptions:
  work: {bigquery_config: {table: project.data.jobs, use_table_schema: true, unknown_fields_share: 100%}}
publishers: {source: {count: 10}}
consumers: null
expect: [work.acked == 0, work.nacks >= 4, last(work.backlog) == 10, max(work.push_backoff) >= 30s]
---
name: EXP-4 drop_unknown_fields writes them
subscriptions:
  work:
    bigquery_config:
      {table: project.data.jobs, use_table_schema: true, unknown_fields_share: 100%, drop_unknown_fields: true}
publishers: {source: {count: 10}}
consumers: null
expect: [work.acked == 10, work.nacks == 0]
---
name: EXP-2 EXP-3 with a dead-letter topic they are forwarded without a pause
topics: {dead: {}}
subscriptions:
  work:
    bigquery_config: {table: project.data.jobs, use_table_schema: true, unknown_fields_share: 100%}
    dead_letter_policy: {dead_letter_topic: dead}
  explained: {topic: dead, filter: "attributes:CloudPubSubDeadLetterSourceDeliveryErrorMessage"}
publishers: {source: {count: 10}}
consumers: null
expect: [work.dead_lettered == 10 to 10s, work.nacks == 50, max(work.push_backoff) == 0, explained.enqueued == 10]
---
name: EXP-5 EXP-6 EXP-8 a file shows after five minutes and no lease expires
duration: 11m
subscriptions: {work: {cloud_storage_config: {bucket: archive}}}
publishers: {source: {rate: 1/s, arrivals: even, count: 400}}
consumers: null
expect:
  - work.succeeded == 0 to 299s
  - work.acked >= 300 to 301s
  - work.acked <= 301 to 599s
  - work.acked == 400
  - work.expired_ack_deadlines == 0
---
name: EXP-5 a file closes at its count
subscriptions: {work: {cloud_storage_config: {bucket: archive, max_messages: 1000}}}
publishers: {source: {rate: 100/s, arrivals: even, count: 2500}}
consumers: null
expect: [work.acked == 0 to 9.99s, work.acked == 1000 to 10s, work.acked == 2000]
---
name: EXP-5 a file closes at its size and may overshoot
subscriptions: {work: {cloud_storage_config: {bucket: archive, max_bytes: 2500}}}
publishers: {source: {rate: 1/s, arrivals: even, count: 10}}
consumers: null
expect: [work.acked == 3 to 3s, work.acked == 9]
---
name: EXP-7 EXP-8 destination_error stops an export and uses no attempts
duration: 10m
topics: {dead: {}}
subscriptions:
  work: {bigquery_config: {table: project.data.jobs}, dead_letter_policy: {dead_letter_topic: dead}}
publishers: {source: {rate: 1/s, arrivals: even, count: 400}}
consumers: null
faults: [{type: destination_error, subscription: work, state: permission_denied, at: 59.5s, for: 5m}]
expect: [work.acked == 60 to 359s, work.dead_lettered == 0, work.acked == 400]
---
name: ORD-13 BigQuery gets a key in order
subscriptions: {work: {bigquery_config: {table: project.data.jobs}, enable_message_ordering: true}}
publishers: {source: {rate: 50/s, count: 1000, ordering_keys: {count: 5}}}
consumers: null
expect: [work.acked == 1000, work.out_of_order == 0]
---
name: EXP-5 a file closes as soon as it reaches its size
duration: 1m
subscriptions: {work: {cloud_storage_config: {bucket: archive, max_bytes: 10kB}}}
publishers: {source: {count: 10}}
consumers: null
expect: [work.acked == 10 to 1s]
