#include "lab/study/model_jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "lab/parallel.h"
#include "lab/run.h"
#include "lab/study/measures.h"
#include "reports/writers/shell.h"
#include "scenarios/format/yaml.h"

namespace pubsim {
namespace {

void ScaleTraffic(config::Publisher& publisher, double factor) {
  if (publisher.count != config::kUnlimited) {
    publisher.count = std::llround(std::min(publisher.count * factor, double{config::kUnlimited}));
  }
  if (!publisher.rate) return;
  config::LoadShape& rate = *publisher.rate;
  rate.per_second *= factor;
  rate.low *= factor;
  rate.high *= factor;
  for (config::LoadShape::Point& point : rate.points) point.per_second *= factor;
}

// See JobCheck::excess. It keeps growing with the gap, so that a search can tell bad from worse.
double ExcessOf(const Verdict& verdict, const Expectation* expectation) {
  const double sign = verdict.passed ? -1 : 1;
  if (expectation == nullptr || expectation->measure.probes.empty() || !verdict.observed) return sign;
  const Probe& probe = expectation->measure.probes.front();
  const bool is_recovery = expectation->kind == Expectation::Kind::kRecovery;
  const double limit = is_recovery ? ToSeconds(probe.to - probe.from) : expectation->condition.value;
  const double gap = std::abs(*verdict.observed - limit);
  // No run can do better than to meet `== 0`, so it must not look like a close call.
  if (verdict.passed && gap == 0 && (limit == 0 || expectation->condition.comparison == Comparison::kEqual)) {
    return sign;
  }
  const double scale = limit == 0 ? 1 : std::abs(limit);
  return verdict.passed ? -std::min(gap / scale, 1.0) : gap / (gap + scale);
}

JobOutcome OutcomeOfRun(const LoadedScenario& scenario, const RunResult& run) {
  const Measurements& measured = run.measurements;
  const bool is_complete = measured.now >= run.duration;
  JobOutcome outcome{.passed = is_complete && run.Passed(),
                     .share_run = is_complete ? 1 : static_cast<double>(measured.now) / run.duration,
                     .fingerprint = measured.fingerprint};
  for (const SubjectMeasurements& subscription : measured.Of(SubjectKind::kSubscription)) {
    outcome.deliveries += std::llround(subscription[Metric::kDeliveries].total);
  }
  for (const Impact& fault : measured.faults) outcome.affected.push_back(fault.affected);

  std::map<std::string_view, const Expectation*> by_text;
  for (const Expectation& expectation : scenario.expectations) by_text[expectation.text] = &expectation;
  for (const Verdict& verdict : run.verdicts) {
    outcome.checks.push_back({verdict.text, verdict.passed, verdict.observed, verdict.observed_text,
                              ExcessOf(verdict, by_text[verdict.text])});
  }
  if (is_complete) outcome.measures = ReadMeasures(scenario.expectations, run);
  if (is_complete && !outcome.passed) {
    for (const Finding& finding : run.findings)
      outcome.findings.push_back(finding.code + ": " + finding.message);
  }
  return outcome;
}

}  // namespace

absl::StatusOr<LoadedScenario> LoadJob(const OpenScenario& scenario, const Job& job) {
  // Checking a study's block writes out its ranges, which can take longer than the run.
  std::vector<Setting> settings = {{"plan", "null"}, {"sweep", "null"}, {"hunt", "null"}};
  settings.insert(settings.end(), job.settings.begin(), job.settings.end());
  absl::StatusOr<OpenScenario> changed = OpenScenario::FromDocument(scenario.document, settings);
  if (!changed.ok()) return changed.status();
  LoadedScenario loaded = std::move(changed->loaded);
  loaded.config.seed = job.seed;
  if (job.traffic != 1) {
    for (config::Publisher& publisher : loaded.config.publishers) ScaleTraffic(publisher, job.traffic);
  }
  return loaded;
}

JobOutcome RefusedOutcome(const absl::Status& refusal) {
  return {.problem = std::string(refusal.message()), .refused = true, .share_run = 0};
}

absl::StatusOr<JobOutcome> RunLoadedJob(const LoadedScenario& scenario,
                                        std::span<const std::string> extra_measures, bool stop_early,
                                        const std::atomic<bool>* cancel) {
  RunRequest request{
      .options = {.cancel = cancel}, .diagnose = !stop_early, .stop_at_first_failure = stop_early};
  const ExpectationParser parser(scenario.config);
  for (const std::string& text : extra_measures) {
    absl::StatusOr<Measure> measure = parser.ParseMeasure(text);
    if (!measure.ok()) return RefusedOutcome(measure.status());
    request.measures.push_back(*std::move(measure));
  }
  const absl::StatusOr<RunResult> run = RunScenario(scenario, request);
  if (run.ok()) return OutcomeOfRun(scenario, *run);
  if (!absl::IsResourceExhausted(run.status())) return run.status();
  return JobOutcome{.problem = std::string(run.status().message()), .share_run = 0};
}

absl::Status BlameJob(const absl::Status& failure, const OpenScenario& scenario, const Job& job) {
  if (!absl::IsInternal(failure)) return failure;
  std::vector<Setting> settings = scenario.settings;
  for (Setting& setting : SettingsToReplay(scenario, job).value_or(job.settings)) {
    settings.push_back(std::move(setting));
  }
  return absl::InternalError(fmt::format("{}\nTo see it again: pubsim run {} {}",
                                         std::string(failure.message()), FileArgument(scenario.path),
                                         SetArguments(settings)));
}

absl::StatusOr<std::vector<Setting>> SettingsToReplay(const OpenScenario& scenario, const Job& job) {
  std::vector<Setting> settings = job.settings;
  if (job.seed != scenario.loaded.config.seed) settings.push_back({"seed", std::to_string(job.seed)});
  if (job.traffic == 1) return settings;
  const absl::StatusOr<LoadedScenario> loaded = LoadJob(scenario, job);
  if (!loaded.ok()) return loaded.status();
  const Value resolved = ResolvedTree(*loaded);
  for (const config::Publisher& publisher : loaded->config.publishers) {
    const auto copy = [&](const std::string& key) {
      const Path path = {"publishers", publisher.name, key};
      settings.push_back({FormatPath(path), WriteInlineYaml(resolved["publishers"][publisher.name][key])});
    };
    if (publisher.rate) copy("rate");
    if (publisher.count != config::kUnlimited) copy("count");
  }
  return settings;
}

absl::Status ThreadEvaluator::Evaluate(std::span<const Job> jobs, const Receiver& receive) {
  std::mutex receiving;
  return RunJobs(jobs.size(), threads_, [&](size_t index) {
    const Job& job = jobs[index];
    if (context_.cancel != nullptr && *context_.cancel) return absl::CancelledError("interrupted");
    const absl::StatusOr<LoadedScenario> loaded = LoadJob(context_.scenario, job);
    absl::StatusOr<JobOutcome> outcome =
        loaded.ok() ? RunLoadedJob(*loaded, context_.extra_measures, job.stop_early, context_.cancel)
                    : RefusedOutcome(loaded.status());
    if (!outcome.ok()) return BlameJob(outcome.status(), context_.scenario, job);
    const std::scoped_lock lock(receiving);
    return receive(index, *std::move(outcome));
  });
}

}  // namespace pubsim
