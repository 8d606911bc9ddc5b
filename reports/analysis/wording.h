// Figures in sentences, beyond those of scenarios/format/units.h.
#pragma once

#include <string>
#include <string_view>

#include "model/observe/metrics.h"

namespace pubsim {

std::string_view NameOf(Unit unit);  // "seconds"

std::string DisplayDollars(double dollars);  // "$1,976", "$0.42"

// "1 message", "2,000 deliveries".
std::string Counted(double count, std::string_view noun);

}  // namespace pubsim
