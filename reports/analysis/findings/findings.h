// Names the ways in which a scenario fails, each with its evidence and a remedy. docs/findings.md states
// every threshold.
#pragma once

#include <vector>

#include "reports/analysis/run_result.h"
#include "reports/analysis/timeline.h"
#include "reports/analysis/wiring.h"
#include "scenarios/format/loader.h"

namespace pubsim {

// What the settings alone show.
std::vector<Finding> FindInScenario(const LoadedScenario& scenario);

// What the settings and a finished run show. Trouble too mild or too brief to report otherwise is a finding
// once it breaks an expectation, so `run` must have its measurements and its verdicts on them.
std::vector<Finding> FindInRun(const LoadedScenario& scenario, const Wiring& wiring, const RunResult& run,
                               const Timeline& timeline);

}  // namespace pubsim
