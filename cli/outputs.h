// Where a command's results go: the checks before its work, and the writing after it.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace pubsim {

struct OutputPath {
  std::string_view option;
  std::string path;             // Empty if the option was not given; "-" is standard output.
  bool holds_scenario = false;  // Unlike a report, it may replace a scenario that is not an input.
};

// Refuses a path that cannot be written, that two options share, or that is a database, a scenario or one of
// `inputs`: `--json a.yaml b.yaml` must not destroy a.yaml. `database` is the argument of --db, if any.
absl::Status CheckOutputPaths(const std::vector<OutputPath>& outputs,
                              std::span<const std::filesystem::path> inputs,
                              const std::string& database = "");

// Whole or not at all. It is no failure if the reader of standard output has gone.
absl::Status WriteOutput(const std::string& path, std::string_view contents);

// Writes what --json asked for, if anything, and prints the text unless the JSON took standard output.
absl::Status PrintWithJson(const std::string& text, const std::string& json_path, const std::string& json);

}  // namespace pubsim
