name: ARCH-2 assignment_outage stops only clients that have no forwarder yet
subscriptions: {late: {topic: jobs}}
publishers: {source: {rate: 10/s, arrivals: even, count: 2000}}
consumers:
  newcomers: {subscription: late, client: stream, start: 90s, concurrency: 100, handler: {time: 10ms}}
faults: [{type: assignment_outage, at: 1m, for: 1m}]
expect:
  - source.publish_retries == 0
  - work.acked == 600 from 1m to 2m
  - late.deliveries == 0 to 2m
  - late.acked == 2000
---
name: ARCH-4 router_loss of some goes unnoticed
publishers: {source: {rate: 10/s, arrivals: even, count: 2000}}
faults: [{type: router_loss, count: 2, at: 1m, for: 1m}]
expect: [jobs.published == 600 from 1m to 2m, source.publish_failed == 0]
---
name: ARCH-1 ARCH-4 PUB-7 router_loss of all takes no request in and loses nothing
duration: 10m
publishers: {source: {rate: 10/s, arrivals: even, count: 2000}}
consumers: {workers: {concurrency: 5, flow_control: {max_outstanding_messages: 5}}}
faults: [{type: router_loss, count: 3, at: 60.05s, for: 1m}]
expect:
  - jobs.published == 0 from 61s to 2m
  - work.acked == 0 from 61s to 2m
  - work.succeeded == 2000
  - source.publish_retries >= 600
  - source.publish_failed == 0
  - jobs.published == 2000
---
# 10 ms there, 30 ms to write, 10 ms back.
name: ARCH-7 ARCH-8 a publish waits for two zones and not for a slow third
cluster: {latency: {network: 10ms, storage: 30ms}}
publishers: {source: {rate: 1/s, arrivals: even, start: 1s}}
faults:
  - {type: slow_storage, zone: a, factor: 10, at: 1m}
  - {type: slow_storage, zone: b, factor: 5, at: 2m}
expect:
  - max(source.publish_latency) == 50ms to 2m
  - mean(source.publish_latency) == 170ms from 121s
  - max(work.end_to_end_latency) == 1050ms to 2m
---
name: ARCH-15 a quorum of three waits for all
cluster: {write_quorum: 3, latency: {storage: 30ms}}
publishers: {source: {rate: 1/s, arrivals: even, start: 1s}}
faults: [{type: slow_storage, zone: a, factor: 10, at: 0}]
expect: [mean(source.publish_latency) == 300ms]
---
name: ARCH-10 every subscription gets every message
subscriptions: {second: {topic: jobs}, third: {topic: jobs}}
publishers: {source: {rate: 10/s, count: 1000}}
expect: [work.acked == 1000, last(second.backlog) == 1000, last(third.backlog_bytes) == 1MB]
---
name: ARCH-12 zone_loss of one zone loses nothing even with its disks
publishers: {source: {rate: 10/s, arrivals: even, count: 2000}}
consumers: {workers: {start: 90s}}
faults: [{type: zone_loss, zone: b, destroy: true, at: 1m, for: 2m}]
expect: [work.succeeded == 2000, work.dropped == 0, source.publish_failed == 0, work.succeeded > 1500 to 3m]
---
name: ARCH-16 with two zones down nothing is stored but the rest is delivered
publishers: {source: {rate: 10/s, arrivals: even, count: 1000}}
consumers: {workers: {start: 80s}}
faults:
  - {type: zone_loss, zone: a, destroy: true, at: 59.95s, for: 2m}
  - {type: zone_loss, zone: b, destroy: true, at: 59.95s, for: 2m}
expect: [jobs.published == 0 from 1m to 179s, work.succeeded == 600 to 179s, work.succeeded == 1000, work.lost == 0]
---
name: ARCH-16 messages are gone with their last copy
publishers: {source: {count: 100}}
consumers: {workers: {start: 4m}}
faults:
  - {type: zone_loss, zone: a, destroy: true, at: 1m, for: 2m}
  - {type: zone_loss, zone: b, destroy: true, at: 70s, for: 2m}
  - {type: zone_loss, zone: c, destroy: true, at: 80s, for: 2m}
expect: [work.dropped == 0 to 80s, work.dropped_by_storage_loss == 100, work.lost == 100]
---
name: ARCH-16 three zones that are only down lose nothing
publishers: {source: {count: 100}}
consumers: {workers: {start: 2m}}
faults:
  - {type: zone_loss, zone: a, at: 1m, for: 2m}
  - {type: zone_loss, zone: b, at: 1m, for: 2m}
  - {type: zone_loss, zone: c, at: 1m, for: 2m}
