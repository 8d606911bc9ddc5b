// A run in a few periods: its tenths, cut again where faults begin and end and settings change. Findings read
// trends here and not from plot series, so that they are the same whichever outputs are asked for.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "model/config/scenario.h"
#include "model/observe/measurements.h"
#include "model/observe/probe.h"
#include "reports/analysis/wiring.h"

namespace pubsim {

class Timeline {
 public:
  // It watches subscriptions that have a reader, and their consumers, at pauses: probes on their meters
  // would slow every message. It appends probes only for fleet sizes and snapshots.
  Timeline(const config::Scenario& scenario, const Wiring& wiring, std::vector<Probe>& probes);

  // The run must pause at the end of each period for this. kNever after the last.
  Time NextPause() const { return recorded_ < periods_.size() ? periods_[recorded_].to : kNever; }
  void Record(const std::function<Summary(Metric, int)>& so_far);

  // Takes the readings of all the run's probes.
  void Fill(std::vector<ProbeReading> readings) { readings_ = std::move(readings); }

  const std::vector<Span>& periods() const { return periods_; }

  // A counter's sum, the backlog at the period's end, or another gauge's mean. 0 for what is not watched.
  double In(size_t period, Metric metric, int subject) const;
  // An autoscaled consumer's replicas, at even steps.
  std::vector<double> FleetSizes(int consumer) const;
  // The backlog's bytes when an action took a snapshot of it.
  double SnapshotBytes(int action) const;

 private:
  struct Track {
    Metric metric = Metric::kEnqueued;
    int subject = 0;
    double accumulated = 0;  // A counter's total, or the area under a gauge.
    std::vector<double> values;
  };

  void Watch(Metric metric, int subject);
  void WatchSubscription(const config::Scenario& scenario, const Wiring& wiring, int index);

  std::vector<Span> periods_;
  size_t recorded_ = 0;
  std::vector<Track> tracks_;
  absl::flat_hash_map<std::pair<Metric, int>, size_t> track_places_;
  // Where the probes of each start.
  absl::flat_hash_map<int, size_t> fleets_;
  absl::flat_hash_map<int, size_t> snapshots_;
  std::vector<ProbeReading> readings_;
};

}  // namespace pubsim
