#include "lab/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "model/simulation.h"
#include "reports/analysis/assumptions.h"
#include "reports/analysis/cost.h"
#include "reports/analysis/findings/findings.h"
#include "reports/analysis/notes.h"
#include "reports/analysis/timeline.h"
#include "reports/analysis/verdicts.h"
#include "reports/analysis/wiring.h"
#include "reports/writers/run_json.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

constexpr int kSlicesPerRun = 100;

bool IsAboutFinding(const Expectation& expectation) { return expectation.measure.probes.empty(); }

// Hands out the readings of a run's probes in the order that they were asked for.
class ReadingCursor {
 public:
  explicit ReadingCursor(std::span<const ProbeReading> readings) : rest_(readings) {}

  std::span<const ProbeReading> Next(const Measure& measure) {
    return std::exchange(rest_, rest_.subspan(measure.probes.size())).first(measure.probes.size());
  }

 private:
  std::span<const ProbeReading> rest_;
};

}  // namespace

struct RunInProgress::State {
  State(const LoadedScenario& loaded, const RunRequest& asked)
      : scenario(loaded),
        request(asked),
        seed(asked.seed.value_or(loaded.config.seed)),
        simulation(Seeded(), Options()) {}

  config::Scenario Seeded() const {
    config::Scenario config = scenario.config;
    config.seed = seed;
    return config;
  }

  // The probes are those of the expectations, then of the measures, then of the timeline.
  RunOptions Options() {
    RunOptions options = request.options;
    for (const Expectation& expectation : scenario.expectations) {
      options.probes.insert(options.probes.end(), expectation.measure.probes.begin(),
                            expectation.measure.probes.end());
    }
    for (const Measure& measure : request.measures) {
      options.probes.insert(options.probes.end(), measure.probes.begin(), measure.probes.end());
    }
    if (request.diagnose || std::ranges::any_of(scenario.expectations, IsAboutFinding)) {
      timeline.emplace(scenario.config, wiring.emplace(scenario.config), options.probes);
    }
    return options;
  }

  // Gives each expectation its verdict, but for those about findings.
  void Judge(std::span<const ProbeReading> readings, RunResult& result) const {
    const bool finished = result.measurements.now >= result.duration;
    ReadingCursor cursor(readings);
    for (const Expectation& expectation : scenario.expectations) {
      const std::span<const ProbeReading> own = cursor.Next(expectation.measure);
      if (!finished && (own.empty() || !own.front().broke_at)) continue;
      result.verdicts.push_back(own.empty() ? Verdict() : JudgeReadings(expectation, own));
    }
    for (const Measure& measure : request.measures) {
      result.measured.push_back(ReadMeasure(measure, cursor.Next(measure)));
    }
  }

  void Diagnose(RunResult& result) const {
    const Measurements& measured = result.measurements;
    result.findings = FindInRun(scenario, *wiring, result, *timeline);
    for (size_t i = 0; i < scenario.expectations.size(); ++i) {
      const Expectation& expectation = scenario.expectations[i];
      if (IsAboutFinding(expectation)) result.verdicts[i] = JudgeFindings(expectation, result.findings);
      result.verdicts[i].leans_on =
          AssumptionsBehind(expectation.measure.probes, scenario.config, *wiring, measured);
    }
    result.notes = NotesOn(scenario, measured);
    result.assumptions = AssumptionsInUse(scenario.config, *wiring, measured);
    result.cost = MonthlyCost(scenario.config, measured, *timeline);
  }

  const LoadedScenario& scenario;
  const RunRequest request;
  const uint64_t seed;
  std::optional<Wiring> wiring;
  std::optional<Timeline> timeline;
  Simulation simulation;
};

RunInProgress::RunInProgress(const LoadedScenario& scenario, const RunRequest& request)
    : state_(std::make_unique<State>(scenario, request)) {}

RunInProgress::~RunInProgress() = default;

absl::Status RunInProgress::AdvanceTo(Time time) {
  Simulation& simulation = state_->simulation;
  std::optional<Timeline>& timeline = state_->timeline;
  while (timeline && timeline->NextPause() <= std::min(time, state_->scenario.config.duration)) {
    if (absl::Status status = simulation.AdvanceTo(timeline->NextPause()); !status.ok()) return status;
    timeline->Record([&](Metric metric, int subject) { return simulation.Summarize(metric, subject); });
  }
  return simulation.AdvanceTo(time);
}

