// What a run measured, as plain data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/config/cluster.h"
#include "model/observe/metrics.h"
#include "model/observe/probe.h"
#include "model/observe/transition.h"
#include "sim/time.h"

namespace pubsim {

// One metric over the whole run.
struct Summary {
  double total = 0;  // A counter's sum, or a distribution's count.
  double min = 0;    // Gauges.
  double max = 0;    // Gauges and distributions.
  double mean = 0;   // Gauges and distributions.
  double last = 0;   // Gauges.
  double p50 = 0;    // Distributions.
  double p90 = 0;
  double p99 = 0;
};

// One metric over time. Point i covers [i * step, (i + 1) * step), and the last may be shorter. A column is
// filled where Summary has that member for the metric's kind.
struct Series {
  Metric metric = Metric::kEnqueued;
  std::vector<double> total, min, max, mean, last, p50, p90, p99;
  // Distributions: for each point, how many samples were at most each of RunOptions::histogram_bounds.
  std::vector<std::vector<int64_t>> at_most;
};

// A message that shows something, for findings and `explain`.
enum class ExampleKind : uint8_t {
  kFirstExpired,
  kFirstPoison,
  kFirstDeadLetter,
  kFirstHealthyDeadLetter,
  kFirstDuplicate,
  kFirstLost,
  kSlowest,        // The longest end-to-end latency.
  kOldestUnacked,  // When measured.
  kDeepestKey,     // The arrival that made one key's queue the longest of the run; `value` is its length.
};
inline constexpr int kExampleKindCount = 9;

struct Example {
  ExampleKind kind = ExampleKind::kFirstExpired;
  EventId event;
  Time time = 0;
  int64_t value = 0;
};

// What each replica held and ran at the end of one point of the series; -1 for one that was not up.
struct ReplicaSample {
  std::vector<int32_t> held;
  std::vector<int32_t> running;
};

struct SubjectMeasurements {
  std::string name;
  std::vector<Summary> summaries;       // In the order of MetricsOf its kind.
  std::vector<Series> series;           // Those asked for, but for any that was 0 throughout.
  std::vector<Example> examples;        // Subscriptions.
  std::vector<ReplicaSample> replicas;  // Consumers, if asked for.

  const Summary& operator[](Metric metric) const {
    return summaries[static_cast<size_t>(metric) -
                     static_cast<size_t>(MetricsOf(InfoOf(metric).subject).front().metric)];
  }
  const Series* SeriesOf(Metric metric) const {
    for (const Series& one : series) {
      if (one.metric == metric) return &one;
    }
    return nullptr;
  }
};

struct Span {
  bool Contains(Time time) const { return from <= time && time < to; }
  Time from = 0;
  Time to = 0;
};

// What a fault or an action did.
struct Impact {
  int64_t affected = 0;     // Messages, calls, replicas or nodes touched. 0 means that it did nothing.
  std::vector<Span> spans;  // When it was in force; a deploy's lasts until its last replica is up.
  std::string refusal;      // Why the service refused an action, if it did.
};

// A part of the service that was down.
struct Outage {
  enum class Part : uint8_t { kZone, kRouter, kForwarder, kAssignment };
  Part part = Part::kZone;
  int region = 0;
  int index = 0;
  Span span;
};

struct QuotaUse {
  config::Quota quota = config::Quota::kPublish;
  int region = 0;
  double limit = 0;  // In the quota's unit.
  double peak = 0;   // The mean over the busiest minute; for open streams, the most at once.
  std::optional<Time> exceeded_at;
  int64_t refused = 0;  // Calls refused or put off, where quotas are enforced.
};

struct Measurements {
  Time now = 0;  // How far the run had got.
  uint64_t fingerprint = 0;
  Duration series_step = 0;
  std::array<std::vector<SubjectMeasurements>, kSubjectKindCount> subjects;  // In the scenario's order.
  std::vector<ProbeReading> probes;  // One for each of RunOptions::probes.
  std::vector<Impact> faults;        // One for each of the scenario's.
  std::vector<Impact> actions;
  std::vector<Outage> outages;
  std::vector<QuotaUse> quotas;  // Those that were used at all.
  std::vector<Transition> trace;
  bool trace_was_cut = false;

  const std::vector<SubjectMeasurements>& Of(SubjectKind kind) const {
    return subjects[static_cast<size_t>(kind)];
  }
  const Summary& Of(Metric metric, int subject) const {
    return Of(InfoOf(metric).subject)[static_cast<size_t>(subject)][metric];
  }
};

}  // namespace pubsim
