#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "lab/compare.h"
#include "lab/explain.h"
#include "lab/parallel.h"
#include "lab/run.h"
#include "reports/writers/explanation_text.h"
#include "reports/writers/run_json.h"
#include "tests/support/small_scenario.h"

namespace pubsim {
namespace {

using testing::HasSubstr;

TEST(Jobs, AreDeliveredInOrderWhateverOrderTheyFinishIn) {
  std::atomic<bool> second_is_done = false;
  std::vector<size_t> delivered;
  const auto work = [&](size_t index) {
    while (index == 0 && !second_is_done) std::this_thread::yield();
    if (index == 1) second_is_done = true;
    return absl::OkStatus();
  };
  OrThrow(RunJobs(50, 4, work, [&](size_t index) {
    delivered.push_back(index);
    return absl::OkStatus();
  }));
  std::vector<size_t> expected(50);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(delivered, expected);
}

TEST(Jobs, ReportTheFirstFailureAndStop) {
  for (const int jobs : {1, 4}) {
    std::atomic<int> started = 0;
    const absl::Status status = RunJobs(1'000, jobs, [&](size_t index) {
      ++started;
      return index < 7 ? absl::OkStatus() : absl::InternalError(std::to_string(index));
    });
    EXPECT_EQ(status.message(), "7");
    EXPECT_LE(started, 7 + jobs);
  }
}

TEST(OneRun, GivesTheSameResultWhenDrivenInSlices) {
  const OpenScenario scenario = SmallScenario({"expect=[work.lost == 0]"});
  RunInProgress sliced(scenario.loaded, {});
  OrThrow(sliced.AdvanceTo(77 * kSecond));
  EXPECT_EQ(sliced.Result().measurements.now, 77 * kSecond);
  EXPECT_THAT(sliced.Result().verdicts, testing::IsEmpty());
  OrThrow(sliced.AdvanceTo(kNever));
  EXPECT_EQ(RunJson(sliced.Result()), RunJson(OrThrow(RunScenario(scenario))));
}

TEST(OneRun, CanStopAtItsFirstFailure) {
  const OpenScenario scenario = SmallScenario({"expect=[work.acked > 2000, work.enqueued < 100]"});
  const RunResult run = OrThrow(RunScenario(scenario, {.stop_at_first_failure = true}));
  EXPECT_LT(run.measurements.now, kMinute);
  ASSERT_EQ(run.verdicts.size(), 1);
  EXPECT_EQ(run.verdicts[0].text, "work.enqueued < 100");
  EXPECT_FALSE(run.Passed());
}

TEST(OneRun, CanBeCancelled) {
  std::atomic<bool> cancel = false;
  const RunRequest request{.options = {.cancel = &cancel},
                           .on_progress = [&](double share) { cancel = share > 0.3; }};
  EXPECT_TRUE(absl::IsCancelled(RunScenario(SmallScenario(), request).status()));
}

TEST(OneRun, ReplaysOnlyWhatItCanReproduce) {
  RunResult stored = OrThrow(RunScenario(SmallScenario(), {.seed = 9, .keep_sources = true}));
  EXPECT_EQ(RunJson(OrThrow(Replay(stored, {}))), RunJson(stored));
  stored.measurements.fingerprint ^= 1;
  EXPECT_TRUE(absl::IsFailedPrecondition(Replay(stored, {}).status()));
  stored.version = "0.0.1";
  EXPECT_THAT(std::string(Replay(stored, {}).status().message()), HasSubstr("0.0.1"));
}

TEST(Settings, SplitAtTheEqualsSignAfterThePath) {
  const std::vector<std::string> assignments = {R"(subscriptions.a.filter=attributes.x = "y")",
                                                R"(consumers."a=b".replicas=2)"};
  EXPECT_THAT(OrThrow(ParseSettings(assignments)),
              testing::ElementsAre(Setting{"subscriptions.a.filter", R"(attributes.x = "y")"},
                                   Setting{R"(consumers."a=b".replicas)", "2"}));
  EXPECT_FALSE(ParseSettings(std::vector<std::string>{"replicas"}).ok());
}

TEST(Explain, TriesEachRemedyOnTheSameSeedAndThenAllTogether) {
  const OpenScenario scenario =
      SmallScenario({"faults=[{type: poison, topic: jobs, count: 1, at: 1m}]", "topics.audit={}",
                     "publishers.logger={topic: audit, rate: 1/s}", "expect=[work.nacks < 10]"});
  const Explanation explanation = OrThrow(Explain(scenario, {.seed = 4}));
  ASSERT_EQ(explanation.trials.size(), 2);
  EXPECT_TRUE(explanation.trials[0].cleared);
  EXPECT_TRUE(explanation.trials[0].after->Passed());
  EXPECT_EQ(explanation.trials[0].after->seed, 4);
  EXPECT_TRUE(explanation.trials[1].cleared);
  EXPECT_FALSE(explanation.trials[1].after->Passed());
  ASSERT_TRUE(explanation.together);
  EXPECT_THAT(explanation.together->after->findings, testing::IsEmpty());
}

std::string Explained(const std::vector<std::string>& settings) {
  return ExplanationText(OrThrow(Explain(SmallScenario(settings), {})), {.width = 500});
}

TEST(Explain, TellsExpectedTroubleFromAFailureThatTheRemedyBrings) {
  const auto expecting = [](const std::string& expectations) {
    return Explained(
        {"faults=[{type: poison, topic: jobs, count: 1, at: 1m}]", "expect=[" + expectations + "]"});
  };
  EXPECT_THAT(expecting("finding poison_loop, work.nacks > 100"),
              HasSubstr("Tried: cleared. The scenario expects the trouble, so the better run misses 2 "
                        "expectations of it.\n"));
  EXPECT_THAT(expecting("work.nacks > 100, work.dead_lettered == 0"),
              HasSubstr("1 expectation of it, and also 1 other."));
  EXPECT_THAT(expecting("work.dead_lettered == 0"),
              HasSubstr("check whether what fails below only describes it."));
}

TEST(Explain, AdvisesTheSettingsThatItEndedWith) {
  // The first remedy is sized for the handler before the deploy.
  const std::string text =
      Explained({"consumers.workers={concurrency: 500, handler: {time: 25s}}",
                 "actions=[{type: deploy, consumer: workers, at: 3m, set: {handler: {time: 80s}}}]"});
  EXPECT_THAT(text, HasSubstr("Raise the ack deadline to 2m. A milder fix was tried first"));
  EXPECT_THAT(text, testing::Not(HasSubstr("to 40s")));
  EXPECT_THAT(text, HasSubstr("--set subscriptions.work.ack_deadline=2m\n  Tried: cleared"));
}

std::vector<Step> StepsOfStory(const MessageStory& story) {
  std::vector<Step> steps(story.steps.size());
  std::ranges::transform(story.steps, steps.begin(), &LifeStep::step);
  return steps;
}

TEST(Explain, FollowsAMessageFromRouterToAck) {
  const MessageStory story = OrThrow(FollowMessage(
      SmallScenario({"consumers.workers={client: python, concurrency: 500, handler: {time: 45s}}"}), {},
      EventId{0, 3}));
  EXPECT_EQ(story.message, "source:3");
  const std::vector<Step> steps = StepsOfStory(story);
  EXPECT_EQ(steps.front(), Step::kCreated);
  EXPECT_EQ(steps.back(), Step::kAcked);
  EXPECT_THAT(steps,
              testing::IsSupersetOf({Step::kRouted, Step::kStored, Step::kDelivered, Step::kRunEnded}));
  EXPECT_EQ(std::ranges::count(steps, Step::kExtended), 1);
  EXPECT_TRUE(std::ranges::is_sorted(story.steps, {}, &LifeStep::time));
  EXPECT_TRUE(absl::IsInvalidArgument(FollowMessage(SmallScenario(), {}, EventId{0, 1'000'000}).status()));
}

TEST(Explain, TheWorstMessageIsALostOneOrElseTheLongestWaiting) {
  const std::string poison = "faults=[{type: poison, topic: jobs, count: 1, at: 1m}]";
  const MessageStory lost = OrThrow(
      FollowMessage(SmallScenario({poison, "consumers.workers.handler.on_poison=ack"}), {}, std::nullopt));
  EXPECT_THAT(StepsOfStory(lost), testing::Contains(Step::kLost));
  const MessageStory stuck = OrThrow(FollowMessage(SmallScenario({poison}), {}, std::nullopt));
  EXPECT_EQ(stuck.message, lost.message);
  EXPECT_THAT(stuck.reason, HasSubstr("oldest"));
}

TEST(Compare, FindsTheChangedSettingAndItsEffect) {
  const Contender first = Contender::Of("a", SmallScenario({"expect=[max(work.end_to_end_latency) < 2s]"}));
  const Contender second = Contender::Of(
      "b", OrThrow(first.scenario->With(std::vector<Setting>{{"consumers.workers.handler.time", "1900ms"}})));
  const RunComparison comparison = OrThrow(Compare(first, second, {.seeds = 4}));
  EXPECT_THAT(comparison.seeds[1], testing::ElementsAre(1, 2, 3, 4));
  ASSERT_EQ(comparison.settings.size(), 1);
  EXPECT_EQ(comparison.settings[0].path, "consumers.workers.handler.time");
  EXPECT_THAT(comparison.expectations.at(0).seeds, testing::ElementsAre(4, 0));
  const auto named = [&](const std::string& name) {
    return std::ranges::find(comparison.differences, name, &RunComparison::Difference::name);
  };
  ASSERT_NE(named("mean(workers.utilization)"), comparison.differences.end());
  EXPECT_NEAR(named("mean(workers.utilization)")->change.mean, 0.85, 0.04);
  EXPECT_TRUE(named("mean(workers.utilization)")->change.Excludes(0));
  EXPECT_EQ(named("source.events"), comparison.differences.end());  // The same seeds give the same arrivals.
}

TEST(Compare, UsesOnlyWhatIsStoredOfAnotherVersion) {
  RunResult stored = OrThrow(RunScenario(SmallScenario(), {.seed = 6, .keep_sources = true}));
  stored.version = "0.0.1";
  const RunComparison comparison =
      OrThrow(Compare(Contender::Of("new", SmallScenario()), OrThrow(Contender::Of("old", stored)), {}));
  EXPECT_THAT(comparison.seeds[0], testing::ElementsAre(6));
  EXPECT_THAT(comparison.differences, testing::IsEmpty());
  EXPECT_EQ(comparison.notes.at(0).code, "not_replayed");
}

}  // namespace
}  // namespace pubsim
