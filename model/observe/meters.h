// The live value of each metric of one subject. Times are nanoseconds, and shares are parts in a billion.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "model/observe/metrics.h"
#include "sim/clock.h"
#include "sim/histogram.h"
#include "sim/time.h"
#include "sim/wide_integer.h"

namespace pubsim {

inline constexpr int64_t kWholeShare = 1'000'000'000;

// From a meter's integers to the unit that results use.
constexpr double InUnit(Unit unit, double raw) {
  return unit == Unit::kSeconds || unit == Unit::kShare ? raw / 1e9 : raw;
}

// A gauge's value over [from, to): level, or for an age, rising with the clock.
struct Stretch {
  int64_t ValueAt(Time time) const { return rising ? value + (time - from) : value; }
  // Twice the area under it, which is whole.
  Int128 DoubleArea() const { return Int128{value + ValueAt(to)} * (to - from); }

  Time from = 0;
  Time to = 0;
  int64_t value = 0;
  bool rising = false;
};

// What a gauge did over some time.
struct Extent {
  void Reach(const Stretch& stretch) {
    min = std::min(min, stretch.value);
    max = std::max(max, stretch.ValueAt(stretch.to));
  }
  void Merge(const Extent& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    double_area += other.double_area;
  }
  double Mean(Duration length) const { return Quotient(double_area, 2 * length); }

  Int128 double_area = 0;
  int64_t min = std::numeric_limits<int64_t>::max();
  int64_t max = std::numeric_limits<int64_t>::min();
};

// Told of each change to a meter that an expectation names.
class ProbeTally;
[[gnu::noinline]] void Notify(ProbeTally* first, Time now, int64_t amount);
void Notify(ProbeTally* first, const Stretch& stretch);

struct Counter {
  int64_t total = 0;
  ProbeTally* probes = nullptr;
};

// Only the value that is left when an instant ends counts. Most changes stay within the extremes seen so far,
// and then all that has to be kept is the sum from which the mean follows.
class Gauge {
 public:
  int64_t value() const { return base_ + offset_; }

  void Move(Time now, int64_t change) {
    offset_ += change;
    if (static_cast<uint64_t>(offset_) >= quiet_width_) [[unlikely]] {
      Watch(now, change);
    }
    moment_ += Int128{change} * now;
  }
  void Set(Time now, int64_t next) { Move(now, next - value()); }
  // For an age: what it is measured from, or kNever while there is nothing to age.
  void SetOrigin(Time now, Time origin);

  // Tells its probes of everything before `now`.
  void CatchUp(Time now);
  // What it has done since the last cut. Peek leaves it and its probes alone, and gives the value at `now`
  // too.
  Extent Cut(Time now);
  std::pair<Extent, int64_t> Peek(Time now) const;

  // Makes this probe the first of its chain, and returns the one that was.
  ProbeTally* Attach(ProbeTally* probe) { return std::exchange(probes_, probe); }

 private:
  [[gnu::noinline]] void Watch(Time now, int64_t change);

  Int128 moment_ = 0;         // Each change times its moment: the area so far is value x now, less this.
  int64_t offset_ = 0;        // From `base_`, where the quiet values begin.
  uint64_t quiet_width_ = 0;  // While it is 0, every change is watched, and `since_` is the time of the last.
  int64_t base_ = 0;
  Time since_ = 0;
  Extent extent_;  // Its area is what the formula above misses: that of an age, less what was cut.
  ProbeTally* probes_ = nullptr;
  bool rising_ = false;
};

struct Spread {
  Histogram histogram;  // Since the last point of its series.
  ProbeTally* probes = nullptr;
};

// Each metric's place among those of its subject and kind.
inline constexpr auto kMeterSlots = [] {
  std::array<size_t, std::size(kMetrics)> slots{};
  for (size_t i = 1; i < slots.size(); ++i) {
    const bool alike =
        kMetrics[i].subject == kMetrics[i - 1].subject && kMetrics[i].kind == kMetrics[i - 1].kind;
    slots[i] = alike ? slots[i - 1] + 1 : 0;
  }
  return slots;
}();

constexpr size_t MostMetersOf(MetricKind kind) {
  size_t most = 0;
  for (size_t i = 0; i < kMeterSlots.size(); ++i) {
    if (kMetrics[i].kind == kind) most = std::max(most, kMeterSlots[i] + 1);
  }
  return most;
}

class Meters {
 public:
  explicit Meters(const Clock& clock) : clock_(&clock) {}

  void Count(Metric metric, int64_t amount = 1) {
    Counter& meter = counter(metric);
    meter.total += amount;
    if (meter.probes != nullptr) [[unlikely]] {
      Notify(meter.probes, clock_->now(), amount);
    }
  }
  void Set(Metric metric, int64_t value) { gauge(metric).Set(clock_->now(), value); }
  void Move(Metric metric, int64_t change) { gauge(metric).Move(clock_->now(), change); }
  void Sample(Metric metric, int64_t value) {
    Spread& meter = spread(metric);
    meter.histogram.Add(value);
    if (meter.probes != nullptr) [[unlikely]] {
      Notify(meter.probes, clock_->now(), value);
    }
  }

  int64_t total(Metric metric) const { return counter(metric).total; }
  int64_t level(Metric metric) const { return gauge(metric).value(); }

  Counter& counter(Metric metric) { return counters_[SlotOf(metric)]; }
  Gauge& gauge(Metric metric) { return gauges_[SlotOf(metric)]; }
  Spread& spread(Metric metric) { return spreads_[SlotOf(metric)]; }
  const Counter& counter(Metric metric) const { return counters_[SlotOf(metric)]; }
  const Gauge& gauge(Metric metric) const { return gauges_[SlotOf(metric)]; }
  const Spread& spread(Metric metric) const { return spreads_[SlotOf(metric)]; }

 private:
  static constexpr size_t SlotOf(Metric metric) { return kMeterSlots[static_cast<size_t>(metric)]; }

  std::array<Gauge, MostMetersOf(MetricKind::kGauge)> gauges_;
  const Clock* clock_;
  std::array<Counter, MostMetersOf(MetricKind::kCounter)> counters_;
  std::array<Spread, MostMetersOf(MetricKind::kDistribution)> spreads_;
};

}  // namespace pubsim
