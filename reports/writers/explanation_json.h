// What `explain` writes for --json.
#pragma once

#include <string>

#include "reports/analysis/explanation.h"

namespace pubsim {

std::string ExplanationJson(const Explanation& explanation);
std::string StoryJson(const MessageStory& story);

}  // namespace pubsim
