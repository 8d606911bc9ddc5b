#include "reports/analysis/verdicts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "scenarios/format/units.h"

namespace pubsim {
namespace {

std::string ExactValueText(double value, Unit unit) {
  if (unit == Unit::kSeconds) return FormatDuration(FromSeconds(value));
  if (unit == Unit::kShare) return FormatShare(value);
  return FormatNumber(value) + (unit == Unit::kBytes ? "B" : "");
}

// Rounding must not make a value seem to contradict its verdict.
std::string ValueBesideLimit(double value, const Condition& limit, Unit unit) {
  const std::string rounded = DisplayValue(value, unit);
  const bool misleads =
      rounded == DisplayValue(limit.value, unit) && limit.HoldsFor(value) != limit.HoldsFor(limit.value);
  return misleads ? ExactValueText(value, unit) : rounded;
}

std::string ObservedText(const Expectation& expectation, const std::optional<double>& observed,
                         const ProbeReading& reading) {
  const Probe& probe = expectation.measure.probes.front();
  if (expectation.kind == Expectation::Kind::kRecovery) {
    if (observed) return "after " + DisplayValue(*observed, Unit::kSeconds);
    const std::string gauge = DisplayValue(reading.gauge_at_deadline, InfoOf(probe.metric).unit);
    return expectation.condition.HoldsFor(reading.gauge_at_deadline) ? "did not last" : "still " + gauge;
  }
  if (!observed && expectation.measure.IsRatio()) {
    return fmt::format("{} is 0", InfoOf(expectation.measure.probes.back().metric).name);
  }
  if (!observed) return "no samples";
  return ValueBesideLimit(*observed, expectation.condition, expectation.measure.unit) +
         (probe.statistic == Statistic::kRate ? "/s" : "");
}

// Of the metrics that have a better and a worse end, whatever the scenario.
bool CountsProgress(Metric metric) { return metric == Metric::kAcked || metric == Metric::kSucceeded; }

bool CountsTrouble(Metric metric) {
  using enum Metric;
  static constexpr std::array kTrouble = {kRedeliveries,
                                          kNacks,
                                          kExpiredAckDeadlines,
                                          kLateAcks,
                                          kFailedAcks,
                                          kHealthyDeadLettered,
                                          kDropped,
                                          kDroppedByRetention,
                                          kLost,
                                          kLostDropped,
                                          kLostAcked,
                                          kLostDeadLettered,
                                          kPoisonRuns,
                                          kDuplicateRuns,
                                          kDuplicateEffects,
                                          kOutOfOrder,
                                          kPushErrors,
                                          kPushRejected,
                                          kPushTimeouts,
                                          kPushBackoff,
                                          kUnfinished,
                                          kBacklog,
                                          kBacklogBytes,
                                          kOldestUnackedAge,
                                          kEndToEndLatency,
                                          kAckLatency,
                                          kDiscarded,
                                          kPublishFailed,
                                          kPublishThrottled,
                                          kOutOfMemoryKills,
                                          kExtensionsExhausted,
                                          kFailedCalls};
  return std::ranges::count(kTrouble, metric) > 0;
}

}  // namespace

std::optional<double> ReadMeasure(const Measure& measure, std::span<const ProbeReading> readings) {
  if (!measure.IsRatio()) return readings.front().value;
  const double divisor = readings[1].value.value_or(0);
  if (divisor == 0) return std::nullopt;
  return readings[0].value.value_or(0) / divisor;
}

Verdict JudgeReadings(const Expectation& expectation, std::span<const ProbeReading> readings) {
  const Probe& probe = expectation.measure.probes.front();
  Verdict verdict{.text = expectation.text, .observed = ReadMeasure(expectation.measure, readings)};
  verdict.passed = verdict.observed && (expectation.kind == Expectation::Kind::kRecovery ||
                                        expectation.condition.HoldsFor(*verdict.observed));
  verdict.observed_text = ObservedText(expectation, verdict.observed, readings.front());
  if (!verdict.passed) verdict.broke_at = readings.front().broke_at.value_or(probe.to);
  if (!expectation.measure.IsRatio()) {
    verdict.threshold = {
        probe.metric, probe.subject, probe.statistic, expectation.condition, {probe.from, probe.to}};
  }
  return verdict;
}

Verdict JudgeFindings(const Expectation& expectation, std::span<const Finding> findings) {
  const auto count = std::ranges::count(findings, expectation.finding, &Finding::code);
  Verdict verdict{.text = expectation.text,
                  .passed = (count > 0) == (expectation.kind == Expectation::Kind::kFinding),
                  .observed = static_cast<double>(count),
                  .observed_text = "not found"};
  if (count == 0) return verdict;
  const Finding& first = *std::ranges::find(findings, expectation.finding, &Finding::code);
  verdict.observed_text =
      "found on " + first.subject + (count > 1 ? fmt::format(" and {} more", count - 1) : "");
  if (!verdict.passed) verdict.broke_at = first.moment;
  return verdict;
}

bool FailedByGoingWell(const Expectation& expectation, const Verdict& verdict) {
  if (verdict.passed || !verdict.observed) return false;
  if (expectation.measure.probes.empty()) return expectation.kind == Expectation::Kind::kFinding;
  const Metric metric = expectation.measure.probes.front().metric;
  const auto [comparison, limit] = expectation.condition;
  if (comparison == Comparison::kNotEqual) return limit == 0 && CountsTrouble(metric);
  const bool was_too_low = comparison == Comparison::kEqual ? *verdict.observed < limit
                                                            : comparison >= Comparison::kGreaterOrEqual;
  return was_too_low ? CountsTrouble(metric) : CountsProgress(metric);
}

std::vector<Verdict> JudgeIdleFaults(std::span<const Disturbance> faults, std::span<const Impact> impacts) {
  std::vector<Verdict> verdicts;
  for (size_t i = 0; i < faults.size(); ++i) {
    if (impacts[i].affected > 0) continue;
    const Disturbance& fault = faults[i];
    const std::string label =
        fault.name == fault.type ? fmt::format("{} on {}", fault.type, fault.target) : fault.name;
    verdicts.push_back({.text = fmt::format("fault {} has an effect", label),
                        .observed = 0,
                        .observed_text = "touched nothing"});
  }
  return verdicts;
}

}  // namespace pubsim
