name: PUSH-1 only five statuses are acks
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1}}
consumers: {workers: {client: http}}
faults: [{type: handler_errors, consumer: workers, share: 100%, status: 203, at: 0}]
expect: [work.acked == 0, work.push_errors >= 2, work.nacks >= 2]
---
name: PUSH-1 a failure answered with 204 is acked and lost
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1}}
consumers: {workers: {client: http}}
faults: [{type: handler_errors, consumer: workers, share: 100%, status: 204, at: 0}]
expect: [work.acked == 1, work.push_errors == 0, work.lost_acked == 1]
---
name: PUSH-2 PUSH-15 a success after the timeout has its effect but no ack
subscriptions: {work: {ack_deadline: 20s, push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1}}
consumers: {workers: {client: http, handler: {time: 25s}}}
expect:
  - work.push_timeouts == 1 to 20001ms
  - work.push_timeouts == 0 to 20s
  - work.succeeded == 1
  - work.duplicate_runs >= 2
  - work.acked == 0
---
name: PUSH-3 PUSH-4 failing everything leaves a request every 30 to 60 s
duration: 25m
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {rate: 5/s, arrivals: even}}
consumers: {workers: {client: http, handler: {time: 10ms, nack_share: 100%}}}
expect:
  - work.deliveries >= 20 from 5m
  - work.deliveries <= 41 from 5m
  - min(work.push_backoff) >= 30s from 5m
  - max(work.push_backoff) <= 60s
---
# 100 ms x 3125^0.2 is 500 ms. The failed share of 120 requests wanders, and the pause with it.
name: PUSH-4 PUSH-13 failing a fifth leaves about half a second
duration: 2h
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {rate: 5/s, arrivals: even}}
consumers: {workers: {client: http, handler: {time: 10ms, nack_share: 20%}}}
expect: [rate(work.deliveries) >= 1.6/s from 10m, rate(work.deliveries) <= 2.3/s from 10m]
---
name: PUSH-13 the pause has a base and a growth
assumptions: {push_backoff_base: 1s, push_backoff_growth: 5}
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 100}}
consumers: {workers: {client: http, handler: {time: 10ms, nack_share: 100%}}}
expect: [work.deliveries >= 47 from 1m, work.deliveries <= 49 from 1m]
---
name: PUSH-13 there is no pause under the threshold
assumptions: {push_backoff_threshold: 90%}
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {rate: 20/s, arrivals: even}}
consumers: {workers: {client: http, handler: {time: 10ms}}}
faults: [{type: handler_errors, consumer: workers, share: 20%, at: 1m}]
expect: [max(work.push_backoff) == 0, work.acked >= 5995]
---
# The pause is 60 s at most, so the retry policy's 100 s wins: 0, 101 and 202 s.
name: PUSH-5 CONF-2 the longer of the two waits applies
subscriptions:
  work: {retry_policy: {minimum_backoff: 100s, maximum_backoff: 100s}, push_config: {push_endpoint: "https://example.com/jobs"}}
publishers: {source: {count: 1}}
consumers: {workers: {client: http, handler: {nack_share: 100%}}}
expect: [work.deliveries == 3, work.deliveries == 1 from 202s to 202001ms]
---
name: PUSH-6 PUSH-14 the window starts at four and doubles each round trip
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1000}}
consumers: {workers: {client: http, concurrency: 1000}}
expect:
  - work.deliveries == 4 to 1s
  - work.deliveries == 8 from 1s to 2s
  - work.deliveries == 64 from 4s to 5s
---
# 16 are out at 2 s, and fail together.
name: PUSH-6 PUSH-14 failures of one round trip halve the window once
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1000}}
consumers: {workers: {client: http, concurrency: 1000, handler: {calls: db}}}
dependencies: {db: {time: 0}}
faults: [{type: dependency_outage, dependency: db, at: 2.5s, for: 1s}]
expect: [last(work.push_window) == 16 to 3s, last(work.push_window) == 8 to 3.1s]
---
name: PUSH-14 the first window and the decrease can be changed
assumptions: {push_initial_window: 8, push_window_decrease: 0.25}
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1000}}
consumers: {workers: {client: http, handler: {nack_share: 100%}}}
expect: [work.deliveries == 8 to 1s, last(work.push_window) == 2 to 1.1s]
---
# The window passes 3,000 within 5 s, and gains one in each of the remaining ten round trips at most.
name: PUSH-7 CONF-1 past 3000 the window grows linearly
duration: 10s
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 50000, size: 10B}}
consumers: {workers: {client: http, concurrency: 10000, handler: {time: 500ms}}}
expect: [max(work.push_window) > 3003, max(work.push_window) <= 3012]
---
name: PUSH-7 a slow endpoint is held at 3000
duration: 40s
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 50000, size: 10B}}
consumers: {workers: {client: http, concurrency: 10000, handler: {time: 2s}}}
expect: [last(work.push_window) == 3000, max(work.outstanding) <= 3001]
---
name: PUSH-10 the audience is the URL unless one is set
subscriptions:
  work:
    push_config:
      push_endpoint: https://example.com/jobs
      oidc_token: {service_account_email: pusher@example.iam.gserviceaccount.com}
