// Plans, sweeps and hunts. Each asks for runs in fixed rounds, so its result is the same on any number of
// threads, on Dask, and when it is resumed.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lab/open_scenario.h"
#include "reports/analysis/study_result.h"

namespace pubsim {

struct StudyProgress {
  std::string_view stage;  // "searching", "confirming", ...
  int64_t runs_done = 0;
  int64_t runs_resumed = 0;   // Of those: taken from StudyOptions::finished.
  int64_t runs_expected = 0;  // In all. Exact for a sweep; a plan or a hunt revises it as it goes.
};

// Callbacks are called one at a time, from any thread.
struct StudyOptions {
  int jobs = 0;           // Threads; 0 for DefaultJobs.
  std::string scheduler;  // A Dask scheduler's address. With one, jobs run there instead.
  const std::atomic<bool>* cancel = nullptr;
  std::function<void(const StudyProgress&)> on_progress;

  // Jobs of an earlier attempt with the same StudyIdentity, which are not run again.
  std::vector<FinishedJob> finished;
  // Takes each new job once: several times a second, and before RunStudy returns for any reason. A failure
  // stops the study.
  std::function<absl::Status(std::span<const FinishedJob>)> on_finished;
};

// Fails with kInvalidArgument if the scenario gives the study nothing to do, with kCancelled, with
// kUnavailable for trouble with Dask, and with kInternal if a run broke an invariant.
absl::StatusOr<StudyResult> RunStudy(StudyKind kind, const OpenScenario& scenario, StudyOptions options = {});

// A digest of the kind, the version, the scenario and the files that it names. Under one identity, a job
// always has the same outcome.
std::string StudyIdentity(StudyKind kind, const OpenScenario& scenario);

// The scenario that was studied, from what the result holds of it. kFailedPrecondition if another version
// made the study.
absl::StatusOr<OpenScenario> OpenStudied(const StudyResult& study);

// The scenario of a cell's run, with its settings, seed and traffic applied as settings.
absl::StatusOr<OpenScenario> OpenCell(const OpenScenario& studied, const StudyResult& study,
                                      const StudyCell& cell);

}  // namespace pubsim