expect: [work.deliveries == 0 to 3m, work.succeeded == 100]
---
name: ARCH-16 a zone that has returned catches up
publishers: {source: {count: 100, start: 20s}}
consumers: {workers: {start: 4m}}
faults:
  - {type: zone_loss, zone: a, at: 10s, for: 20s}
  - {type: zone_loss, zone: b, destroy: true, at: 2m, for: 20s}
  - {type: zone_loss, zone: c, destroy: true, at: 2m, for: 20s}
expect: [work.dropped == 0, work.succeeded == 100]
---
name: ARCH-16 but not at once
assumptions: {zone_catch_up: 3m}
publishers: {source: {count: 100, start: 20s}}
consumers: {workers: {start: 4m}}
faults:
  - {type: zone_loss, zone: a, at: 10s, for: 20s}
  - {type: zone_loss, zone: b, destroy: true, at: 2m, for: 20s}
  - {type: zone_loss, zone: c, destroy: true, at: 2m, for: 20s}
expect: [work.dropped_by_storage_loss == 100]
---
name: ARCH-16 a message waits while its only copies are down
assumptions: {zone_catch_up: 3m}
publishers: {source: {count: 100, start: 20s}}
consumers: {workers: {start: 90s}}
faults:
  - {type: zone_loss, zone: a, at: 10s, for: 20s}
  - {type: zone_loss, zone: b, at: 1m, for: 2m}
  - {type: zone_loss, zone: c, at: 1m, for: 2m}
expect: [work.deliveries == 0 to 3m, work.succeeded == 100]
---
# At 60.05 s, ten are leased and ten were acked in the last second.
name: ARCH-5 ARCH-17 forwarder_crash forgets leases and the last second of acks
cluster: {regions: {us-central1: {forwarders: 1}}}
publishers: {source: {rate: 10/s, arrivals: even, count: 601}}
faults: [{type: forwarder_crash, at: 60.05s, for: 10s}]
expect:
  - work.replayed == 10
  - work.duplicate_runs >= 10
  - work.duplicate_runs <= 20
  - work.succeeded == 601
  - last(work.backlog) == 0
---
name: ARCH-17 how many acks it forgets can be changed
cluster: {regions: {us-central1: {forwarders: 1}}}
assumptions: {forgotten_acks: 5s}
publishers: {source: {rate: 10/s, arrivals: even, count: 601}}
faults: [{type: forwarder_crash, at: 60.05s, for: 10s}]
expect: [work.replayed == 50]
---
name: ARCH-17 exactly-once state survives it
cluster: {regions: {us-central1: {forwarders: 1}}}
subscriptions: {work: {enable_exactly_once_delivery: true}}
publishers: {source: {rate: 10/s, arrivals: even, count: 590}}
faults: [{type: forwarder_crash, at: 60.05s, for: 10s}]
expect: [work.replayed == 0, work.deliveries == 590]
---
# Among forty streams, some are on the five forwarders that go.
name: ARCH-3 ARCH-6 ARCH-17 streams move after the reassignment time
assumptions: {reassignment: 20s}
publishers: {source: {rate: 10/s, arrivals: even, count: 2000}}
consumers: {workers: {replicas: 40}}
faults: [{type: forwarder_crash, count: 5, at: 1m}]
expect:
  - min(work.open_streams) == 40 from 1s to 1m
  - max(work.open_streams) < 20 from 1m to 80s
  - min(work.open_streams) == 40 from 100s
  - work.succeeded == 2000
---
name: ARCH-18 by default a publish takes about 20 ms and 100 ms at p99
cluster: {latency: null}
publishers: {source: {rate: 100/s}}
expect:
  - p50(source.publish_latency) >= 16ms
  - p50(source.publish_latency) <= 25ms
  - p99(source.publish_latency) >= 80ms
  - p99(source.publish_latency) <= 125ms
---
name: ARCH-11 subscribers in the region of a message come first
cluster: {regions: {us-central1: {}, europe-west1: {}}}
publishers: {source: {rate: 10/s, start: 1s}}
consumers:
  distant: {subscription: work, region: europe-west1, client: stream, handler: {time: 1s}}