bool RunInProgress::HasFailed() const { return state_->simulation.AnyProbeBroke(); }

RunResult RunInProgress::Result() const {
  const config::Scenario& config = state_->scenario.config;
  RunResult result{.scenario = config.name,
                   .description = config.description,
                   .seed = state_->seed,
                   .version = std::string(Version()),
                   .duration = config.duration,
                   .measurements = state_->simulation.Measure(),
                   .faults = DescribeFaults(config),
                   .actions = DescribeActions(config)};
  std::vector<ProbeReading> readings = std::exchange(result.measurements.probes, {});
  state_->Judge(readings, result);
  if (result.measurements.now < config.duration) return result;
  if (state_->timeline) {
    state_->timeline->Fill(std::move(readings));
    state_->Diagnose(result);
  }
  if (state_->request.idle_faults_fail) {
    for (Verdict& idle : JudgeIdleFaults(result.faults, result.measurements.faults)) {
      result.verdicts.push_back(std::move(idle));
    }
  }
  if (state_->request.keep_sources) {
    LoadedScenario seeded = state_->scenario;
    seeded.config.seed = state_->seed;
    result.resolved = ResolvedYaml(seeded);
  }
  return result;
}

Duration SeriesStepFor(Duration duration, int points) {
  static constexpr std::array<int, 5> kMultiples = {1, 2, 5, 10, 30};
  static constexpr std::array<Duration, 5> kUnits = {kMillisecond, 100 * kMillisecond, kSecond, kMinute,
                                                     kHour};
  const Duration least = (duration + points - 1) / points;
  Duration step = (least + kDay - 1) / kDay * kDay;
  for (const Duration unit : kUnits) {
    for (const int multiple : kMultiples) {
      if (unit * multiple >= least) step = std::min(step, unit * multiple);
    }
  }
  return step;
}

absl::StatusOr<RunResult> RunScenario(const LoadedScenario& scenario, const RunRequest& request) {
  RunInProgress run(scenario, request);
  const Duration duration = scenario.config.duration;
  const int slices = request.on_progress || request.stop_at_first_failure ? kSlicesPerRun : 1;
  for (int slice = 1; slice <= slices; ++slice) {
    absl::Status status = run.AdvanceTo(duration - (duration / slices * (slices - slice)));
    if (!status.ok()) return status;
    if (request.on_progress) request.on_progress(static_cast<double>(slice) / slices);
    if (request.stop_at_first_failure && run.HasFailed()) break;
  }
  return run.Result();
}

absl::StatusOr<RunResult> RunScenario(const OpenScenario& scenario, const RunRequest& request) {
  std::vector<SourceFile> sources;
  if (request.keep_sources) {
    for (const std::filesystem::path& file : scenario.document.Files()) {
      // A scenario that was given as text has no file to read; `resolved` stands for it.
      if (!std::filesystem::is_regular_file(file)) continue;
      absl::StatusOr<std::string> text = ReadTextFile(file);
      if (text.ok()) sources.push_back({file.string(), *std::move(text)});
    }
  }
  absl::StatusOr<RunResult> result = RunScenario(scenario.loaded, request);
  if (!result.ok()) {
    if (absl::IsCancelled(result.status())) return result;
    return absl::Status(
        result.status().code(),
        fmt::format("{}, seed {}: {}", scenario.path, request.seed.value_or(scenario.loaded.config.seed),
                    std::string(result.status().message())));
  }
  result->path = scenario.path;
  result->settings = scenario.settings;
  result->sources = std::move(sources);
  return result;
}

absl::StatusOr<RunResult> Replay(const RunResult& stored, RunRequest request) {
  const absl::StatusOr<OpenScenario> scenario = OpenScenario::FromRun(stored);
  if (!scenario.ok()) return scenario.status();
  request.seed = stored.seed;
  request.keep_sources = false;
  request.stop_at_first_failure = false;
  absl::StatusOr<RunResult> result = RunScenario(*scenario, request);
  if (!result.ok()) return result;
  if (result->measurements.fingerprint != stored.measurements.fingerprint) {
    return absl::FailedPreconditionError(
        fmt::format("the replay of {} has fingerprint {}, but the stored run has {}: it was made by another "
                    "build, or edited",
                    Quoted(stored.scenario), FingerprintText(result->measurements.fingerprint),
                    FingerprintText(stored.measurements.fingerprint)));
  }
  result->resolved = stored.resolved;
  result->sources = stored.sources;
  return result;
}

}  // namespace pubsim
