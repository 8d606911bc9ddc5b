// `plan`, `sweep` and `hunt`, which differ only in what they ask of the lab.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/scenario_arguments.h"
#include "lab/study.h"
#include "lab/study/found_scenario.h"
#include "reports/analysis/wording.h"
#include "reports/store/store.h"
#include "reports/writers/html/html_report.h"
#include "reports/writers/study_json.h"
#include "reports/writers/study_text.h"
#include "scenarios/format/units.h"

namespace pubsim {
namespace {

class StudyCommand final : public Command {
 public:
  StudyCommand(StudyKind kind, std::string summary, std::string examples)
      : kind_(kind), summary_(std::move(summary)), examples_(std::move(examples)) {}

  Usage Describe() override {
    std::vector<Argument> arguments = {
        {"FILE", "", "The scenario", &file_, true},
        SetArgument(assignments_),
        SeedArgument(seed_),
        JobsArgument(jobs_),
        {"--scheduler", "ADDRESS", "Run on the Dask cluster of this scheduler instead", &scheduler_},
        {"--db", "FILE", "Keep every run and the result in this database, and resume from it", &database_},
        {"--json", "FILE", "Write the result as JSON. For any of these files, '-' is standard output",
         &json_},
        {"--html", "FILE", "Write the result as one page that needs no network", &html_},
        {"--out", "FILE",
         kind_ == StudyKind::kSweep ? "Write the scenario of the first point that passed"
                                    : "Write the scenario that was found",
         &out_},
    };
    if (kind_ != StudyKind::kHunt)
      arguments.push_back({"--csv", "FILE", "Write a row for each point that was run", &csv_});
    return {std::string(NameOf(kind_)), summary_, std::move(arguments), examples_};
  }

  absl::StatusOr<Outcome> Run() override {
    if (jobs_ && !scheduler_.empty()) {
      return absl::InvalidArgumentError(
          "give --jobs or --scheduler, not both: a cluster runs as many as it has threads");
    }
    if (seed_) assignments_.push_back(fmt::format("seed={}", *seed_));
    const absl::StatusOr<OpenScenario> scenario = OpenScenarioFile(file_, assignments_);
    if (!scenario.ok()) return scenario.status();
    if (absl::Status status = CheckOutputPaths(Outputs(), scenario->document.Files(), database_);
        !status.ok())
      return status;

    const absl::StatusOr<StudyResult> study = Study(*scenario);
    if (!study.ok()) return study.status();
    if (absl::Status status = Report(*scenario, *study); !status.ok()) return status;
    return study->Passed() ? Outcome::kPassed : Outcome::kFailed;
  }

 private:
  std::vector<OutputPath> Outputs() const {
    return {{"--json", json_}, {"--html", html_}, {"--csv", csv_}, {"--out", out_, /*holds_scenario=*/true}};
  }

  absl::Status ResumeFromDatabase(const OpenScenario& scenario, StudyOptions& options) {
    absl::StatusOr<Store> store = Store::OpenToWrite(database_);
    if (!store.ok()) return store.status();
    store_.emplace(*std::move(store));
    const auto id = store_->BeginStudy(kind_, scenario.loaded.config.name, StudyIdentity(kind_, scenario));
    if (!id.ok()) return id.status();
    study_id_ = *id;
    absl::StatusOr<std::vector<FinishedJob>> finished = store_->LoadJobs(study_id_);
    if (!finished.ok()) return finished.status();
    if (!finished->empty())
      Warn(fmt::format("resuming with {} from {}", Counted(finished->size(), "run"), database_));
    options.finished = *std::move(finished);
    options.on_finished = [this](std::span<const FinishedJob> jobs) {
      return store_->AddJobs(study_id_, jobs);
    };
    return absl::OkStatus();
  }

  absl::StatusOr<StudyResult> Study(const OpenScenario& scenario) {
    ProgressLine line;
    StudyOptions options{
        .jobs = static_cast<int>(jobs_.value_or(0)), .scheduler = scheduler_, .cancel = &CatchInterrupts()};
    options.on_progress = [&line](const StudyProgress& progress) {
      // Resumed runs took no time, so they are left out of the share from which the time left is worked out.
      const auto fresh = static_cast<double>(progress.runs_done - progress.runs_resumed);
      line.Update(fmt::format("{}: {} of about {} runs", progress.stage, DisplayCount(progress.runs_done),
                              DisplayCount(progress.runs_expected)),
                  fresh / std::max<int64_t>(progress.runs_expected - progress.runs_resumed, 1));
    };
    if (!database_.empty()) {
      if (absl::Status status = ResumeFromDatabase(scenario, options); !status.ok()) return status;
    }
    absl::StatusOr<StudyResult> study = RunStudy(kind_, scenario, std::move(options));
    line.Clear();
    if (absl::IsCancelled(study.status()) && store_)
      Warn("interrupted; the same command resumes from the database");
    return study;
  }

  // Does all that it can, so that one full disk does not cost the whole study.
  absl::Status Report(const OpenScenario& scenario, const StudyResult& study) {
    absl::Status status = store_ ? store_->FinishStudy(study_id_, study) : absl::OkStatus();
    if (!json_.empty()) status.Update(WriteOutput(json_, StudyJson(study)));
    if (!html_.empty()) status.Update(WriteOutput(html_, StudyHtml(study)));
    if (!csv_.empty()) status.Update(WriteOutput(csv_, StudyCsv(study)));
    const bool has_scenario = study.found && (!study.plan || study.Passed());
    if (!out_.empty() && has_scenario) {
      const absl::StatusOr<std::string> yaml = FoundScenarioYaml(scenario, study, out_);
      status.Update(yaml.ok() ? WriteOutput(out_, *yaml) : yaml.status());
    }
    if (std::ranges::count(Outputs(), "-", &OutputPath::path) == 0)
      status.Update(Print(StudyText(study, OutputStyle())));
    if (!out_.empty() && !has_scenario)
      Warn(fmt::format("no scenario was found, so {} was not written", out_));
    return status;
  }

  const StudyKind kind_;
  const std::string summary_;
  const std::string examples_;
  std::string file_, scheduler_, database_, json_, html_, csv_, out_;
  std::vector<std::string> assignments_;
  std::optional<uint64_t> seed_, jobs_;
  std::optional<Store> store_;
  int64_t study_id_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakePlanCommand() {
  return std::make_unique<StudyCommand>(
      StudyKind::kPlan, "Find the cheapest settings that meet the expectations on every seed",
      "  pubsim plan orders.yaml                          Replicas, flow control and deadlines\n"
      "  pubsim plan orders.yaml --set plan.headroom=30%  With room for more traffic\n"
      "  pubsim plan orders.yaml --out planned.yaml       Keep the answer as a scenario");
}

std::unique_ptr<Command> MakeSweepCommand() {
  return std::make_unique<StudyCommand>(
      StudyKind::kSweep, "Run every combination of the settings under `sweep`",
      "  pubsim sweep orders.yaml --csv grid.csv --html grid.html\n"
      "  pubsim sweep orders.yaml --db results.db --scheduler tcp://scheduler:8786");
}

std::unique_ptr<Command> MakeHuntCommand() {
  return std::make_unique<StudyCommand>(
      StudyKind::kHunt, "Look for faults that break an expectation, and shrink them",
      "  pubsim hunt orders.yaml --out failure.yaml    Write a scenario that replays the failure\n"
      "  pubsim hunt orders.yaml --seed 2              Draw other schedules");
}

}  // namespace pubsim