expect: [max(distant.held) == 0, work.cross_region_bytes == 0]
---
name: ARCH-11 COST-6 then the nearest region with room
cluster: {regions: {us-central1: {}, europe-west1: {}, us-east1: {}}}
publishers: {source: {count: 15, start: 1s}}
consumers:
  workers: {flow_control: {max_outstanding_messages: 10}}
  distant: {subscription: work, region: europe-west1, client: stream, handler: {time: 1s}}
  nearby: {subscription: work, region: us-east1, client: stream, concurrency: 5, handler: {time: 1s}}
expect:
  - max(nearby.held) == 5
  - max(distant.held) == 0
  - work.cross_region_bytes >= 5000
  - work.cross_region_bytes <= 5250
  - max(work.end_to_end_latency) == 1050ms
---
name: ARCH-13 ARCH-14 region_loss holds its messages and spares the others
duration: 10m
cluster: {regions: {us-central1: {}, europe-west1: {}}}
publishers:
  source: {rate: 1/s, arrivals: even, count: 200}
  european: {topic: jobs, region: europe-west1, rate: 1/s, arrivals: even, count: 100}
consumers: {workers: {start: 90s}}
faults: [{type: region_loss, region: europe-west1, at: 59.5s, for: 4m}]
expect:
  - work.succeeded == 200 to 299s
  - jobs.published == 260 to 299s
  - source.publish_retries == 0
  - work.succeeded == 300
---
name: ARCH-13 its subscribers do not fail over
cluster: {regions: {us-central1: {}, europe-west1: {}}}
publishers: {source: {rate: 1/s, arrivals: even, count: 200}}
consumers: {workers: {region: europe-west1}}
faults: [{type: region_loss, region: europe-west1, at: 59.5s, for: 2m}]
expect: [work.deliveries == 0 from 1m to 179s, work.succeeded == 200]
---
name: ARCH-13 retention runs on meanwhile
duration: 20m
subscriptions: {work: {message_retention_duration: 10m}}
publishers: {source: {count: 10}}
consumers: {workers: {start: 2m}}
faults: [{type: region_loss, region: us-central1, at: 1m, for: 15m}]
expect: [work.lost == 10, work.deliveries == 0]
---
name: ORD-1 each publisher keeps its order whatever the region
cluster: {regions: {us-central1: {}, europe-west1: {}}}
subscriptions: {work: {enable_message_ordering: true}}
publishers:
  source: {rate: 5/s, count: 500, ordering_keys: {count: 3}}
  european: {topic: jobs, region: europe-west1, rate: 5/s, count: 500, ordering_keys: {count: 3}}
consumers: {workers: {replicas: 2, handler: {time: {exponential: 50ms}}}}
expect: [work.succeeded == 1000, work.out_of_order == 0]
---
name: LOC-1 LOC-2 a publish travels to the nearest allowed region and needs it
cluster: {regions: {us-central1: {}, europe-west1: {}, us-east1: {}}}
topics: {jobs: {message_storage_policy: {allowed_persistence_regions: [europe-west1, us-east1]}}}
publishers: {source: {rate: 1/s, arrivals: even, count: 100}}
consumers: {workers: {region: us-east1}}
faults: [{type: region_loss, region: us-east1, at: 59.5s, for: 1m}]
expect:
  - mean(source.publish_latency) == 100ms to 1m
  - jobs.published == 0 from 1m to 119s
  - jobs.forwarded_bytes >= 100kB
  - work.cross_region_bytes == 0
---
name: LOC-3 enforce_in_transit refuses publishers and subscribers elsewhere
cluster: {regions: {us-central1: {}, europe-west1: {}}}
topics:
  jobs: {message_storage_policy: {allowed_persistence_regions: [europe-west1], enforce_in_transit: true}}
publishers:
  source: {count: 10}
  european: {topic: jobs, region: europe-west1, count: 5}
