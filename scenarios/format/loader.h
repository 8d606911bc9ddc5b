// From a document to the settings of a run, and back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "model/config/scenario.h"
#include "scenarios/format/diagnostics.h"
#include "scenarios/format/document.h"
#include "scenarios/format/expectation.h"
#include "scenarios/format/study_specs.h"
#include "scenarios/format/value.h"

namespace pubsim {

// Settings that `pubsim import` made up. A publisher or consumer lists them as `placeholder: [rate, size]`;
// `placeholder: true` stands for a publisher's `rate`, or a consumer's `client` and `handler.time`. A key
// leaves the list once an extending file or `--set` gives it a value.
struct Placeholder {
  Path owner;  // {"publishers", NAME} or {"consumers", NAME}.
  std::vector<std::string> keys;
};

struct LoadedScenario {
  config::Scenario config;  // Without a `name`, it is named after its file.
  std::vector<Expectation> expectations;
  std::optional<PlanSpec> plan;
  std::optional<SweepSpec> sweep;
  std::optional<HuntSpec> hunt;
  std::vector<Placeholder> placeholders;
  std::vector<Value> action_sets;  // Each action's `set`, as written. Null if it has none.
  // Sentences for a run to show: that inherited expectations were replaced, that placeholders remain.
  std::vector<std::string> notes;
};

// Applies the defaults and checks everything. Fails with kInvalidArgument and every error, one a line;
// `errors` gets the same with their positions. Any number of threads may load one document, or copies of it,
// at once.
absl::StatusOr<LoadedScenario> Load(const Document& document, Diagnostics* errors = nullptr);

// The scenario with every default spelled out, libraries pinned and files inlined. It stands alone, and
// loads to the same run. It is made from `scenario.config`, so it shows changes made there (a seed, a fault).
Value ResolvedTree(const LoadedScenario& scenario);
std::string ResolvedYaml(const LoadedScenario& scenario);

}  // namespace pubsim
