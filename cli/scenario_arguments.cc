#include "cli/scenario_arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "lab/parallel.h"

namespace pubsim {
namespace {

constexpr uint64_t kMostSeedsAtOnce = 100'000;
constexpr uint64_t kMostJobsAtOnce = 1'024;

absl::StatusOr<std::vector<std::string>> ScenarioFilesBelow(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::error_code unknown; IsNamedAsYaml(entry->path()) && !entry->is_directory(unknown)) {
      files.push_back(entry->path().string());
    }
  }
  if (error)
    return absl::InvalidArgumentError(fmt::format("{}: cannot list it: {}", folder, error.message()));
  if (files.empty())
    return absl::InvalidArgumentError(fmt::format("{}: the folder holds no .yaml or .yml file", folder));
  std::ranges::sort(files);
  return files;
}

}  // namespace

bool IsNamedAsYaml(const std::filesystem::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

Argument SetArgument(std::vector<std::string>& assignments) {
  return {"--set", "PATH=VALUE", "Change a setting; may be repeated", &assignments};
}

Argument SeedArgument(std::optional<uint64_t>& seed) {
  return {"--seed", "N", "Use this seed instead of the scenario's",
          WholeNumber{&seed, 0, std::numeric_limits<int64_t>::max()}};
}

Argument SeedsArgument(std::optional<uint64_t>& seeds, std::string help) {
  return {"--seeds", "N", std::move(help), WholeNumber{&seeds, 1, kMostSeedsAtOnce}};
}

Argument JobsArgument(std::optional<uint64_t>& jobs) {
  return {"--jobs", "N", "Runs at once (default: one for each processor)",
          WholeNumber{&jobs, 1, kMostJobsAtOnce}};
}

Argument JsonArgument(std::string& path) {
  return {"--json", "FILE", "Write JSON; with -, print nothing else", &path};
}

absl::StatusOr<OpenScenario> OpenScenarioFile(const std::string& path,
                                              std::span<const std::string> assignments) {
  const absl::StatusOr<std::vector<Setting>> settings = ParseSettings(assignments);
  if (!settings.ok()) return settings.status();
  return OpenScenario::FromFile(path, *settings);
}

absl::StatusOr<std::vector<OpenScenario>> OpenScenarioFiles(std::span<const std::string> paths,
                                                            std::span<const std::string> assignments,
                                                            int jobs) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code unknown;
    const absl::StatusOr<std::vector<std::string>> found =
        std::filesystem::is_directory(path, unknown) ? ScenarioFilesBelow(path) : std::vector{path};
    if (!found.ok()) return found.status();
    files.insert(files.end(), found->begin(), found->end());
  }
  std::vector<absl::StatusOr<OpenScenario>> opened(files.size());
  absl::Status status = RunJobs(files.size(), jobs, [&](size_t index) {
    opened[index] = OpenScenarioFile(files[index], assignments);
    return absl::OkStatus();
  });
  if (!status.ok()) return status;

  std::vector<OpenScenario> scenarios;
  std::string errors;
  absl::flat_hash_set<std::string> told;  // Files that extend one base share its errors.
  for (absl::StatusOr<OpenScenario>& scenario : opened) {
    if (scenario.ok()) {
      scenarios.push_back(*std::move(scenario));
    } else if (const std::string message(scenario.status().message()); told.insert(message).second) {
      errors += message + "\n";
    }
  }
  if (!errors.empty()) return absl::InvalidArgumentError(errors);
  return scenarios;
}

}  // namespace pubsim
