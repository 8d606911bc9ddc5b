// pubsim compare: two scenarios or stored runs, on the same seeds.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <iterator>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/scenario_arguments.h"
#include "lab/compare.h"
#include "reports/analysis/wording.h"
#include "reports/store/store.h"
#include "reports/writers/comparison_json.h"
#include "reports/writers/comparison_text.h"
#include "reports/writers/shell.h"

namespace pubsim {
namespace {

// Without an id it takes the latest run, or with `skip` an earlier one.
absl::StatusOr<Contender> OpenStoredContender(const std::string& path, std::optional<int64_t> id,
                                              size_t skip) {
  absl::StatusOr<Store> store = Store::OpenToRead(path);
  if (!store.ok()) return store.status();
  if (!id) {
    const absl::StatusOr<std::vector<StoredRun>> runs = store->ListRuns();
    if (!runs.ok()) return runs.status();
    if (runs->size() <= skip) {
      return absl::InvalidArgumentError(
          fmt::format("{}: it holds {}, which is too few to compare", path, Counted(runs->size(), "run")));
    }
    id = (*runs)[runs->size() - 1 - skip].id;
  }
  absl::StatusOr<RunResult> run = store->LoadRun(*id, Store::Detail::kTotals);
  if (!run.ok()) return run.status();
  std::string label = fmt::format("{}:{} ({})", path, *id, run->scenario);
  return Contender::Of(std::move(label), *std::move(run));
}

// FILE, DB or DB:ID.
absl::StatusOr<Contender> OpenContender(const std::string& name, size_t skip) {
  std::error_code unknown;
  if (std::filesystem::is_regular_file(name, unknown) && Store::IsDatabase(name))
    return OpenStoredContender(name, std::nullopt, skip);
  const size_t colon = name.rfind(':');
  int64_t id = 0;
  if (colon != std::string::npos && !std::filesystem::exists(name, unknown) &&
      absl::SimpleAtoi(name.substr(colon + 1), &id)) {
    return OpenStoredContender(name.substr(0, colon), id, 0);
  }
  absl::StatusOr<OpenScenario> scenario = OpenScenario::FromFile(name);
  if (!scenario.ok()) return scenario.status();
  return Contender::Of(name, *std::move(scenario));
}

absl::StatusOr<Contender> ChangeContender(const Contender& contender,
                                          std::span<const std::string> assignments) {
  const absl::StatusOr<std::vector<Setting>> settings = ParseSettings(assignments);
  if (!settings.ok()) return settings.status();
  if (!contender.scenario) return OpenScenario::FromRun(*contender.stored).status();  // Which says why not.
  absl::StatusOr<OpenScenario> changed = contender.scenario->With(*settings);
  if (!changed.ok()) return changed.status();
  return Contender::Of(contender.label + " " + SetArguments(*settings), *std::move(changed));
}

class CompareCommand : public Command {
 public:
  Usage Describe() override {
    Argument set = SetArgument(assignments_);
    set.help = "Change a setting of B; may be repeated";
    return {"compare",
            "Compare two scenarios or stored runs on the same seeds",
            {{"A", "", "A scenario, a database (its latest run) or DB:ID", &first_, /*required=*/true},
             {"B", "", "The same; by default A again, for --set", &second_},
             set,
             SeedArgument(seed_),
             SeedsArgument(seeds_, "Run both on N seeds in a row (default: 10)"),
             JobsArgument(jobs_),
             JsonArgument(json_path_)},
            "  pubsim compare orders.yaml orders-fixed.yaml\n"
            "  pubsim compare orders.yaml --set subscriptions.billing.ack_deadline=60s\n"
            "  pubsim compare results.db:3 orders.yaml\n"
            "  pubsim compare results.db        # its last two runs"};
  }

  absl::StatusOr<Outcome> Run() override {
    const bool one_source = second_.empty() || second_ == first_;
    const absl::StatusOr<Contender> first = OpenContender(first_, one_source && assignments_.empty() ? 1 : 0);
    if (!first.ok()) return first.status();
    if (second_.empty() && assignments_.empty() && !first->stored) {
      return absl::InvalidArgumentError(
          "there is nothing to compare it with: name a second scenario, or give --set");
    }
    absl::StatusOr<Contender> second = OpenContender(second_.empty() ? first_ : second_, 0);
    if (second.ok() && !assignments_.empty()) second = ChangeContender(*second, assignments_);
    if (!second.ok()) return second.status();
    if ((seed_ || seeds_) && (!first->scenario || !second->scenario)) {
      return absl::InvalidArgumentError(
          "--seed and --seeds do not apply: a run of another version cannot be run again");
    }
    std::vector<std::filesystem::path> inputs;
    for (const Contender* side : std::initializer_list<const Contender*>{&*first, &*second}) {
      if (side->scenario) std::ranges::copy(side->scenario->document.Files(), std::back_inserter(inputs));
    }
    if (absl::Status status = CheckOutputPaths({{"--json", json_path_}}, inputs); !status.ok()) return status;

    ProgressLine progress;
    CompareRequest request{
        .first_seed = seed_, .jobs = static_cast<int>(jobs_.value_or(0)), .cancel = &CatchInterrupts()};
    request.seeds = seeds_.value_or(request.seeds);
    request.on_progress = [&progress](double share) { progress.Update("comparing", share); };
    const absl::StatusOr<RunComparison> comparison = Compare(*first, *second, request);
    progress.Clear();
    if (!comparison.ok()) return comparison.status();
    absl::Status status =
        PrintWithJson(ComparisonText(*comparison, OutputStyle()), json_path_, ComparisonJson(*comparison));
    if (!status.ok()) return status;
    return Outcome::kPassed;
  }

 private:
  std::string first_;
  std::string second_;
  std::vector<std::string> assignments_;
  std::optional<uint64_t> seed_;
  std::optional<uint64_t> seeds_;
  std::optional<uint64_t> jobs_;
  std::string json_path_;
};

}  // namespace

std::unique_ptr<Command> MakeCompareCommand() { return std::make_unique<CompareCommand>(); }

}  // namespace pubsim
