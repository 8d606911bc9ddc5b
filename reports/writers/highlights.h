// What a report leads with, when it has no room for everything.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "model/observe/metrics.h"
#include "reports/analysis/run_result.h"

namespace pubsim {

// "1 of 3 expectations failed", "3 expectations held", "no expectations".
std::string ExpectationTally(const RunResult& run);
// "2 of 20 runs failed", "20 runs passed".
std::string RunTally(std::span<const RunResult> runs);

// These give places in their lists. Ties keep their order.

// Failures first.
std::vector<size_t> VerdictsByConcern(const RunResult& run);
// Failures first, and then runs with findings.
std::vector<size_t> RunsByConcern(std::span<const RunResult> runs);
// Those that a failed expectation names; then a finding; then any expectation. Subscriptions go on by lost
// events, unfinished ones and the age of their backlog.
std::vector<size_t> SubjectsByConcern(const RunResult& run, SubjectKind kind);

// A column of a table with one row for each subject.
struct SummaryColumn {
  std::string_view title;
  Metric metric = Metric::kEnqueued;
  double Summary::* figure = &Summary::total;

  double Of(const SubjectMeasurements& subject) const { return subject[metric].*figure; }
  std::string Display(const SubjectMeasurements& subject) const;  // "-" for an empty distribution.
};

}  // namespace pubsim
