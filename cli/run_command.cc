// pubsim run: runs scenarios and judges them.

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <iterator>
#include <span>
#include <utility>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/report_files.h"
#include "cli/scenario_arguments.h"
#include "lab/parallel.h"
#include "lab/run.h"
#include "reports/analysis/wording.h"
#include "reports/store/store.h"
#include "reports/writers/run_text.h"

namespace pubsim {
namespace {

constexpr int kSparklinePoints = 240;

// Asks for the series that plots and the store keep: every metric, in fine steps, unless this many runs of
// the scenario would then take too much memory. It only adds to what the request asked for.
void RecordSeries(const LoadedScenario& scenario, size_t runs, RunRequest& request) {
  constexpr int64_t kMostNumbers = 10'000'000;
  constexpr int64_t kFewestPoints = 60;
  const config::Scenario& config = scenario.config;
  // A subscription has about 90 columns of numbers, of which its first plots take 10. The others have 12.
  const auto subscriptions = static_cast<int64_t>(runs * config.subscriptions.size());
  const auto others = static_cast<int64_t>(runs * (config.topics.size() + config.publishers.size() +
                                                   config.consumers.size() + config.dependencies.size()));
  int64_t points = kMostNumbers / (1 + (90 * subscriptions) + (12 * others));

  std::vector<Metric>& metrics = request.options.series_metrics;
  if (points >= 4 * kFewestPoints) {
    metrics.clear();
  } else {
    metrics.insert(metrics.end(),
                   {Metric::kBacklog, Metric::kOldestUnackedAge, Metric::kExpiredAckDeadlines});
    for (const Expectation& expectation : scenario.expectations) {
      for (const Probe& probe : expectation.measure.probes) metrics.push_back(probe.metric);
    }
    std::ranges::sort(metrics);
    metrics.erase(std::ranges::unique(metrics).begin(), metrics.end());
    points = std::max(kFewestPoints,
                      kMostNumbers / (1 + (3 * static_cast<int64_t>(metrics.size()) * subscriptions)));
  }
  points = std::min(points, std::clamp<int64_t>(config.duration / kSecond, 250, 1'000));
  request.options.series_step = SeriesStepFor(config.duration, static_cast<int>(points));
}

class RunCommand : public Command {
 public:
  Usage Describe() override {
    std::vector<Argument> arguments = {
        {"FILE_OR_FOLDER", "", "Scenarios, or folders of them", &paths_, /*required=*/true},
        SetArgument(assignments_),
        SeedArgument(seed_),
        SeedsArgument(seeds_, "Run each on N seeds in a row"),
        {"--audit", "", "Also check the service's promises at every step", &audit_},
        JobsArgument(jobs_),
        {"--db", "FILE", "Add each run to this SQLite database", &database_path_}};
    std::ranges::move(files_.Arguments(), std::back_inserter(arguments));
    return {"run", "Run scenarios and judge their expectations", std::move(arguments),
            "  pubsim run orders.yaml\n"
            "  pubsim run orders.yaml --set consumers.billers.replicas=8\n"
            "  pubsim run scenarios/ --seeds 20 --junit pubsim.xml --html pubsim.html\n"
            "  pubsim run orders.yaml --json - | jq .subscriptions.billing.backlog.max"};
  }

  absl::StatusOr<Outcome> Run() override {
    absl::StatusOr<std::vector<OpenScenario>> opened = OpenScenarioFiles(paths_, assignments_, jobs());
    if (!opened.ok()) return opened.status();
    scenarios_ = *std::move(opened);
    if (absl::Status status = PrepareOutputs(); !status.ok()) return status;
    if (absl::Status status = RunAll(); !status.ok()) return status;
    // The files first, so that they are there even if the reader of the text has gone.
    absl::Status status = files_.Write(runs_);
    status.Update(Print(ClosingText()));
    if (!status.ok()) return status;
    return std::ranges::all_of(runs_, &RunResult::Passed) ? Outcome::kPassed : Outcome::kFailed;
  }

 private:
  int jobs() const { return static_cast<int>(jobs_.value_or(0)); }
  size_t seeds() const { return seeds_.value_or(1); }
  bool prints_text() const { return !files_.UsesStandardOutput(); }
  std::span<const RunResult> RunsOf(size_t scenario) const {
    return std::span(runs_).subspan(scenario * seeds(), seeds());
  }

  absl::Status PrepareOutputs() {
    std::vector<std::filesystem::path> inputs;
    for (const OpenScenario& scenario : scenarios_) {
      std::ranges::copy(scenario.document.Files(), std::back_inserter(inputs));
    }
    absl::Status status = files_.CheckOptions(scenarios_.size() * seeds());
    if (status.ok()) status = CheckOutputPaths(files_.Files(), inputs, database_path_);
    if (status.ok()) status = files_.CheckScenario(scenarios_.front().loaded.config);
    if (!status.ok() || database_path_.empty()) return status;
    absl::StatusOr<Store> store = Store::OpenToWrite(database_path_);
    if (!store.ok()) return store.status();
    store_.emplace(*std::move(store));
    return absl::OkStatus();
  }

  RunRequest RequestFor(size_t index) const {
    const config::Scenario& config = scenarios_[index / seeds()].loaded.config;
    RunRequest request{.seed = seed_.value_or(config.seed) + (index % seeds()), .options = {.audit = audit_}};
    if (prints_text() && runs_.size() == 1) {
      request.options.series_step = SeriesStepFor(config.duration, kSparklinePoints);
      request.options.series_metrics = SparklineMetrics();
    }
    if (store_ || files_.NeedsSeries())
      RecordSeries(scenarios_[index / seeds()].loaded, runs_.size(), request);
    request.keep_sources = store_ || files_.NeedsSources();
    return request;
  }

  // Of several scenarios, each is reported as soon as it and those before it are done.
  absl::Status RunAll() {
    runs_.resize(scenarios_.size() * seeds());
    const std::atomic<bool>& interrupted = CatchInterrupts();
    ProgressLine progress;
    std::atomic<double> done = 0;
    const auto run_one = [&](size_t index) {
      const OpenScenario& scenario = scenarios_[index / seeds()];
      RunRequest request = RequestFor(index);
      request.options.cancel = &interrupted;
      request.on_progress = [&, last = 0.0](double share) mutable {
        progress.Update(scenario.loaded.config.name,
                        (done += share - std::exchange(last, share)) / static_cast<double>(runs_.size()));
      };
      absl::StatusOr<RunResult> run = RunScenario(scenario, request);
      if (!run.ok()) return run.status();
      runs_[index] = *std::move(run);
      return absl::OkStatus();
    };
    return RunJobs(runs_.size(), jobs(), run_one, [&](size_t index) {
      if (store_) {
        if (const absl::StatusOr<int64_t> id = store_->AddRun(runs_[index]); !id.ok()) return id.status();
      }
      runs_[index].sources.clear();  // Only the database takes them, and recorded load may be large.
      if (!prints_text() || scenarios_.size() == 1 || (index + 1) % seeds() != 0) return absl::OkStatus();
      progress.Clear();
      const absl::Status printed =
          Print(SeedsText(RunsOf(index / seeds()), /*every_expectation=*/false, OutputStyle()));
      // Files are still wanted after the reader of the text has gone.
      return files_.Any() || store_ ? absl::OkStatus() : printed;
    });
  }

  std::string ClosingText() const {
    if (!prints_text()) return "";
    const TextStyle style = OutputStyle();
    if (runs_.size() == 1) return RunText(runs_.front(), style);
    if (scenarios_.size() == 1) return SeedsText(runs_, /*every_expectation=*/true, style);
    std::string failed;
    size_t failures = 0;
    for (size_t i = 0; i < scenarios_.size(); ++i) {
      if (std::ranges::all_of(RunsOf(i), &RunResult::Passed)) continue;
      failed += (failures++ == 0 ? "" : ", ") + scenarios_[i].path;
    }
    const std::string all = Counted(static_cast<double>(scenarios_.size()), "scenario");
    if (failures == 0) return "\n" + Paragraph(style, 0, fmt::format("All {} passed.", all), Ink::kGood);
    return "\n" + Paragraph(style, 0, fmt::format("{} of {} failed: {}", failures, all, failed), Ink::kBad);
  }

  std::vector<std::string> paths_;
  std::vector<std::string> assignments_;
  std::optional<uint64_t> seed_;
  std::optional<uint64_t> seeds_;
  std::optional<uint64_t> jobs_;
  bool audit_ = false;
  std::string database_path_;
  ReportFiles files_;

  std::optional<Store> store_;
  std::vector<OpenScenario> scenarios_;
  std::vector<RunResult> runs_;  // Each scenario's seeds, one scenario after another.
};

}  // namespace

std::unique_ptr<Command> MakeRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace pubsim
