#include "lab/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lab/parallel.h"
#include "reports/analysis/findings/advice.h"
#include "reports/analysis/verdicts.h"
#include "reports/analysis/wording.h"

namespace pubsim {
namespace {

constexpr size_t kMostFindingsTried = 12;
constexpr int kMostRemedyRounds = 3;

std::vector<size_t> OutgrownExpectations(const LoadedScenario& scenario, const RunResult& run) {
  std::vector<size_t> places;
  for (size_t i = 0; i < scenario.expectations.size(); ++i) {
    if (FailedByGoingWell(scenario.expectations[i], run.verdicts[i])) places.push_back(i);
  }
  return places;
}

// A remedy is sized from a run that was in trouble, so one step may fall short. It then takes the next.
absl::StatusOr<RemedyTrial> TryRemedies(const OpenScenario& scenario, const RunRequest& request,
                                        std::span<const Finding> targets) {
  RemedyTrial trial;
  Finding fix = targets.front();
  std::vector<Finding> remaining(targets.begin(), targets.end());
  for (int round = 0; round < kMostRemedyRounds; ++round) {
    for (const Finding& finding : remaining) findings::Absorb(fix, finding);
    trial.advice = fix.advice;
    if (std::exchange(trial.settings, fix.remedy) == fix.remedy) break;
    const absl::StatusOr<OpenScenario> mended = scenario.With(trial.settings);
    absl::StatusOr<RunResult> after = mended.ok() ? RunScenario(*mended, request) : mended.status();
    if (absl::IsCancelled(after.status()) || absl::IsInternal(after.status())) return after.status();
    if (!after.ok()) {
      return RemedyTrial{
          .settings = fix.remedy, .advice = fix.advice, .failure = std::string(after.status().message())};
    }
    remaining = after->findings;
    std::erase_if(remaining, [targets](const Finding& found) {
      return std::ranges::none_of(targets, [&found](const Finding& target) {
        return target.code == found.code && target.subject == found.subject;
      });
    });
    trial.outgrown = OutgrownExpectations(mended->loaded, *after);
    trial.after = *std::move(after);
    trial.cleared = remaining.empty();
  }
  return trial;
}

struct WorstMessage {
  EventId event;
  std::string reason;
};

std::optional<WorstMessage> PickWorstMessage(const RunResult& run) {
  std::optional<WorstMessage> worst;
  std::pair<int, double> worst_rank;
  for (const SubjectMeasurements& subscription : run.measurements.Of(SubjectKind::kSubscription)) {
    // Messages that nobody reads, as in a dead-letter subscription, are old by design.
    const int is_read = subscription[Metric::kDeliveries].total > 0 ? 1 : 0;
    const auto consider = [&](const Example& example, std::pair<int, double> rank, const std::string& what) {
      if (worst && rank <= worst_rank) return;
      worst = {example.event, fmt::format("{} in {}", what, subscription.name)};
      worst_rank = rank;
    };
    for (const Example& example : subscription.examples) {
      const double latency = subscription[Metric::kEndToEndLatency].max;
      const double age = subscription[Metric::kOldestUnackedAge].last;
      if (example.kind == ExampleKind::kFirstLost) consider(example, {3, 0}, "the first to be lost");
      if (example.kind == ExampleKind::kFirstHealthyDeadLetter)
        consider(example, {2, 0}, "the first sound one to be dead-lettered");
      if (example.kind == ExampleKind::kSlowest) consider(example, {1, latency}, "the slowest to succeed");
      if (example.kind == ExampleKind::kOldestUnacked)
        consider(example, {is_read, age}, "the oldest still unacked");
    }
  }
  return worst;
}

}  // namespace

absl::StatusOr<Explanation> Explain(const OpenScenario& scenario, const RunRequest& request, int jobs) {
  absl::StatusOr<RunResult> run = RunScenario(scenario, request);
  if (!run.ok()) return run.status();
  const std::span<const Finding> tried =
      std::span(run->findings).first(std::min(run->findings.size(), kMostFindingsTried));
  Finding all;
  for (const Finding& finding : tried) findings::Absorb(all, finding);
  const bool try_together =
      !all.remedy.empty() && std::ranges::count(tried, all.remedy, &Finding::remedy) == 0;
  absl::StatusOr<std::vector<RemedyTrial>> trials =
      MapJobs<RemedyTrial>(tried.size() + (try_together ? 1 : 0), jobs, [&](size_t index) {
        return TryRemedies(scenario, request, index < tried.size() ? tried.subspan(index, 1) : tried);
      });
  if (!trials.ok()) return trials.status();
  Explanation explanation{.run = *std::move(run), .trials = *std::move(trials)};
  if (try_together) {
    explanation.together = std::move(explanation.trials.back());
    explanation.trials.pop_back();
  }
  return explanation;
}

absl::StatusOr<MessageStory> FollowMessage(const OpenScenario& scenario, RunRequest request,
                                           std::optional<EventId> event) {
  const config::Scenario& config = scenario.loaded.config;
  request.diagnose = false;
  MessageStory story{.scenario = config.name, .seed = request.seed.value_or(config.seed)};
  if (!event) {
    const absl::StatusOr<RunResult> run = RunScenario(scenario, request);
    if (!run.ok()) return run.status();
    const std::optional<WorstMessage> worst = PickWorstMessage(*run);
    if (!worst)
      return absl::InvalidArgumentError(
          "no message entered a subscription in this run, so none is the worst");
    event = worst->event;
    story.reason = worst->reason;
  }
  request.options.trace = TraceSelection{.event = event};
  const absl::StatusOr<RunResult> traced = RunScenario(scenario, request);
  if (!traced.ok()) return traced.status();
  story.message = EventName(config, *event);
  story.steps = TellLife(config, traced->measurements.trace, *event);
  story.was_cut = traced->measurements.trace_was_cut;
  if (!story.steps.empty()) return story;
  return absl::InvalidArgumentError(
      fmt::format("there is no message {}: in this run {} made {}, numbered from 0", story.message,
                  config.publishers[event->publisher].name,
                  Counted(traced->measurements.Of(Metric::kEvents, event->publisher).total, "event")));
}

}  // namespace pubsim