publishers: {source: {count: 10}}
consumers: {workers: {client: http, audience: "https://example.com/jobs"}}
expect: [work.acked == 10, work.push_errors == 0]
---
name: PUSH-10 an audience in another case is refused
subscriptions:
  work:
    push_config:
      push_endpoint: https://example.com/jobs
      oidc_token: {service_account_email: pusher@example.iam.gserviceaccount.com, audience: Jobs}
publishers: {source: {count: 10}}
consumers: {workers: {client: http, audience: jobs}}
expect: [work.handler_runs == 0, work.push_rejected >= 4, last(work.backlog) == 10]
---
name: PUSH-11 without the token creator role no handler runs
subscriptions:
  work:
    missing_permissions: [token_creator]
    push_config:
      push_endpoint: https://example.com/jobs
      oidc_token: {service_account_email: pusher@example.iam.gserviceaccount.com}
publishers: {source: {count: 10}}
consumers: {workers: {client: http}}
expect: [work.handler_runs == 0, last(work.backlog) == 10]
---
name: PUSH-11 missing_permission takes the invoker role away for a while
duration: 30m
subscriptions:
  work:
    push_config:
      push_endpoint: https://example.com/jobs
      oidc_token: {service_account_email: pusher@example.iam.gserviceaccount.com}
publishers: {source: {count: 10, start: 1s}}
consumers: {workers: {client: http}}
faults: [{type: missing_permission, subscription: work, permission: invoker, at: 0, for: 2m}]
expect: [work.handler_runs == 0 to 2m, work.push_rejected >= 4, work.acked == 10]
---
name: PUSH-12 update_subscription turns push into pull and back
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {rate: 1/s, arrivals: even, start: 500ms, count: 280}}
consumers:
  workers: {client: http, handler: {time: 100ms}}
  pullers: {subscription: work, client: stream, start: 90s, stop: 3m, handler: {time: 100ms}}
actions:
  - {type: update_subscription, subscription: work, at: 1m, set: {push_config: null}}
  - type: update_subscription
    subscription: work
    at: 3m
    set: {push_config: {push_endpoint: "https://example.com/jobs"}}
expect:
  - work.deliveries == 0 from 1m to 90s
  - max(work.backlog) == 30
  - max(workers.utilization) == 0 from 1m to 3m
  - work.acked == 280
  - work.duplicate_runs == 0
---
name: PUSH-3 PUSH-6 timeouts alone start the pause and narrow the window
duration: 11s
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1}}
consumers: {workers: {client: http, handler: {no_reply_share: 100%}}}
expect: [work.push_errors == 0, min(work.push_backoff) >= 30s from 10s, last(work.push_window) == 2]
---
name: PUSH-13 the longest pause is drawn from 30 to 60 s
duration: 1h
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1}}
consumers: {workers: {client: http, handler: {nack_share: 100%}}}
expect:
  - min(work.push_backoff) >= 30s from 1s
  - min(work.push_backoff) < 35s from 1s
  - max(work.push_backoff) > 55s
  - max(work.push_backoff) <= 60s
---
# The tenth request is the first to fail, and the only one of its minute. 100 ms x 3125^0.1 is 224 ms.
name: PUSH-13 a quiet subscription is judged by its last ten requests
duration: 19m
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {rate: 30/h, arrivals: even}}
consumers: {workers: {client: http}}
faults: [{type: poison, topic: jobs, count: 1, fails: 1, at: 17m}]
expect: [work.push_errors == 1, max(work.push_backoff) > 223ms, max(work.push_backoff) < 224ms]
---
name: PUSH-10 an endpoint that checks the audience refuses a request with no token
duration: 10s
subscriptions: {work: {push_config: {push_endpoint: "https://example.com/jobs"}}}
publishers: {source: {count: 1}}
consumers: {workers: {client: http, audience: "https://example.com/jobs"}}
expect: [work.push_rejected == 1, work.handler_runs == 0]
