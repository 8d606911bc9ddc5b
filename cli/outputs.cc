#include "cli/outputs.h"

#include <fmt/core.h>

#include <map>
#include <system_error>

#include "cli/console.h"
#include "cli/scenario_arguments.h"
#include "reports/store/store.h"
#include "reports/writers/output_file.h"

namespace pubsim {
namespace {

// Equal for two spellings of one path, whether or not the file exists yet.
std::filesystem::path TruePath(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
}

absl::Status RefuseToReplace(const OutputPath& output) {
  std::error_code unknown;
  if (output.path == "-" || !std::filesystem::is_regular_file(output.path, unknown)) return absl::OkStatus();
  const bool is_database = Store::IsDatabase(output.path);
  if (!is_database && (output.holds_scenario || !IsNamedAsYaml(output.path))) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format("{} {}: it would replace this {}; give it a file of its own",
                                                output.option, output.path,
                                                is_database ? "database" : "scenario"));
}

}  // namespace

absl::Status CheckOutputPaths(const std::vector<OutputPath>& outputs,
                              std::span<const std::filesystem::path> inputs, const std::string& database) {
  if (database == "-") return absl::InvalidArgumentError("--db needs a file");
  std::map<std::filesystem::path, std::string_view> users;
  for (const std::filesystem::path& input : inputs) users.emplace(TruePath(input), "the command itself");
  if (!database.empty()) users.emplace(TruePath(database), "--db");
  for (const OutputPath& output : outputs) {
    if (output.path.empty() || output.path == "/dev/null") continue;
    const auto [user, is_first] =
        users.emplace(output.path == "-" ? "-" : TruePath(output.path), output.option);
    if (!is_first) {
      return absl::InvalidArgumentError(
          fmt::format("{} {}: {} uses that file", output.option, output.path, user->second));
    }
    absl::Status status = RefuseToReplace(output);
    if (status.ok()) status = CheckWritable(output.path);
    if (!status.ok()) return status;
  }
  return absl::OkStatus();
}

absl::Status WriteOutput(const std::string& path, std::string_view contents) {
  if (path != "-") return WriteWholeFile(path, contents);
  const absl::Status status = Print(contents);
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

absl::Status PrintWithJson(const std::string& text, const std::string& json_path, const std::string& json) {
  absl::Status status = json_path.empty() ? absl::OkStatus() : WriteOutput(json_path, json);
  if (json_path != "-") status.Update(Print(text));
  return status;
}

}  // namespace pubsim
