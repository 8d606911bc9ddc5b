name: CLI-23 java acks on its tick
consumers: {workers: {client: java, handler: {time: 1.03s}}}
expect: [max(work.ack_latency) == 1.1s]
---
name: CLI-23 node acks after 100 ms
consumers: {workers: {client: node, handler: {time: 1.03s}}}
expect: [max(work.ack_latency) == 1.13s]
---
# The first goes alone, and the rest in hundreds.
name: CLI-23 an idle python acks at once
publishers: {source: {count: 251}}
consumers: {workers: {client: python, concurrency: 251, handler: {time: 1.03s}}}
expect: [work.acked >= 1 to 1031ms, work.ack_calls == 4, max(work.ack_latency) <= 1.04s]
---
name: CLI-23 go's acks wait for the call before them
consumers: {workers: {client: go}}
faults: [{type: network, consumer: workers, calls: [modack], delay: 3s, at: 0}]
expect: [max(work.ack_latency) == 3.1s]
---
name: CLI-23 java's do not
consumers: {workers: {client: java}}
faults: [{type: network, consumer: workers, calls: [modack], delay: 3s, at: 0}]
expect: [max(work.ack_latency) == 1.1s]
---
name: CLI-56 cpp acks at once, one to a call
publishers: {source: {count: 10}}
consumers: {workers: {client: cpp, concurrency: 10, handler: {time: 1.03s}}}
expect: [work.ack_calls == 10, max(work.ack_latency) == 1.03s]
---
name: CLI-24 java sends 1000 ids to a call
publishers: {source: {count: 5500}}
consumers: {workers: {client: java, concurrency: 6000, flow_control: {max_outstanding_messages: 6000}}}
expect: [work.ack_calls == 6]
---
name: CLI-24 go sends 2500
publishers: {source: {count: 5500}}
consumers: {workers: {client: go, flow_control: {max_outstanding_messages: 6000}}}
expect: [work.ack_calls == 3]
---
name: CLI-24 node sends 2999
publishers: {source: {count: 5500}}
consumers: {workers: {client: node, flow_control: {max_outstanding_messages: 6000}}}
expect: [work.ack_calls == 2]
---
name: CLI-25 java sends an ack again after UNAVAILABLE
consumers: {workers: {client: java}}
faults: [{type: router_loss, count: 3, at: 500ms, for: 2s}]
expect: [work.acked == 1 from 2.5s to 5s, work.deliveries == 1]
---
name: CLI-25 go drops it
consumers: {workers: {client: go}}
faults: [{type: router_loss, count: 3, at: 500ms, for: 2s}]
expect: [work.acked == 0 to 10s, work.duplicate_runs == 1]
---
name: CLI-25 python shuts down when its retries run out
consumers: {workers: {client: python}}
faults: [{type: router_loss, count: 3, at: 500ms, for: 2m}]
expect: [workers.restarts == 1, work.acked == 1]
---
name: CLI-25 an ack that is lost is not sent again
consumers: {workers: {client: java}}
faults: [{type: network, consumer: workers, calls: [ack], loss: 100%, at: 0, for: 5s}]
expect: [work.expired_ack_deadlines == 1 from 10100ms to 10101ms, work.duplicate_runs == 1]
---
name: CLI-26 exactly-once raises the extension to 60 s
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: go, handler: {time: 1m}}}
faults: [{type: consumer_crash, consumer: workers, at: 1s, for: forever}]
expect: [work.expired_ack_deadlines == 1 from 60100ms to 60101ms]
---
name: CLI-26 unless a shortest one is set
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: go, lease: {min_extension_period: 20s}, handler: {time: 1m}}}
faults: [{type: consumer_crash, consumer: workers, at: 1s, for: forever}]
expect: [work.expired_ack_deadlines == 1 from 20100ms to 20101ms]
---
name: CLI-17 CLI-26 a lower cap wins in node
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: node, lease: {max_extension_period: 20s}, handler: {time: 1m}}}
faults: [{type: consumer_crash, consumer: workers, at: 150ms, for: forever}]
expect: [work.expired_ack_deadlines == 1 from 20100ms to 20101ms]
---
name: CLI-17 CLI-26 and loses in go
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: go, lease: {max_extension_period: 20s}, handler: {time: 1m}}}
faults: [{type: consumer_crash, consumer: workers, at: 150ms, for: forever}]
expect: [work.expired_ack_deadlines == 1 from 60100ms to 60101ms]
---
name: CLI-27 node raises its streams' deadline
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {probe: {topic: jobs, count: 1, start: 5s}}
consumers: {workers: {client: node}}
faults: [{type: consumer_crash, consumer: workers, at: 5050ms, for: forever}]
expect: [work.expired_ack_deadlines == 1 from 65s to 65001ms]
---
name: CLI-56 so does cpp
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {probe: {topic: jobs, count: 1, start: 5s}}
consumers: {workers: {client: cpp}}
faults: [{type: consumer_crash, consumer: workers, at: 5050ms, for: forever}]
expect: [work.expired_ack_deadlines == 1 from 65s to 65001ms]
---
name: CLI-28 under exactly-once a run waits for its receipt
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: java}}
expect: [max(work.end_to_end_latency) == 1.1s]
---
name: CLI-28 and is dropped if that is refused
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: java}}
faults: [{type: network, consumer: workers, calls: [modack], delay: 70s, at: 0}]
expect: [work.handler_runs == 0, work.deliveries == 5]
---
# It leaves at 1.2 s, times out after 60 s, and is sent again 100 ms later.
name: CLI-29 under exactly-once a lost ack is sent again
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: java, lease: {min_extension_period: 2m}}}
faults: [{type: network, consumer: workers, calls: [ack], loss: 100%, at: 0, for: 5s}]
expect: [work.acked == 1 from 61300ms to 61301ms, work.deliveries == 1]
---
# The lease runs out during the pause, and its copy needs the only slot.
name: CLI-30 java gives a lease up when its renewal is refused
duration: 2m
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: java, flow_control: {max_outstanding_messages: 1}, handler: {time: 5m}}}
faults: [{type: consumer_pause, consumer: workers, at: 1s, for: 70s}]
expect: [work.handler_runs == 1 from 71s to 72s]
---
name: CLI-30 go carries on
duration: 2m
subscriptions: {work: {enable_exactly_once_delivery: true}}
consumers: {workers: {client: go, flow_control: {max_outstanding_messages: 1}, handler: {time: 5m}}}
faults: [{type: consumer_pause, consumer: workers, at: 1s, for: 70s}]
expect: [work.handler_runs == 1, work.deliveries == 2]
---
# The message is dropped before it can come again, so there is only one ack. One that arrives is refused.
name: CLI-29 go still sends an ack after seven minutes
duration: 20m
subscriptions:
  work: {enable_exactly_once_delivery: true, message_retention_duration: 10m, retry_policy: {minimum_backoff: 10m}}
consumers: {workers: {client: go}}
faults: [{type: network, consumer: workers, calls: [ack], loss: 100%, at: 0, for: 7m}]
expect: [work.deliveries == 1, work.failed_acks == 1]
---
name: CLI-29 go gives up on an ack after ten minutes
duration: 20m
subscriptions:
  work: {enable_exactly_once_delivery: true, message_retention_duration: 10m, retry_policy: {minimum_backoff: 10m}}
consumers: {workers: {client: go}}
faults: [{type: network, consumer: workers, calls: [ack], loss: 100%, at: 0, for: 602s}]
expect: [work.deliveries == 1, work.failed_acks == 0]