expect: [source.publish_failed == 10, source.publish_retries == 0, jobs.published == 5, work.deliveries == 0]
---
name: LOC-3 and stalls a push
cluster: {regions: {us-central1: {}, europe-west1: {}}}
topics:
  jobs: {message_storage_policy: {allowed_persistence_regions: [europe-west1], enforce_in_transit: true}}
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {region: europe-west1, count: 5}}
consumers: {workers: {client: http}}
expect: [work.handler_runs == 0, last(work.backlog) == 5]
---
name: ORD-12 a keyed publish is not forwarded
cluster: {regions: {us-central1: {}, europe-west1: {}}}
topics: {jobs: {message_storage_policy: {allowed_persistence_regions: [europe-west1]}}}
publishers: {source: {count: 10, ordering_keys: {count: 1000}}}
expect: [source.publish_failed == 10, source.publish_retries == 0, jobs.published == 0]
---
# Each message goes to another stream, and about half of the streams are on the forwarder that goes.
name: ARCH-17 a crash forgets only that forwarder's acks
cluster: {regions: {us-central1: {forwarders: 2}}}
assumptions: {forgotten_acks: 2m}
publishers: {source: {rate: 2/s, arrivals: even, count: 100}}
consumers: {workers: {replicas: 100, handler: {time: 100ms}}}
faults: [{type: forwarder_crash, at: 1m}]
expect: [work.replayed > 30, work.replayed < 70]
---
# Zone a missed the message, and the two that have it go before a has caught up.
name: ARCH-16 a zone cannot catch up from zones that are down
publishers: {source: {count: 1, start: 30s}}
consumers: {workers: {start: 3m}}
faults:
  - {type: zone_loss, zone: a, at: 0, for: 1m}
  - {type: zone_loss, zone: b, at: 70s, for: 200s}
  - {type: zone_loss, zone: c, at: 70s, for: 200s}
expect: [work.deliveries == 0 to 270s, work.acked == 1]
---
# The quorum is reached at 1 s, and zone c would have its copy at 100 s.
name: ARCH-8 the third copy is no help until it is written
cluster: {latency: {storage: 1s}}
publishers: {source: {count: 1}}
consumers: null
faults:
  - {type: slow_storage, zone: c, factor: 100, at: 0}
  - {type: zone_loss, zone: a, destroy: true, at: 10s}
  - {type: zone_loss, zone: b, destroy: true, at: 10s}
expect: [jobs.published == 1, work.dropped_by_storage_loss == 1]
---
name: PUB-4 ARCH-4 a write outlives its router, and the retry makes a duplicate
cluster: {regions: {us-central1: {routers: 1}}, latency: {storage: 1s}}
publishers: {source: {count: 1}}
faults: [{type: router_loss, at: 500ms, for: 100ms}]
expect: [source.publish_retries == 1, jobs.published == 2, work.duplicate_runs == 1]
---
name: ARCH-11 the subscribers of a message's own region come first, in any region
cluster: {regions: {us-central1: {}, us-east1: {}}}
publishers: {source: {count: 10, start: 1s, region: us-east1}}
consumers: {near: {subscription: work, client: stream, region: us-east1, handler: {time: 100ms}}}
expect: [work.acked == 10, work.cross_region_bytes == 0]
---
name: ARCH-5 ARCH-13 an ack cannot reach a message in a lost region
cluster: {regions: {us-central1: {}, us-east1: {}}}
subscriptions: {work: {ack_deadline: 600s}}
publishers: {source: {count: 1}}
consumers: {workers: {region: us-east1, handler: {time: 5s}}}
faults: [{type: region_loss, region: us-central1, at: 2s, for: 1m}]
expect: [work.succeeded == 1, work.acked == 0]
---
name: ARCH-13 a region is down until the last of two faults ends
duration: 8m
publishers: {source: {count: 1, start: 4m}}
faults: [{type: region_loss, at: 1m, for: 2m}, {type: region_loss, at: 2m, for: 3m}]
expect: [jobs.published == 0 to 5m, jobs.published == 1]
---
name: ARCH-17 a second crash takes forwarders that are still up
publishers: {source: {count: 1, start: 3m}}
faults: [{type: forwarder_crash, count: 3, at: 1m}, {type: forwarder_crash, count: 3, at: 2m}]
expect: [jobs.published == 0, max(work.open_streams) == 0 from 2m]
---
name: ARCH-13 the loss of a zone spares its namesake in another region
cluster: {regions: {us-central1: {}, us-east1: {}}}
publishers: {source: {count: 1}}
consumers: {workers: {region: us-east1, zones: [a]}}
faults: [{type: zone_loss, region: us-central1, zone: a, at: 1m}]
expect: [min(workers.replicas) == 1]
---
name: ARCH-7 slow_storage without a zone slows the quorum
cluster: {latency: {storage: 1s}}
publishers: {source: {count: 1}}
faults: [{type: slow_storage, factor: 3, at: 0}]
expect: [max(source.publish_latency) == 3s]
