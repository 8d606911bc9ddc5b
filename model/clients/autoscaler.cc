// The HPA's steps follow Kubernetes' pkg/controller/podautoscaler: recommend, stabilise, limit the rate.
// Cloud Run's rule is from https://cloud.google.com/run/docs/about-instance-autoscaling.
#include "model/clients/autoscaler.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pubsim {
namespace {

constexpr double kHpaTolerance = 0.1;
constexpr Duration kCloudRunWindow = kMinute;
constexpr double kRoundingSlack = 1e-9;  // 1.8 / 0.6 asks for 3 replicas, whatever its last bit.

int64_t WholeReplicas(double replicas) {
  return static_cast<int64_t>(
      std::ceil(std::min<double>(replicas * (1 - kRoundingSlack), config::kMaxReplicas)));
}

// The furthest that one policy lets a fleet go from its size at the start of the policy's period.
int64_t PolicyReach(const config::ScalingPolicy& policy, int64_t start, bool up) {
  if (policy.kind == config::ScalingPolicy::Kind::kPods)
    return up ? start + policy.value : start - policy.value;
  return up ? ((start * (100 + policy.value)) + 99) / 100 : start * (100 - policy.value) / 100;
}

}  // namespace

Autoscaler::Autoscaler(config::Autoscale settings) : settings_(std::move(settings)) {}

void Autoscaler::RecordBacklog(Time now, int64_t backlog) {
  if (settings_.metric == config::Autoscale::Metric::kBacklog) samples_.push_back({now, backlog});
}

int64_t Autoscaler::Decide(Time now, int64_t replicas, double load, int64_t missing) {
  // As in Kubernetes, the size first seen counts as a recommendation, so a new fleet is not cut at once.
  if (highest_.empty()) Stabilize(now, replicas, replicas);
  int64_t wanted = replicas;
  if (const std::optional<int64_t> recommended = Recommend(now, replicas, load, missing)) {
    wanted = Stabilize(now, replicas, *recommended);
    if (settings_.metric != config::Autoscale::Metric::kRequests)
      wanted = ApplyPolicies(now, replicas, wanted);
  }
  wanted = std::clamp(wanted, settings_.min, settings_.max);
  if (wanted != replicas) RecordChange(now, wanted - replicas);
  return wanted;
}

std::optional<int64_t> Autoscaler::Recommend(Time now, int64_t replicas, double load, int64_t missing) {
  if (settings_.metric == config::Autoscale::Metric::kRequests) return RecommendForRequests(now, load);
  double needed = load / settings_.target_utilization;
  if (settings_.metric == config::Autoscale::Metric::kBacklog) {
    const Time visible = now - settings_.metric_lag;
    while (samples_.size() > 1 && samples_[1].time <= visible) samples_.pop_front();
    if (samples_.empty() || samples_.front().time > visible) return std::nullopt;
    needed = static_cast<double>(samples_.front().value) / settings_.backlog_per_replica;
  }
  const auto current = static_cast<double>(replicas);
  // Before it scales down, the HPA takes each replica that reports nothing to be fully busy.
  if (settings_.metric == config::Autoscale::Metric::kCpu && needed < current)
    needed = std::min(current, needed + (static_cast<double>(missing) / settings_.target_utilization));
  if (std::abs(needed - current) <= current * (kHpaTolerance + kRoundingSlack)) return replicas;
  return WholeReplicas(needed);
}

int64_t Autoscaler::RecommendForRequests(Time now, double load) {
  loads_.push_back({now, load});
  const Time from = now - kCloudRunWindow;
  while (loads_.front().until <= from) loads_.pop_front();
  double sum = 0;
  double seconds = 0;
  for (const Load& past : loads_) {
    const double within = ToSeconds(std::min(settings_.interval, past.until - from));
    sum += past.mean * within;
    seconds += within;
  }
  // A request that finds no free slot starts an instance without waiting for the minute's mean.
  return WholeReplicas(std::max(sum / seconds / settings_.target_utilization, load));
}

int64_t Autoscaler::Stabilize(Time now, int64_t replicas, int64_t recommended) {
  while (!lowest_.empty() && lowest_.front().time <= now - settings_.scale_up_after) lowest_.pop_front();
  while (!lowest_.empty() && lowest_.back().value >= recommended) lowest_.pop_back();
  lowest_.push_back({now, recommended});
  while (!highest_.empty() && highest_.front().time <= now - settings_.scale_down_after) highest_.pop_front();
  while (!highest_.empty() && highest_.back().value <= recommended) highest_.pop_back();
  highest_.push_back({now, recommended});
  return std::clamp(replicas, lowest_.front().value, highest_.front().value);
}

int64_t Autoscaler::ApplyPolicies(Time now, int64_t replicas, int64_t wanted) const {
  const bool up = wanted > replicas;
  const config::ScalingRules& rules = up ? settings_.scale_up : settings_.scale_down;
  if (wanted == replicas || rules.select == config::ScalingRules::Select::kDisabled) return replicas;
  const bool boldest = rules.select == config::ScalingRules::Select::kMax;
  std::optional<int64_t> allowed;
  for (const config::ScalingPolicy& policy : rules.policies) {
    int64_t start = replicas;
    for (const Reading& change : changes_) {
      if (change.time > now - policy.period) start -= change.value;
    }
    const int64_t reach = PolicyReach(policy, start, up);
    const int64_t step = std::max<int64_t>(0, up ? reach - replicas : replicas - reach);
    if (!allowed || (step > *allowed) == boldest) allowed = step;
  }
  if (!allowed) return wanted;
  // No percentage of nothing is a replica, so a fleet at zero may always start one.
  if (replicas == 0) allowed = std::max<int64_t>(*allowed, 1);
  return std::clamp(wanted, replicas - *allowed, replicas + *allowed);
}

void Autoscaler::RecordChange(Time now, int64_t change) {
  Duration longest = 0;
  for (const config::ScalingRules* rules : {&settings_.scale_up, &settings_.scale_down}) {
    for (const config::ScalingPolicy& policy : rules->policies) longest = std::max(longest, policy.period);
  }
  while (!changes_.empty() && changes_.front().time <= now - longest) changes_.pop_front();
  changes_.push_back({now, change});
}

}  // namespace pubsim
