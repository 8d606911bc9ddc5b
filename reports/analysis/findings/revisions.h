// A `deploy` or an `update_subscription` gives a subscription and its consumers other settings: a revision.
// Trouble is judged by the revision in force when it began, and its remedy goes where those settings are
// made.
#pragma once

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "reports/analysis/findings/dossier.h"
#include "scenarios/format/value.h"

namespace pubsim::findings {

// Calls `check` for each revision of each subscription, and gives the findings that stand, by subscription.
// `action_sets` is as in LoadedScenario.
std::vector<Finding> CheckEachRevision(const Dossier& dossier, std::span<const Value> action_sets,
                                       absl::FunctionRef<void(Case&)> check);

}  // namespace pubsim::findings
