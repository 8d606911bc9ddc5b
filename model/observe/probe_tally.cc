#include "model/observe/probe_tally.h"

#include <algorithm>
#include <utility>

namespace pubsim {
namespace {

// The first time in [from, to) at which a test holds that, once true, stays true; or else `to`.
template <class Test>
Time FirstTimeThat(Time from, Time to, Test test) {
  while (from < to) {
    const Time middle = from + ((to - from) / 2);
    if (test(middle)) {
      to = middle;
    } else {
      from = middle + 1;
    }
  }
  return to;
}

bool CanBreakEarly(const Probe& probe) {
  if (!probe.condition || probe.condition->comparison == Comparison::kNotEqual) return false;
  if (probe.statistic == Statistic::kMin) return probe.condition->comparison != Comparison::kLess;
  const bool only_rises = probe.statistic == Statistic::kSum || probe.statistic == Statistic::kMax;
  return only_rises && probe.condition->comparison != Comparison::kGreater;
}

}  // namespace

void Notify(ProbeTally* first, Time now, int64_t amount) {
  for (ProbeTally* tally = first; tally != nullptr; tally = tally->next_) tally->Add(now, amount);
}

void Notify(ProbeTally* first, const Stretch& stretch) {
  for (ProbeTally* tally = first; tally != nullptr; tally = tally->next_) tally->Add(stretch);
}

ProbeTally::ProbeTally(const Probe& probe, Meters& meters)
    : probe_(probe), info_(InfoOf(probe.metric)), can_break_early_(CanBreakEarly(probe)) {
  if (info_.kind == MetricKind::kGauge) {
    gauge_ = &meters.gauge(probe.metric);
    next_ = gauge_->Attach(this);
  } else if (info_.kind == MetricKind::kCounter) {
    next_ = std::exchange(meters.counter(probe.metric).probes, this);
  } else {
    next_ = std::exchange(meters.spread(probe.metric).probes, this);
  }
}

void ProbeTally::CatchUp(Time now) {
  if (gauge_ != nullptr) gauge_->CatchUp(now);
}

void ProbeTally::Follow(int action, Time now, Time end) {
  if (action != probe_.after_action) return;
  CatchUp(now);
  probe_.to += end - std::exchange(probe_.from, end);
  holding_since_ = crossed_at_ = std::nullopt;
  recovered_ = false;
}

bool ProbeTally::Holds(int64_t raw) const {
  return probe_.condition->HoldsFor(InUnit(info_.unit, static_cast<double>(raw)));
}

// Whether this value of a sum or an extreme, which moves only one way, has gone by the condition.
bool ProbeTally::IsPastSaving(int64_t raw) const {
  if (!can_break_early_ || Holds(raw)) return false;
  const double value = InUnit(info_.unit, static_cast<double>(raw));
  return probe_.statistic == Statistic::kMin ? value <= probe_.condition->value
                                             : value >= probe_.condition->value;
}

void ProbeTally::Add(Time now, int64_t amount) {
  if (now < probe_.from || now >= probe_.to) return;
  if (info_.kind == MetricKind::kCounter) {
    sum_ += amount;
    // An event that was lost can turn up again (event_book.h).
    if (amount < 0 && !IsPastSaving(sum_)) crossed_at_.reset();
  } else {
    histogram_.Add(amount);
  }
  if (!crossed_at_ && IsPastSaving(info_.kind == MetricKind::kCounter ? sum_ : amount)) crossed_at_ = now;
}

void ProbeTally::Add(Stretch stretch) {
  const Time from = std::max(stretch.from, probe_.from);
  stretch = {from, std::min(stretch.to, probe_.to + probe_.hold), stretch.ValueAt(from), stretch.rising};
  if (stretch.from >= stretch.to) return;
  if (probe_.statistic == Statistic::kRecovery) {
    WatchRecovery(stretch);
    return;
  }
  extent_.Reach(stretch);
  extent_.double_area += stretch.DoubleArea();
  last_ = stretch.ValueAt(stretch.to);
  if (!crossed_at_ && IsPastSaving(probe_.statistic == Statistic::kMin ? stretch.value : last_)) {
    crossed_at_ = FirstTimeThat(stretch.from, stretch.to,
                                [&](Time time) { return IsPastSaving(stretch.ValueAt(time)); });
  }
}

void ProbeTally::WatchRecovery(const Stretch& stretch) {
  if (stretch.from <= probe_.to) last_ = stretch.ValueAt(std::min(stretch.to, probe_.to));
  // An age can cross the line within a stretch, so it is taken in parts in which the condition stays the
  // same.
  for (Time from = stretch.from; from < stretch.to && !recovered_;) {
    const bool holds = Holds(stretch.ValueAt(from));
    const Time to = !stretch.rising ? stretch.to : FirstTimeThat(from + 1, stretch.to, [&](Time time) {
      return Holds(stretch.ValueAt(time)) != holds;
    });
    if (!holds) holding_since_.reset();
    if (holds && !holding_since_ && from <= probe_.to) holding_since_ = from;
    recovered_ = holding_since_ && to - *holding_since_ >= probe_.hold;
    if (!holding_since_ && to > probe_.to && !crossed_at_) crossed_at_ = std::max(from, probe_.to);
    from = to;
  }
}

std::optional<double> ProbeTally::Value(Time now) const {
  const Duration length = std::min(now, probe_.to) - probe_.from;
  const auto in_unit = [&](auto raw) { return InUnit(info_.unit, static_cast<double>(raw)); };
  if (probe_.statistic == Statistic::kRecovery) {
    return recovered_ ? std::optional(ToSeconds(*holding_since_ - probe_.from)) : std::nullopt;
  }
  if (length <= 0) return std::nullopt;
  if (info_.kind == MetricKind::kCounter) {
    return probe_.statistic == Statistic::kRate ? in_unit(sum_) / ToSeconds(length) : in_unit(sum_);
  }
  if (info_.kind == MetricKind::kGauge) {
    if (probe_.statistic == Statistic::kMean) return in_unit(extent_.Mean(length));
    if (probe_.statistic == Statistic::kLast) return in_unit(last_);
    return in_unit(probe_.statistic == Statistic::kMin ? extent_.min : extent_.max);
  }
  if (histogram_.count() == 0) return std::nullopt;
  if (probe_.statistic == Statistic::kMean) return in_unit(histogram_.Mean());
  return in_unit(probe_.statistic == Statistic::kMax ? histogram_.max()
                                                     : histogram_.Percentile(probe_.percentile));
}

ProbeReading ProbeTally::Read(Time now) const {
  ProbeReading reading{.value = Value(now), .broke_at = crossed_at_};
  const bool is_recovery = probe_.statistic == Statistic::kRecovery;
  if (is_recovery) reading.gauge_at_deadline = InUnit(info_.unit, static_cast<double>(last_));
  if (!probe_.condition || reading.broke_at || now < probe_.to + probe_.hold) return reading;
  if (!reading.value || (!is_recovery && !probe_.condition->HoldsFor(*reading.value)))
    reading.broke_at = probe_.to;
  return reading;
}

}  // namespace pubsim
