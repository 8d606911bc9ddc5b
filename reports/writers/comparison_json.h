// What `compare` writes for --json.
#pragma once

#include <string>

#include "reports/analysis/run_comparison.h"

namespace pubsim {

std::string ComparisonJson(const RunComparison& comparison);

}  // namespace pubsim
