#include "reports/writers/highlights.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <string_view>
#include <tuple>

#include "reports/analysis/wording.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

// The places from 0 to `count`, with the greatest concern first.
std::vector<size_t> PlacesByConcern(size_t count, auto concern_of) {
  std::vector<decltype(concern_of(count))> concerns(count);
  for (size_t place = 0; place < count; ++place) concerns[place] = concern_of(place);
  std::vector<size_t> places(count);
  std::iota(places.begin(), places.end(), size_t{0});
  std::ranges::stable_sort(places,
                           [&](size_t left, size_t right) { return concerns[left] > concerns[right]; });
  return places;
}

std::string FailureTally(size_t count, ptrdiff_t failed, std::string_view noun, std::string_view success) {
  if (failed == 0) return fmt::format("{} {}", Counted(count, noun), success);
  return fmt::format("{} of {} failed", DisplayCount(failed), Counted(count, noun));
}

}  // namespace

std::string ExpectationTally(const RunResult& run) {
  if (run.verdicts.empty()) return "no expectations";
  return FailureTally(run.verdicts.size(), std::ranges::count(run.verdicts, false, &Verdict::passed),
                      "expectation", "held");
}

std::string RunTally(std::span<const RunResult> runs) {
  return FailureTally(runs.size(), std::ranges::count(runs, false, &RunResult::Passed), "run", "passed");
}

std::vector<size_t> VerdictsByConcern(const RunResult& run) {
  return PlacesByConcern(run.verdicts.size(), [&](size_t place) { return !run.verdicts[place].passed; });
}

std::vector<size_t> RunsByConcern(std::span<const RunResult> runs) {
  return PlacesByConcern(runs.size(), [&](size_t place) {
    return std::pair(!runs[place].Passed(), !runs[place].findings.empty());
  });
}

std::vector<size_t> SubjectsByConcern(const RunResult& run, SubjectKind kind) {
  enum class Named : uint8_t { kNowhere, kByExpectation, kByFinding, kByFailure };
  const std::vector<SubjectMeasurements>& subjects = run.measurements.Of(kind);
  std::set<std::string_view> in_findings;
  for (const Finding& finding : run.findings) {
    if (finding.kind == kind) in_findings.insert(finding.subject);
  }
  std::vector<Named> named;
  named.reserve(subjects.size());
  for (const SubjectMeasurements& subject : subjects) {
    named.push_back(in_findings.contains(subject.name) ? Named::kByFinding : Named::kNowhere);
  }
  for (const Verdict& verdict : run.verdicts) {
    if (!verdict.threshold || InfoOf(verdict.threshold->metric).subject != kind) continue;
    Named& how = named[static_cast<size_t>(verdict.threshold->subject)];
    how = std::max(how, verdict.passed ? Named::kByExpectation : Named::kByFailure);
  }
  return PlacesByConcern(subjects.size(), [&](size_t place) {
    if (kind != SubjectKind::kSubscription) return std::tuple(named[place], 0.0, 0.0, 0.0);
    return std::tuple(named[place], subjects[place][Metric::kLost].total,
                      subjects[place][Metric::kUnfinished].last,
                      subjects[place][Metric::kOldestUnackedAge].max);
  });
}

std::string SummaryColumn::Display(const SubjectMeasurements& subject) const {
  const MetricInfo& info = InfoOf(metric);
  if (info.kind == MetricKind::kDistribution && subject[metric].total == 0) return "-";
  return DisplayValue(Of(subject), info.unit);
}

}  // namespace pubsim
