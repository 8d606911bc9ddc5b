// Builds up a finding's remedy and the advice that speaks of it, and keeps the two in step.
#pragma once

#include <string>
#include <string_view>

#include "reports/analysis/run_result.h"

namespace pubsim::findings {

// A new value for a path replaces the earlier one, and withdraws the sentence that spoke of that.
void Change(Finding& finding, Setting setting);
void Change(Finding& finding, std::string_view section, std::string_view name, std::string_view key,
            std::string value);
// A sentence about the changes made since the last one.
void Advise(Finding& finding, std::string_view sentence);

// Takes over the remedy of the finding that is this one's cause, if there is one.
bool Borrow(Finding& finding, const Finding* cause);
// Adds another finding's remedy, with the sentences that speak of it.
void Absorb(Finding& finding, const Finding& other);

}  // namespace pubsim::findings
