// What `compare` prints.
#pragma once

#include <string>

#include "reports/analysis/run_comparison.h"
#include "reports/writers/terminal.h"

namespace pubsim {

std::string ComparisonText(const RunComparison& comparison, const TextStyle& style);

}  // namespace pubsim
