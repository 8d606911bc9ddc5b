// What the commands that take scenario files have in common.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "lab/open_scenario.h"

namespace pubsim {

Argument SetArgument(std::vector<std::string>& assignments);
Argument SeedArgument(std::optional<uint64_t>& seed);
Argument SeedsArgument(std::optional<uint64_t>& seeds, std::string help);
Argument JobsArgument(std::optional<uint64_t>& jobs);
Argument JsonArgument(std::string& path);

bool IsNamedAsYaml(const std::filesystem::path& path);

// With the arguments of --set applied.
absl::StatusOr<OpenScenario> OpenScenarioFile(const std::string& path,
                                              std::span<const std::string> assignments);
// A folder stands for the .yaml and .yml files below it, in order of their paths. The failure holds every
// error of every file.
absl::StatusOr<std::vector<OpenScenario>> OpenScenarioFiles(std::span<const std::string> paths,
                                                            std::span<const std::string> assignments,
                                                            int jobs = 0);

}  // namespace pubsim
