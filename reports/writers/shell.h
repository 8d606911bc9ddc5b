// Commands for people to paste. Whatever a word holds, a shell passes it on unchanged.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "reports/analysis/run_result.h"

namespace pubsim {

std::string ShellQuote(std::string_view word);

// "--set a.b=1 --set 'c={d: 2}'"
std::string SetArguments(std::span<const Setting> settings);

// A scenario's path as a command takes it; "FILE" for an empty one.
std::string FileArgument(const std::string& path);

// "pubsim run FILE --seed N --set ...", or another of the commands that take these.
std::string ReplayCommand(const RunResult& run, std::string_view command = "run");

}  // namespace pubsim
