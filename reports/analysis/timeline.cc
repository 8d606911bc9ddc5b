#include "reports/analysis/timeline.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "model/config/name_index.h"

namespace pubsim {
namespace {

constexpr int kEvenPeriods = 10;
constexpr int kFleetSamples = 120;
constexpr size_t kMostEventCuts = 16;

// The end of the part'th of so many parts, rounded up.
Time PartEnd(Duration duration, int part, int parts) {
  return duration - (duration / parts * (parts - part));
}

std::vector<Span> CutIntoPeriods(const config::Scenario& scenario) {
  std::vector<Time> cuts;
  for (const config::Fault& fault : scenario.faults) {
    if (cuts.size() < kMostEventCuts) cuts.insert(cuts.end(), {fault.at, fault.at + fault.length});
  }
  for (const config::Action& action : scenario.actions) {
    if ((action.deployed || action.updated) && cuts.size() < kMostEventCuts) cuts.push_back(action.at);
  }
  const std::vector<Time> event_cuts = cuts;
  for (int part = 1; part < kEvenPeriods; ++part) {
    // A sliver beside such an edge would show noise, not a trend.
    const Time cut = PartEnd(scenario.duration, part, kEvenPeriods);
    const auto is_near = [&](Time edge) {
      return std::abs(edge - cut) < scenario.duration / kEvenPeriods / 3;
    };
    if (std::ranges::none_of(event_cuts, is_near)) cuts.push_back(cut);
  }
  cuts.push_back(scenario.duration);
  std::ranges::sort(cuts);
  std::vector<Span> periods;
  for (const Time cut : cuts) {
    const Time from = periods.empty() ? 0 : periods.back().to;
    if (cut > from && cut <= scenario.duration) periods.push_back({from, cut});
  }
  return periods;
}

}  // namespace

Timeline::Timeline(const config::Scenario& scenario, const Wiring& wiring, std::vector<Probe>& probes)
    : periods_(CutIntoPeriods(scenario)) {
  for (int i = 0; i < std::ssize(scenario.subscriptions); ++i) WatchSubscription(scenario, wiring, i);
  for (int i = 0; i < std::ssize(scenario.consumers); ++i) {
    if (!scenario.consumers[i].autoscale) continue;
    fleets_[i] = probes.size();
    for (int sample = 1; sample <= kFleetSamples; ++sample) {
      const Time time = PartEnd(scenario.duration, sample, kFleetSamples);
      probes.push_back({.metric = Metric::kReplicas,
                        .subject = i,
                        .statistic = Statistic::kLast,
                        .from = time - 1,
                        .to = time});
    }
  }
  const config::NameIndex subscription_named(scenario.subscriptions);
  for (int i = 0; i < std::ssize(scenario.actions); ++i) {
    const config::Action& action = scenario.actions[i];
    if (action.type != config::ActionType::kSnapshot || action.at == 0 || action.at > scenario.duration)
      continue;
    snapshots_[i] = probes.size();
    probes.push_back({.metric = Metric::kBacklogBytes,
                      .subject = subscription_named(action.subscription),
                      .statistic = Statistic::kLast,
                      .from = action.at - 1,
                      .to = action.at});
  }
}

void Timeline::WatchSubscription(const config::Scenario& scenario, const Wiring& wiring, int index) {
  const config::Subscription& subscription = scenario.subscriptions[index];
  const Wiring::OfSubscription& wired = wiring.subscriptions[index];
  if (!wiring.topics[wired.topic].receives || (subscription.IsPull() && wired.consumers.empty())) return;
  for (const Metric metric :
       {Metric::kBacklog, Metric::kEnqueued, Metric::kDeliveries, Metric::kHandlerRuns, Metric::kSucceeded}) {
    Watch(metric, index);
  }
  // One that starts as pull can be switched to its endpoint later.
  const auto is_endpoint = [&](int consumer) {
    return scenario.consumers[consumer].client == config::Client::kHttp;
  };
  if (!subscription.IsPull() || std::ranges::any_of(wired.consumers, is_endpoint))
    Watch(Metric::kPushBackoff, index);
  for (const int consumer : wired.consumers) {
    for (const Metric metric : {Metric::kReplicas, Metric::kBusyReplicas, Metric::kHeld})
      Watch(metric, consumer);
  }
}

void Timeline::Watch(Metric metric, int subject) {
  track_places_[{metric, subject}] = tracks_.size();
  tracks_.push_back({metric, subject});
}

void Timeline::Record(const std::function<Summary(Metric, int)>& so_far) {
  const Span period = periods_[recorded_++];
  for (Track& track : tracks_) {
    const Summary summary = so_far(track.metric, track.subject);
    const bool is_counter = InfoOf(track.metric).kind == MetricKind::kCounter;
    const double accumulated = is_counter ? summary.total : summary.mean * ToSeconds(period.to);
    const double added = accumulated - std::exchange(track.accumulated, accumulated);
    // Subtracting two areas leaves rounding dust where the gauge was 0.
    constexpr double kDust = 1e-9;
    const double mean = added <= kDust * accumulated ? 0 : added / ToSeconds(period.to - period.from);
    track.values.push_back(is_counter ? added : track.metric == Metric::kBacklog ? summary.last : mean);
  }
}

double Timeline::In(size_t period, Metric metric, int subject) const {
  const auto found = track_places_.find({metric, subject});
  return found == track_places_.end() ? 0 : tracks_[found->second].values[period];
}

std::vector<double> Timeline::FleetSizes(int consumer) const {
  std::vector<double> sizes;
  sizes.reserve(kFleetSamples);
  for (const ProbeReading& reading : std::span(readings_).subspan(fleets_.at(consumer), kFleetSamples)) {
    sizes.push_back(reading.value.value_or(0));
  }
  return sizes;
}

double Timeline::SnapshotBytes(int action) const {
  const auto found = snapshots_.find(action);
  return found == snapshots_.end() ? 0 : readings_[found->second].value.value_or(0);
}

}  // namespace pubsim
