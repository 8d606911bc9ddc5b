// The files that `run` and `report` write about runs: their options, the checks before, and the writing.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cli/command.h"
#include "cli/outputs.h"
#include "model/config/scenario.h"
#include "model/observe/run_options.h"
#include "reports/analysis/run_result.h"
#include "reports/analysis/study_result.h"

namespace pubsim {

class ReportFiles {
 public:
  std::vector<Argument> Arguments();

  // Before any run: whether the options suit this many runs.
  absl::Status CheckOptions(size_t runs);
  // After that, for each scenario that is about to run.
  absl::Status CheckScenario(const config::Scenario& scenario) const;

  std::vector<OutputPath> Files() const;  // Those asked for.
  bool Any() const { return !Files().empty(); }
  bool UsesStandardOutput() const;
  bool NeedsSeries() const { return !html_.empty() || !trace_.empty(); }
  bool NeedsSources() const { return !html_.empty() || NeedsReplay(); }
  bool NeedsReplay() const { return !openmetrics_.empty() || !trace_.empty(); }
  bool NeedsRuns() const { return NeedsReplay() || !junit_.empty() || !markdown_.empty(); }

  // Writes every file that it can, and gives the first failure. Studies go to the HTML, and one that stands
  // alone to the JSON.
  absl::Status Write(std::span<const RunResult> runs, std::span<const StudyResult> studies = {}) const;

 private:
  absl::Status ReadTraceOptions();
  absl::Status WriteByReplay(const RunResult& run) const;

  std::string json_, html_, junit_, markdown_, openmetrics_, trace_;
  std::string project_, trace_from_, trace_to_, trace_share_, trace_message_;
  TraceSelection selection_;
};

}  // namespace pubsim
