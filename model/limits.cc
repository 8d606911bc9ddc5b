#include "model/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace pubsim {
namespace {

// Estimates, with all that hangs on each.
constexpr int64_t kJobBytes = sizeof(Job);
constexpr int64_t kPendingBytes = sizeof(Message);
constexpr int64_t kStoredBytes = sizeof(StoredMessage);
constexpr int64_t kReplicaBytes = 1'100;
constexpr int64_t kStreamBytes = 400;
constexpr int64_t kProcessBytes = 200;
constexpr int64_t kWaitingCallBytes = 48;
constexpr int64_t kRepeatBytes = 800;

constexpr double kFastestRate = kSecond;  // One event a nanosecond.

}  // namespace

absl::Status Limits::CheckScenario() const {
  const config::Scenario& scenario = stage_.scenario;
  double bytes = 0;
  const auto is_over_with = [&](int64_t count, int64_t each) {
    bytes += static_cast<double>(count) * static_cast<double>(each);
    return bytes > static_cast<double>(memory_limit_);
  };
  const auto refuse = [&](const std::string& cause, const char* advice) {
    return absl::ResourceExhaustedError(fmt::format(
        "{}, which takes the run past its memory limit of {} MiB; {}", cause, memory_limit_ >> 20, advice));
  };
  for (const config::Consumer& consumer : scenario.consumers) {
    if (!is_over_with(consumer.replicas, kReplicaBytes + (consumer.streams * kStreamBytes))) continue;
    return refuse(
        fmt::format("{} has {} replicas of {} streams", consumer.name, consumer.replicas, consumer.streams),
        "model a share of the fleet and of its load");
  }
  for (const config::Publisher& publisher : scenario.publishers) {
    if (is_over_with(publisher.replicas, kProcessBytes))
      return refuse(fmt::format("{} has {} replicas", publisher.name, publisher.replicas), "give it fewer");
    if (!publisher.rate && publisher.count > memory_limit_ / kStoredBytes)
      return refuse(fmt::format("{} publishes {} messages at once", publisher.name, publisher.count),
                    "give it a rate");
  }
  for (const config::Fault& fault : scenario.faults) {
    const int64_t repeats =
        fault.every > 0 ? std::max<Duration>(0, scenario.duration - fault.at) / fault.every : 0;
    if (is_over_with(repeats, kRepeatBytes))
      return refuse(fmt::format("a fault repeats {} times", repeats), "give it a longer `every`");
  }
  return absl::OkStatus();
}

absl::Status Limits::CheckRun() {
  absl::Status status = CheckMemory();
  status.Update(CheckPublishers());
  status.Update(CheckProgress());
  return status;
}

absl::Status Limits::CheckMemory() const {
  const Observer& observer = stage_.observer;
  const int64_t held = observer.Total(Metric::kHeld);
  const int64_t pending = observer.Total(Metric::kPublishPending);
  const int64_t replicas = observer.Total(Metric::kReplicas);
  const int64_t bytes = stage_.clock.footprint() + stage_.network.Footprint() + observer.Footprint() +
                        broker_.Footprint() + (held * kJobBytes) + (pending * kPendingBytes) +
                        (replicas * kReplicaBytes) + (observer.Total(Metric::kOpenStreams) * kStreamBytes) +
                        (observer.Total(Metric::kWaiting) * kWaitingCallBytes);
  if (bytes <= memory_limit_) return absl::OkStatus();
  return absl::ResourceExhaustedError(fmt::format(
      "the run reached its memory limit of {} MiB after {:.0f} s of simulated time, with {} messages in "
      "backlogs, {} held by {} replicas and {} waiting to be published; lower the rate, the count or the "
      "duration",
      memory_limit_ >> 20, ToSeconds(stage_.clock.now()), observer.Total(Metric::kBacklog), held, replicas,
      pending));
}

absl::Status Limits::CheckPublishers() const {
  for (int i = 0; i < std::ssize(clients_.publishers); ++i) {
    const std::string& name = stage_.scenario.publishers[i].name;
    if (clients_.publishers[i].RateNow() > kFastestRate) {
      return absl::ResourceExhaustedError(fmt::format(
          "at {} s, spikes make {} publish more than one event a nanosecond; lower their `factor`",
          ToSeconds(stage_.clock.now()), name));
    }
    if (stage_.observer.meters(SubjectKind::kPublisher, i).total(Metric::kEvents) >
        (int64_t{1} << (Message::kIndexBits - 1)))
      return absl::ResourceExhaustedError(
          fmt::format("{} has made more events than can be numbered; shorten the run", name));
  }
  return absl::OkStatus();
}

// A great many events in one instant are fine so long as work gets done, as when a backlog drains with no
// latency. And a loop is no better for a stream's bandwidth moving the clock a little with each turn.
absl::Status Limits::CheckProgress() {
  const Observer& observer = stage_.observer;
  const int64_t events = observer.Total(Metric::kEvents);
  const std::pair progress(stage_.clock.now(), events + observer.Total(Metric::kSucceeded));
  events_without_progress_ =
      std::exchange(last_progress_, progress) == progress ? events_without_progress_ + kEventsPerCheck : 0;
  std::pair<int64_t, int64_t> worst;  // Its instant turns, and its deliveries.
  std::string name;
  for (int i = 0; i < std::ssize(stage_.scenario.subscriptions); ++i) {
    const std::pair blame(broker_.subscription(i).instant_turns(),
                          stage_.observer.meters(SubjectKind::kSubscription, i).total(Metric::kDeliveries));
    if (blame <= worst) continue;
    worst = blame;
    name = stage_.scenario.subscriptions[i].name;
  }
  const bool is_looping =
      worst.first >= 100'000 + (16 * events) || events_without_progress_ >= 2'000'000 + (16 * events);
  if (name.empty() || !is_looping) return absl::OkStatus();
  return absl::ResourceExhaustedError(fmt::format(
      "time stopped advancing at {} s: messages of {} go round a loop that takes no time, such as an instant "
      "nack with no latency; give the handler some time, the network some latency, or the subscription a "
      "retry policy",
      ToSeconds(stage_.clock.now()), name));
}

}  // namespace pubsim
