#pragma once

#include <cstdint>
#include <optional>

#include "model/observe/meters.h"
#include "model/observe/probe.h"
#include "sim/histogram.h"

namespace pubsim {

// Accumulates one probe from the changes to its meter. It schedules nothing.
class ProbeTally {
 public:
  // Joins the chain of the meter's probes, and so must not move.
  ProbeTally(const Probe& probe, Meters& meters);
  ProbeTally(const ProbeTally&) = delete;
  ProbeTally& operator=(const ProbeTally&) = delete;
  ~ProbeTally() = default;

  // If it counts from this action, moves its window to start at `end`: kNever while the action goes on.
  void Follow(int action, Time now, Time end);
  // Brings a gauge up to `now`, which must come before Read.
  void CatchUp(Time now);
  ProbeReading Read(Time now) const;

 private:
  friend void Notify(ProbeTally* first, Time now, int64_t amount);
  friend void Notify(ProbeTally* first, const Stretch& stretch);

  void Add(Time now, int64_t amount);
  void Add(Stretch stretch);
  void WatchRecovery(const Stretch& stretch);
  std::optional<double> Value(Time now) const;
  bool Holds(int64_t raw) const;
  bool IsPastSaving(int64_t raw) const;

  Probe probe_;
  MetricInfo info_;
  bool can_break_early_;
  Gauge* gauge_ = nullptr;
  ProbeTally* next_ = nullptr;

  int64_t sum_ = 0;
  int64_t last_ = 0;
  Extent extent_;
  Histogram histogram_;
  std::optional<Time> crossed_at_;
  std::optional<Time> holding_since_;
  bool recovered_ = false;
};

}  // namespace pubsim
