#include "lab/open_scenario.h"

#include <fmt/core.h>

#include <utility>

#include "model/simulation.h"
#include "scenarios/format/diagnostics.h"

namespace pubsim {

absl::StatusOr<OpenScenario> OpenScenario::FromFile(const std::string& path,
                                                    std::span<const Setting> settings) {
  absl::StatusOr<Document> document = Document::FromFile(path);
  if (!document.ok()) return document.status();
  return FromDocument(*std::move(document), settings);
}

absl::StatusOr<OpenScenario> OpenScenario::FromDocument(Document document,
                                                        std::span<const Setting> settings) {
  std::string refusals;
  for (const Setting& setting : settings) {
    const absl::Status status = document.Set(setting.path + "=" + setting.value);
    if (!status.ok()) refusals += std::string(status.message()) + "\n";
  }
  absl::StatusOr<LoadedScenario> loaded = Load(document);
  if (!refusals.empty()) return absl::InvalidArgumentError(refusals + std::string(loaded.status().message()));
  if (!loaded.ok()) return loaded.status();
  std::string path = document.file().string();
  return OpenScenario{
      std::move(document), std::move(path), {settings.begin(), settings.end()}, *std::move(loaded)};
}

absl::StatusOr<OpenScenario> OpenScenario::FromRun(const RunResult& run) {
  if (run.version != Version()) {
    return absl::FailedPreconditionError(
        fmt::format("{} was run by pubsim {}, and this is {}: it can be shown, but not replayed",
                    Quoted(run.scenario), run.version, Version()));
  }
  absl::StatusOr<Document> document = Document::FromText(run.resolved, "stored scenario");
  if (!document.ok()) return document.status();
  const std::vector<Setting> seed = {{"seed", std::to_string(run.seed)}};
  absl::StatusOr<OpenScenario> scenario = FromDocument(*std::move(document), seed);
  if (!scenario.ok()) return scenario;
  scenario->path = run.path;
  scenario->settings = run.settings;
  return scenario;
}

absl::StatusOr<OpenScenario> OpenScenario::With(std::span<const Setting> more) const {
  absl::StatusOr<OpenScenario> changed = FromDocument(document, more);
  if (!changed.ok()) return changed;
  changed->path = path;
  changed->settings.insert(changed->settings.begin(), settings.begin(), settings.end());
  return changed;
}

absl::StatusOr<std::vector<Setting>> ParseSettings(std::span<const std::string> assignments) {
  std::vector<Setting> settings;
  for (const std::string& assignment : assignments) {
    const size_t equals = EndOfPath(assignment);
    if (equals == std::string::npos) {
      return absl::InvalidArgumentError(fmt::format(
          "--set {}: expected PATH=VALUE, such as consumers.billers.replicas=8", Quoted(assignment)));
    }
    settings.push_back({assignment.substr(0, equals), assignment.substr(equals + 1)});
  }
  return settings;
}

}  // namespace pubsim
