// Why a run failed, and what second runs made of the remedies.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/analysis/life_story.h"
#include "reports/analysis/run_result.h"

namespace pubsim {

struct RemedyTrial {
  // The remedy, with any further steps that the finding asked for when it came back.
  std::vector<Setting> settings;
  std::string advice;  // On those settings.
  std::optional<RunResult> after;
  std::string failure;   // Why there is no second run.
  bool cleared = false;  // The second run lacks the finding.
  // Places in its verdicts: expectations that fail only because they ask for the trouble.
  std::vector<size_t> outgrown;
};

struct Explanation {
  RunResult run;
  // One for each of the run's first findings. Where one has no remedy, its trial has no settings.
  std::vector<RemedyTrial> trials;
  std::optional<RemedyTrial> together;  // Every remedy at once, if there are several different ones.
};

struct MessageStory {
  std::string scenario;
  uint64_t seed = 1;
  std::string message;  // PUBLISHER:INDEX
  std::string reason;   // Why it was picked, unless the user named it.
  std::vector<LifeStep> steps;
  bool was_cut = false;  // It had more steps than a trace keeps.
};

}  // namespace pubsim
