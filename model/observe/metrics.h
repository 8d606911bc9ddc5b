// The catalogue of metrics. Expectations, reports, the dashboard and the docs all read it, so a new metric
// is one row here and the line of the model that moves it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace pubsim {

enum class SubjectKind : uint8_t { kSubscription, kTopic, kPublisher, kConsumer, kDependency };
inline constexpr int kSubjectKindCount = 5;

enum class MetricKind : uint8_t { kCounter, kGauge, kDistribution };

// Results give times in seconds, sizes in bytes, and shares from 0 to 1.
enum class Unit : uint8_t { kCount, kBytes, kSeconds, kShare };

// ROW(constant, name, subject, kind, unit, meaning), grouped by subject.
// clang-format off
#define PUBSIM_METRICS(ROW) \
  ROW(kEnqueued, "enqueued", kSubscription, kCounter, kCount, "Messages that entered the subscription") \
  ROW(kDeliveries, "deliveries", kSubscription, kCounter, kCount, "Messages sent out, repeats included") \
  ROW(kDeliveredBytes, "delivered_bytes", kSubscription, kCounter, kBytes, "Billable bytes sent out (COST-3)") \
  ROW(kAcked, "acked", kSubscription, kCounter, kCount, "Messages settled by an ack") \
  ROW(kAckCalls, "ack_calls", kSubscription, kCounter, kCount, "Acknowledge calls") \
  ROW(kHandlerRuns, "handler_runs", kSubscription, kCounter, kCount, "Handler runs started, one for each message") \
  ROW(kSucceeded, "succeeded", kSubscription, kCounter, kCount, "Distinct events whose handler finished well") \
  ROW(kFiltered, "filtered", kSubscription, kCounter, kCount, "Messages that the filter kept out") \
  ROW(kFilteredBytes, "filtered_bytes", kSubscription, kCounter, kBytes, "Billable bytes that the filter kept out (COST-4)") \
  ROW(kRedeliveries, "redeliveries", kSubscription, kCounter, kCount, "Deliveries of a message beyond its first") \
  ROW(kNacks, "nacks", kSubscription, kCounter, kCount, "Leases ended by a nack, a push error or a failed export") \
  ROW(kExpiredAckDeadlines, "expired_ack_deadlines", kSubscription, kCounter, kCount, "Leases that ran out") \
  ROW(kLateAcks, "late_acks", kSubscription, kCounter, kCount, "Acks that came after their lease had ended") \
  ROW(kFailedAcks, "failed_acks", kSubscription, kCounter, kCount, "Acks that were refused") \
  ROW(kModackCalls, "modack_calls", kSubscription, kCounter, kCount, "ModifyAckDeadline calls, with receipts and without nacks") \
  ROW(kModackMessages, "modack_messages", kSubscription, kCounter, kCount, "Ack ids in those calls") \
  ROW(kPullRequests, "pull_requests", kSubscription, kCounter, kCount, "Unary Pull calls") \
  ROW(kDeadLettered, "dead_lettered", kSubscription, kCounter, kCount, "Messages forwarded to the dead-letter topic") \
  ROW(kHealthyDeadLettered, "healthy_dead_lettered", kSubscription, kCounter, kCount, "Dead letters that were not poison") \
  ROW(kSeeks, "seeks", kSubscription, kCounter, kCount, "Seek calls") \
  ROW(kReplayed, "replayed", kSubscription, kCounter, kCount, "Settled messages that came back: by a seek, a key's cascade, a forgotten ack or a duplicate delivery") \
  ROW(kPurged, "purged", kSubscription, kCounter, kCount, "Messages settled by a seek") \
  ROW(kDropped, "dropped", kSubscription, kCounter, kCount, "Messages that the service threw away") \
  ROW(kDroppedByRetention, "dropped_by_retention", kSubscription, kCounter, kCount, "Dropped as too old") \
  ROW(kDroppedByDeletion, "dropped_by_deletion", kSubscription, kCounter, kCount, "Dropped when the subscription was deleted, was detached or expired") \
  ROW(kDroppedByStorageLoss, "dropped_by_storage_loss", kSubscription, kCounter, kCount, "Dropped with their last copy") \
  ROW(kLost, "lost", kSubscription, kCounter, kCount, "Events that entered, never succeeded and can no longer be reached") \
  ROW(kLostDropped, "lost_dropped", kSubscription, kCounter, kCount, "Lost by being dropped") \
  ROW(kLostPurged, "lost_purged", kSubscription, kCounter, kCount, "Lost to a seek") \
  ROW(kLostAcked, "lost_acked", kSubscription, kCounter, kCount, "Lost by an ack without success") \
  ROW(kLostDeadLettered, "lost_dead_lettered", kSubscription, kCounter, kCount, "Lost to a dead-letter topic that keeps nothing") \
  ROW(kPoisonRuns, "poison_runs", kSubscription, kCounter, kCount, "Handler runs that choked on poison") \
  ROW(kDuplicateRuns, "duplicate_runs", kSubscription, kCounter, kCount, "Good finishes beyond an event's first") \
  ROW(kDuplicateEffects, "duplicate_effects", kSubscription, kCounter, kCount, "Duplicate runs of a handler that is not idempotent") \
  ROW(kOutOfOrder, "out_of_order", kSubscription, kCounter, kCount, "Events that first succeeded before an earlier event of their key") \
  ROW(kPushErrors, "push_errors", kSubscription, kCounter, kCount, "Push requests answered with a failure, rejections included") \
  ROW(kPushRejected, "push_rejected", kSubscription, kCounter, kCount, "Push requests turned away before any handler ran") \
  ROW(kPushTimeouts, "push_timeouts", kSubscription, kCounter, kCount, "Push requests not answered within the ack deadline") \
  ROW(kCrossRegionBytes, "cross_region_bytes", kSubscription, kCounter, kBytes, "Bytes delivered to another region (COST-6)") \
  ROW(kUnfinished, "unfinished", kSubscription, kGauge, kCount, "Events created for the subscription that have not succeeded") \
  ROW(kBacklog, "backlog", kSubscription, kGauge, kCount, "Unacked messages, leased ones included") \
  ROW(kBacklogBytes, "backlog_bytes", kSubscription, kGauge, kBytes, "Their size") \
  ROW(kOutstanding, "outstanding", kSubscription, kGauge, kCount, "Messages under a lease") \
  ROW(kOldestUnackedAge, "oldest_unacked_age", kSubscription, kGauge, kSeconds, "Age of the oldest unacked message") \
  ROW(kBlockedKeys, "blocked_keys", kSubscription, kGauge, kCount, "Ordering keys with messages waiting behind an unacked one") \
  ROW(kOpenStreams, "open_streams", kSubscription, kGauge, kCount, "Open StreamingPull connections") \
  ROW(kPushWindow, "push_window", kSubscription, kGauge, kCount, "Push requests allowed at once") \
  ROW(kPushBackoff, "push_backoff", kSubscription, kGauge, kSeconds, "The pause between push requests") \
  ROW(kStoredBytes, "stored_bytes", kSubscription, kGauge, kBytes, "Bytes billed as storage: retained acks, snapshots, and backlog older than a day (COST-5)") \
  ROW(kHealthScore, "health_score", kSubscription, kGauge, kCount, "How many of the five health criteria hold") \
  ROW(kHealthSeekRequests, "health_seek_requests", kSubscription, kGauge, kCount, "1 without a seek in ten minutes (HEALTH-1)") \
  ROW(kHealthNackRequests, "health_nack_requests", kSubscription, kGauge, kCount, "1 without a nack in ten minutes (HEALTH-2)") \
  ROW(kHealthExpiredAckDeadlines, "health_expired_ack_deadlines", kSubscription, kGauge, kCount, "1 without an expiry in ten minutes (HEALTH-3)") \
  ROW(kHealthAckLatency, "health_ack_latency", kSubscription, kGauge, kCount, "1 without slow acks in ten minutes (HEALTH-4)") \
  ROW(kHealthUtilization, "health_utilization", kSubscription, kGauge, kCount, "1 without a shortage of subscribers in ten minutes (HEALTH-5)") \
  ROW(kEndToEndLatency, "end_to_end_latency", kSubscription, kDistribution, kSeconds, "From an event's creation to its first good finish") \
  ROW(kAckLatency, "ack_latency", kSubscription, kDistribution, kSeconds, "From a delivery to its ack, if that takes effect") \
  ROW(kPublished, "published", kTopic, kCounter, kCount, "Messages that reached the quorum, copies included") \
  ROW(kPublishRequests, "publish_requests", kTopic, kCounter, kCount, "Publish calls that reached the quorum") \
  ROW(kPublishedBytes, "published_bytes", kTopic, kCounter, kBytes, "Billable bytes published (COST-3)") \
  ROW(kForwardedBytes, "forwarded_bytes", kTopic, kCounter, kBytes, "Bytes stored in another region than their publisher's (LOC-2)") \
  ROW(kDiscarded, "discarded", kTopic, kCounter, kCount, "Messages that no subscription and no retention kept (PUB-3)") \
  ROW(kRetainedBytes, "retained_bytes", kTopic, kGauge, kBytes, "Bytes kept by the topic's own retention") \
  ROW(kEvents, "events", kPublisher, kCounter, kCount, "Events created") \
  ROW(kPublishRetries, "publish_retries", kPublisher, kCounter, kCount, "Events sent again, once for each further attempt") \
  ROW(kPublishFailed, "publish_failed", kPublisher, kCounter, kCount, "Events given up on") \
  ROW(kPublishThrottled, "publish_throttled", kPublisher, kCounter, kCount, "Attempts refused by a quota or a key's limit (ORD-3)") \
  ROW(kPublishPending, "publish_pending", kPublisher, kGauge, kCount, "Events neither confirmed nor given up on") \
  ROW(kPublishLatency, "publish_latency", kPublisher, kDistribution, kSeconds, "From an event's creation to its confirmation") \
  ROW(kRestarts, "restarts", kConsumer, kCounter, kCount, "Replicas started again after a crash, a kill or a deploy") \
  ROW(kOutOfMemoryKills, "out_of_memory_kills", kConsumer, kCounter, kCount, "Replicas killed at their memory limit") \
  ROW(kExtensionsExhausted, "extensions_exhausted", kConsumer, kCounter, kCount, "Messages still held when their total extension ran out (CLI-19)") \
  ROW(kScaleUps, "scale_ups", kConsumer, kCounter, kCount, "Times that the autoscaler added replicas") \
  ROW(kScaleDowns, "scale_downs", kConsumer, kCounter, kCount, "Times that the autoscaler removed replicas") \
  ROW(kUtilization, "utilization", kConsumer, kGauge, kShare, "Running handlers over all there could be") \
  ROW(kHeld, "held", kConsumer, kGauge, kCount, "Messages that replicas have read and not finished") \
  ROW(kMemory, "memory", kConsumer, kGauge, kBytes, "Memory that held messages take, in all replicas") \
  ROW(kBusyReplicas, "busy_replicas", kConsumer, kGauge, kCount, "Replicas with a handler running") \
  ROW(kReplicas, "replicas", kConsumer, kGauge, kCount, "Replicas that are up") \
  ROW(kCalls, "calls", kDependency, kCounter, kCount, "Calls made") \
  ROW(kFailedCalls, "failed_calls", kDependency, kCounter, kCount, "Calls that failed or timed out") \
  ROW(kInUse, "in_use", kDependency, kGauge, kCount, "Calls being served") \
  ROW(kWaiting, "waiting", kDependency, kGauge, kCount, "Calls in the queue") \
  ROW(kCallLatency, "call_latency", kDependency, kDistribution, kSeconds, "From a call to its answer or timeout")
// clang-format on

enum class Metric : uint8_t {
#define PUBSIM_METRIC_CONSTANT(constant, ...) constant,
  PUBSIM_METRICS(PUBSIM_METRIC_CONSTANT)
#undef PUBSIM_METRIC_CONSTANT
};

struct MetricInfo {
  Metric metric;
  std::string_view name;
  SubjectKind subject;
  MetricKind kind;
  Unit unit;
  std::string_view meaning;
};

inline constexpr MetricInfo kMetrics[] = {  // NOLINT(*-avoid-c-arrays): the rows give its length.
#define PUBSIM_METRIC_INFO(constant, name, subject, kind, unit, meaning) \
  {Metric::constant, name, SubjectKind::subject, MetricKind::kind, Unit::unit, meaning},
    PUBSIM_METRICS(PUBSIM_METRIC_INFO)
#undef PUBSIM_METRIC_INFO
};

constexpr const MetricInfo& InfoOf(Metric metric) { return kMetrics[static_cast<int>(metric)]; }
std::span<const MetricInfo> MetricsOf(SubjectKind subject);
std::optional<Metric> FindMetric(std::string_view name);
std::string_view NameOf(SubjectKind subject);  // "subscription"

}  // namespace pubsim
