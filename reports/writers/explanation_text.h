// What `explain` prints.
#pragma once

#include <string>

#include "reports/analysis/explanation.h"
#include "reports/writers/terminal.h"

namespace pubsim {

std::string ExplanationText(const Explanation& explanation, const TextStyle& style);
std::string StoryText(const MessageStory& story, const TextStyle& style);

}  // namespace pubsim
