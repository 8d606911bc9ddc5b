// From what the probes read to whether each expectation held.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/observe/probe.h"
#include "reports/analysis/run_result.h"
#include "scenarios/format/expectation.h"

namespace pubsim {

// `readings` are those of the measure's own probes. None for an empty distribution or a ratio of nothing.
std::optional<double> ReadMeasure(const Measure& measure, std::span<const ProbeReading> readings);

// For an expectation with probes. What cannot be measured fails.
Verdict JudgeReadings(const Expectation& expectation, std::span<const ProbeReading> readings);
// For `finding` and `no finding`.
Verdict JudgeFindings(const Expectation& expectation, std::span<const Finding> findings);

// Whether it failed because there was less trouble than it asks for, as when an incident's example is cured.
bool FailedByGoingWell(const Expectation& expectation, const Verdict& verdict);

// A failure for each fault that touched nothing: a test that injects nothing proves nothing.
std::vector<Verdict> JudgeIdleFaults(std::span<const Disturbance> faults, std::span<const Impact> impacts);

}  // namespace pubsim
