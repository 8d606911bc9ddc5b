// Plans, sweeps and hunts on the real model.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "lab/dask/dask_evaluator.h"
#include "lab/plan/advice.h"
#include "lab/run.h"
#include "lab/study.h"
#include "lab/study/found_scenario.h"
#include "model/simulation.h"
#include "reports/analysis/study_codec.h"
#include "reports/writers/study_json.h"
#include "reports/writers/study_text.h"
#include "tests/support/scenario_text.h"
#include "tests/support/temp_folder.h"

namespace pubsim {
namespace {

using Assignments = std::vector<std::string>;

constexpr const char* kStudiedFleet = R"(
name: fleet
cluster: {latency: {network: 0, storage: 0}}
duration: 3m
topics: {jobs: {}}
subscriptions: {work: {topic: jobs}}
publishers: {source: {topic: jobs, rate: 2/s, stop: 2m}}
consumers:
  workers: {subscription: work, client: stream, concurrency: 2, handler: {time: {uniform: [2s, 6s]}}}
expect: [max(work.oldest_unacked_age) < 30s, work.expired_ack_deadlines == 0]
)";

constexpr const char* kReplicasPath = "consumers.workers.replicas";
constexpr const char* kFlowPath = "consumers.workers.flow_control.max_outstanding_messages";
constexpr const char* kDeadlinePath = "subscriptions.work.ack_deadline";

std::string Varying(const std::string& path, const std::string& values) {
  return path + ": " + values + ", ";
}

OpenScenario StudiedFleet(const Assignments& assignments) {
  return OrThrow(OpenScenario::FromDocument(DocumentOf(kStudiedFleet, assignments)));
}

OpenScenario AcceptanceStudy(const std::string& name) {
  return OrThrow(OpenScenario::FromFile(PUBSIM_SOURCE_DIR "/tests/acceptance/studies/" + name + ".yaml"));
}

bool Mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST(StudyAcceptanceTest, TheShortestDeadlineWithNoExpiryIs45Seconds) {
  const StudyResult study = OrThrow(RunStudy(StudyKind::kPlan, AcceptanceStudy("plan-deadline")));
  ASSERT_TRUE(study.Passed());
  EXPECT_EQ(*study.found, (std::vector<Setting>{{kDeadlinePath, "45s"}}));
  EXPECT_TRUE(study.plan->exhaustive);
  const std::string text = StudyText(study, {});
  for (const char* part : {"--set subscriptions.work.ack_deadline=45s", "ack_deadline_seconds = 45",
                           "gcloud pubsub subscriptions update work --ack-deadline=45"}) {
    EXPECT_TRUE(Mentions(text, part)) << part << " is not in\n" << text;
  }
}

TEST(StudyAcceptanceTest, AnMmcQueueNeedsTenReplicas) {
  const StudyResult study = OrThrow(RunStudy(StudyKind::kPlan, AcceptanceStudy("plan-replicas")));
  ASSERT_TRUE(study.Passed());
  EXPECT_EQ(*study.found, (std::vector<Setting>{{kReplicasPath, "10"}}));
}

TEST(StudyAcceptanceTest, AHuntFindsThatOneCrashLosesWorkAndWritesItsReplay) {
  const OpenScenario scenario = AcceptanceStudy("hunt-ack-before-work");
  const StudyResult study = OrThrow(RunStudy(StudyKind::kHunt, scenario));
  EXPECT_EQ(study.hunt->broken, "work.lost == 0");
  const LoadedScenario found = LoadYaml(OrThrow(FoundScenarioYaml(scenario, study, "found.yaml")));
  ASSERT_EQ(found.config.faults.size(), 1);
  EXPECT_EQ(found.config.faults[0].type, config::FaultType::kConsumerCrash);
  EXPECT_EQ(found.config.faults[0].replicas.count, 1);
  EXPECT_EQ(found.config.faults[0].length, kSecond);
  const RunResult replay = OrThrow(RunScenario(found));
  EXPECT_FALSE(replay.Passed());
  EXPECT_EQ(replay.measurements.fingerprint, study.hunt->fingerprint);
}

struct SmallProblem {
  std::string vary;
  std::string minimize;
  Assignments changes;
};

std::vector<SmallProblem> SmallProblems() {
  const std::string replicas = Varying(kReplicasPath, "{from: 1, to: 9}");
  const std::string flow = Varying(kFlowPath, "[1, 2, 4, 50]");
  const std::string deadline = Varying(kDeadlinePath, "[10s, 15s, 30s, 2m]");
  const std::string crash =
      "faults=[{name: crash, type: consumer_crash, consumer: workers, at: 30s, for: 5s, replicas: 1}]";
  const std::string age = "expect=[max(work.oldest_unacked_age) < 40s]";
  const std::string both = std::string(kReplicasPath) + ", ";
  return {
      {replicas + flow, both + kFlowPath, {}},
      {replicas + deadline, std::string(kDeadlinePath) + ", " + kReplicasPath, {}},
      {flow + deadline, kDeadlinePath, {"consumers.workers.replicas=4"}},
      {replicas + deadline,
       both + kDeadlinePath,
       {crash, age, "consumers.workers.flow_control.max_outstanding_messages=4"}},
      {replicas + flow, both + "work.duplicate_runs", {age}},
      {replicas + flow, "mean(work.end_to_end_latency)", {}},
      {replicas + flow,
       kReplicasPath,
       {"consumers.workers.client=java", "expect=[p99(work.end_to_end_latency) < 12s]"}},
      {replicas + Varying("consumers.workers.lease.max_total_extension", "[5s, 20s, 1h]"),
       both + "work.duplicate_runs",
       {"consumers.workers.client=python", age}},
      {replicas + Varying("consumers.workers.concurrency", "{from: 1, to: 5}"),
       "consumers.workers.concurrency, " + both,
       {}},
      {replicas + deadline,
       both + kDeadlinePath,
       {"consumers.workers.client=http", "subscriptions.work.push_config.push_endpoint=https://example.com/",
        age}},
      {replicas + Varying("subscriptions.work.retry_policy.minimum_backoff", "[1s, 5s, 20s]"),
       kReplicasPath,
       {"consumers.workers.handler.nack_share=10%", "expect=[p90(work.end_to_end_latency) < 15s]"}},
      {replicas + flow,
       kReplicasPath,
       {"faults=[{type: slow_consumer, consumer: workers, at: 20s, for: 30s, factor: 1.5}]",
        "consumers.workers.client=unary", age}},
  };
}

// What the plan minimizes, read off a sweep's cell.
std::vector<double> CostInSweep(const StudyResult& plan, const StudyResult& sweep, const StudyCell& cell) {
  std::vector<double> cost;
  for (const std::string& goal : plan.plan->minimize) {
    const auto axis = std::ranges::find(sweep.axes, goal, &StudyAxis::path);
    const auto measure = std::ranges::find(
        sweep.measures, goal == "work.duplicate_runs" ? "duplicate runs" : goal, &StudyMeasure::name);
    cost.push_back(axis != sweep.axes.end() ? axis->magnitudes[cell.place[axis - sweep.axes.begin()]]
                                            : cell.estimates.at(measure - sweep.measures.begin()).mean);
  }
  return cost;
}

TEST(PlanModelTest, FindsTheOptimumThatASweepOfTheWholeGridShows) {
  for (SmallProblem& problem : SmallProblems()) {
    SCOPED_TRACE(problem.vary + problem.minimize);
    problem.changes.push_back("plan={seeds: 2, vary: {" + problem.vary + "}, minimize: [" + problem.minimize +
                              "]}");
    problem.changes.emplace_back("also_expect=[mean(work.end_to_end_latency) < 1h]");
    const StudyResult plan = OrThrow(RunStudy(StudyKind::kPlan, StudiedFleet(problem.changes)));
    ASSERT_TRUE(plan.Passed()) << StudyText(plan, {});
    EXPECT_TRUE(plan.plan->exhaustive);

    // The plan's seeds include any that an earlier answer failed, so each is swept by itself.
    StudyResult sweep;
    std::vector<std::vector<double>> costs;
    std::vector<bool> passed;
    for (const uint64_t seed : plan.seeds) {
      problem.changes.push_back("sweep={seeds: 1, vary: {" + problem.vary + "}}");
      problem.changes.push_back("seed=" + std::to_string(seed));
      sweep = OrThrow(RunStudy(StudyKind::kSweep, StudiedFleet(problem.changes)));
      costs.resize(sweep.cells.size(), std::vector<double>(plan.plan->minimize.size()));
      passed.resize(sweep.cells.size(), true);
      for (size_t i = 0; i < sweep.cells.size(); ++i) {
        passed[i] = passed[i] && sweep.cells[i].passes == 1;
        std::ranges::transform(costs[i], CostInSweep(plan, sweep, sweep.cells[i]), costs[i].begin(),
                               std::plus());
      }
    }
    const auto answer = std::ranges::find(sweep.cells, plan.cells[plan.plan->cell].place, &StudyCell::place) -
                        sweep.cells.begin();
    EXPECT_TRUE(passed[answer]);
    EXPECT_GT(std::ranges::count(passed, false), 0);
    for (size_t i = 0; i < costs.size(); ++i) EXPECT_FALSE(passed[i] && costs[i] < costs[answer]) << i;
  }
}

TEST(PlanModelTest, SimulatesUnderTwoPercentOfALargeGridsDeliveries) {
  const std::string vary = "vary: {" + Varying(kReplicasPath, "{from: 1, to: 25}") +
                           Varying(kFlowPath, "{from: 1, to: 20}") +
                           Varying(kDeadlinePath, "{from: 10s, to: 29s}") + "}";
  const Assignments changes = {"publishers.source={rate: 1/s, stop: 20s}", "duration=1m",
                               "consumers.workers.handler.time={uniform: [8s, 14s]}",
                               "plan={seeds: 2, " + vary + "}", "sweep={seeds: 2, " + vary + "}"};
  const StudyResult plan = OrThrow(RunStudy(StudyKind::kPlan, StudiedFleet(changes)));
  const StudyResult sweep = OrThrow(RunStudy(StudyKind::kSweep, StudiedFleet(changes)));
  ASSERT_EQ(sweep.cells.size(), 10'000);
  ASSERT_TRUE(plan.Passed());
  EXPECT_LT(plan.deliveries, 0.02 * sweep.deliveries);
}

TEST(PlanModelTest, WithoutABlockItVariesWhatMattersToTheClient) {
  const auto varied = [](const std::string& client) {
    Assignments changes = {"consumers.workers.client=" + client, "plan.seeds=1",
                           "expect=[max(work.oldest_unacked_age) < 1m]"};
    if (client == "http")
      changes.emplace_back("subscriptions.work.push_config.push_endpoint=https://example.com/");
    const StudyResult study = OrThrow(RunStudy(StudyKind::kPlan, StudiedFleet(changes)));
    EXPECT_TRUE(study.plan->feasible) << client;
    EXPECT_TRUE(Mentions(study.notes.front(), "no effect")) << client;
    std::string keys;
    for (const StudyAxis& axis : study.axes) keys += axis.path.substr(axis.path.rfind('.') + 1) + " ";
    return keys;
  };
  EXPECT_EQ(varied("stream"), "replicas max_outstanding_messages ack_deadline ");
  EXPECT_EQ(varied("http"), "replicas ack_deadline ");
  EXPECT_EQ(varied("java"), "replicas max_outstanding_messages min_extension_period max_total_extension ");
  EXPECT_EQ(varied("cpp"), "replicas max_outstanding_messages max_total_extension ");
}

TEST(PlanModelTest, ACellOpensTheVeryRunThatFailedItsHeadroom) {
  const OpenScenario scenario = StudiedFleet(
      {"consumers.workers.flow_control.max_outstanding_messages=2",
       "plan={seeds: 2, headroom: 100%, vary: {consumers.workers.replicas: {from: 1, to: 20}}}"});
  const StudyResult study = OrThrow(RunStudy(StudyKind::kPlan, scenario));
  const StudyCell& cheaper = study.cells[study.plan->cell - 1];
  ASSERT_EQ(cheaper.traffic, 2);
  const OpenScenario opened = OrThrow(OpenCell(OrThrow(OpenStudied(study)), study, cheaper));
  EXPECT_EQ(opened.loaded.config.publishers[0].rate->per_second, 4);
  EXPECT_FALSE(OrThrow(RunScenario(opened)).Passed());
}

TEST(PlanAdviceTest, NamesEachLibrarysOwnOptions) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> expected = {
      {"java",
       {"setMaxOutstandingElementCount(7L)", "setMinDurationPerAckExtensionDuration(Duration.ofSeconds(45))",
        "setMaxAckExtensionPeriodDuration(Duration.ofSeconds(120))", "setExecutorThreadCount(2)"}},
      {"go@1",
       {"MaxOutstandingMessages = 7", "MinExtensionPeriod = 45 * time.Second",
        "MaxExtension = 120 * time.Second"}},
      {"go@2", {"MinDurationPerAckExtension = 45 * time.Second"}},
      {"python",
       {"max_messages=7", "min_duration_per_lease_extension=45", "max_lease_duration=120", "max_workers=2"}},
      {"node",
       {"maxMessages: 7", "minAckDeadline: Duration.from({seconds: 45})",
        "maxExtensionTime: Duration.from({seconds: 120})"}},
      {"cpp", {"MaxOutstandingMessagesOption>(7)", "MaxDeadlineTimeOption>(std::chrono::seconds(120))"}},
  };
  for (const auto& [client, parts] : expected) {
    Assignments changes = {
        "consumers.workers={client: " + client +
        ", flow_control: {max_outstanding_messages: 7}, lease: {max_total_extension: 2m}}"};
    if (client != "cpp") changes.emplace_back("consumers.workers.lease.min_extension_period=45s");
    const config::Scenario config = LoadYaml(kStudiedFleet, changes).config;
    const std::string text = ClientOptions(config.consumers[0], config.subscriptions[0]);
    for (const std::string& part : parts) EXPECT_TRUE(Mentions(text, part)) << part << " is not in\n" << text;
  }
}

TEST(PlanAdviceTest, GivesAPolicyWholeSinceGcloudResetsWhatIsLeftOut) {
  const std::vector<Setting> answer = {{"subscriptions.work.retry_policy.minimum_backoff", "1.5s"}};
  const auto advice = AdviseOn(LoadYaml(kStudiedFleet, {answer[0].path + "=1.5s"}).config, answer);
  EXPECT_TRUE(Mentions(advice.at(1).text, "maximum_backoff = \"600s\""));
  EXPECT_EQ(advice.at(2).text,
            "gcloud pubsub subscriptions update work --min-retry-delay=1.5s --max-retry-delay=600s\n");
}

TEST(HuntModelTest, DrawsOnlyFaultsThatLoadAndFindsNothingInASoundSystem) {
  const StudyResult study =
      OrThrow(RunStudy(StudyKind::kHunt,
                       StudiedFleet({"consumers.workers={replicas: 6, handler: {calls: store}}",
                                     "dependencies.store.time=10ms", "hunt={runs: 150, max_faults: 1}",
                                     "expect=[work.lost == 0]"}),
                       {.on_finished = [](std::span<const FinishedJob> jobs) {
                         for (const FinishedJob& finished : jobs)
                           EXPECT_EQ(finished.outcome.problem, "") << Encode(finished.job);
                         return absl::OkStatus();
                       }}));
  EXPECT_TRUE(study.Passed()) << StudyText(study, {});
  EXPECT_EQ(study.hunt->schedules, 150);
  EXPECT_EQ(study.hunt->fault_types.size(), 16);
}

const Assignments& AllThreeStudies() {
  static const Assignments kChanges = {
      "plan={seeds: 2, vary: {consumers.workers.replicas: {from: 1, to: 9}}}",
      "sweep={seeds: 3, vary: {consumers.workers.replicas: [6, 2], subscriptions.work.ack_deadline: [10s, "
      "1m]}}",
      "hunt.runs=20", "consumers.workers={replicas: 6, flow_control: {max_outstanding_messages: 2}}"};
  return kChanges;
}

TEST(StudyTest, TheNumberOfJobsChangesNothing) {
  for (const StudyKind kind : {StudyKind::kPlan, StudyKind::kSweep, StudyKind::kHunt}) {
    EXPECT_EQ(Encode(OrThrow(RunStudy(kind, StudiedFleet(AllThreeStudies()), {.jobs = 1}))),
              Encode(OrThrow(RunStudy(kind, StudiedFleet(AllThreeStudies()), {.jobs = 3}))));
  }
}

TEST(StudyTest, ASweepsPointIsTheRunThatItsSettingsAndSeedGive) {
  const OpenScenario scenario = StudiedFleet(AllThreeStudies());
  const StudyResult study = OrThrow(RunStudy(StudyKind::kSweep, scenario));
  ASSERT_EQ(study.points.size(), 12);
  for (const FinishedJob& point : study.points) {
    const RunResult run =
        OrThrow(RunScenario(OrThrow(scenario.With(point.job.settings)), {.seed = point.job.seed}));
    EXPECT_EQ(point.outcome.fingerprint, run.measurements.fingerprint);
    EXPECT_EQ(point.outcome.passed, run.Passed());
  }
  EXPECT_EQ(study.cells[0].state, StudyCell::State::kPassed);
  EXPECT_EQ(study.cells[2].state, StudyCell::State::kFailed);
  EXPECT_LT(study.cells[0].estimates[kRecoveryMeasure].low, study.cells[0].estimates[kRecoveryMeasure].high);
}

TEST(StudyTest, CancellingStopsIt) {
  std::atomic<bool> cancel = false;
  const auto study = RunStudy(StudyKind::kPlan, StudiedFleet(AllThreeStudies()),
                              {.cancel = &cancel, .on_progress = [&](const StudyProgress& progress) {
                                 cancel = progress.runs_done >= 3;
                               }});
  EXPECT_TRUE(absl::IsCancelled(study.status()));
}

TEST(StudyTest, RefusesWhatWouldGiveAnEmptyAnswer) {
  const auto refusal = [](StudyKind kind, const Assignments& changes) {
    const absl::Status status = RunStudy(kind, StudiedFleet(changes)).status();
    return absl::IsInvalidArgument(status) ? std::string(status.message()) : "";
  };
  EXPECT_TRUE(Mentions(refusal(StudyKind::kPlan, {"expect=null"}), "no `expect`"));
  EXPECT_TRUE(Mentions(refusal(StudyKind::kSweep, {}), "no `sweep` block"));
  EXPECT_TRUE(Mentions(refusal(StudyKind::kHunt, {"hunt.faults=[slow_dependency]"}), "slow_dependency"));
}

TEST(StudyTest, ItsIdentityFollowsTheFilesThatTheScenarioNames) {
  const TempFolder folder;
  const std::string file = folder.Write("fleet.yaml", kStudiedFleet);
  const auto identity = [&](const std::string& load) {
    folder.Write("load.csv", "time,rate\n0,1\n60," + load + "\n");
    const std::vector<Setting> settings = {
        {"publishers.source.rate", "{file: " + (folder / "load.csv").string() + "}"}};
    return StudyIdentity(StudyKind::kPlan, OrThrow(OpenScenario::FromFile(file, settings)));
  };
  EXPECT_EQ(identity("2"), identity("2"));
  EXPECT_NE(identity("2"), identity("3"));
}

TEST(StudyTest, ItsCellsReplayAfterTheFilesThatItNamesHaveGone) {
  const TempFolder folder;
  std::filesystem::create_directory(folder / "base");
  folder.Write("base/load.csv", "time,rate\n0,1\n60,2\n");
  folder.Write("base/fleet.yaml", kStudiedFleet);
  folder.Write("base/loaded.yaml", "extends: fleet.yaml\npublishers: {source: {rate: {file: load.csv}}}");
  folder.Write("load.csv", "time,rate\n0,3\n60,1\n");
  folder.Write("other.csv", "time,rate\n0,1\n60,4\n");
  const std::string file = folder.Write("study.yaml", R"(
extends: base/loaded.yaml
publishers: {second: {topic: jobs, rate: 1/s}}
sweep:
  seeds: 1
  vary: {publishers.source.rate.scale: [1, 2], publishers.second.rate: [{file: load.csv}, {file: other.csv}]}
)");
  const std::string record =
      Encode(OrThrow(RunStudy(StudyKind::kSweep, OrThrow(OpenScenario::FromFile(file)))));
  std::filesystem::remove_all(folder / "base");
  std::filesystem::remove(folder / "load.csv");
  folder.Write("other.csv", "time,rate\n0,9\n60,9\n");

  const StudyResult study = OrThrow(DecodeStudy(record));
  ASSERT_EQ(study.cells.size(), 4);
  for (size_t i = 0; i < study.cells.size(); ++i) {
    const OpenScenario cell = OrThrow(OpenCell(OrThrow(OpenStudied(study)), study, study.cells[i]));
    EXPECT_EQ(OrThrow(RunScenario(cell)).measurements.fingerprint, study.points[i].outcome.fingerprint);
  }
}

TEST(StudyTest, AWorkerRefusesTheJobsOfAnotherVersion) {
  std::string request = MakeJobRequest(LoadYaml(kStudiedFleet), {}, false);
  EXPECT_GT(OrThrow(DecodeJobOutcome(OrThrow(ServeJobRequest(request)))).deliveries, 0);
  request.replace(request.rfind(Version()), Version().size(), "0.0.0");
  EXPECT_TRUE(absl::IsFailedPrecondition(ServeJobRequest(request).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(ServeJobRequest("[1").status()));
}

TEST(StudyTest, UsersTextStaysTextInCsvAndOnATerminal) {
  const StudyResult study{.kind = StudyKind::kSweep,
                          .scenario = "a\x1b[2J",
                          .seeds = {1},
                          .axes = {{"=path", {"@SUM(1,\"2\")"}}},
                          .measures = {{"+m", Unit::kSeconds}},
                          .cells = {{.place = {0},
                                     .state = StudyCell::State::kFailed,
                                     .runs = 2,
                                     .why = "-1\n\x1b[2J",
                                     .estimates = {{2, 1.5, 1, 2}}}}};
  EXPECT_EQ(StudyCsv(study),
            "'=path,state,runs,passes,'+m (s),'+m low (s),'+m high (s),why\r\n"
            "\"'@SUM(1,\"\"2\"\")\",failed,2,0,1.5,1,2,\"'-1\n\x1b[2J\"\r\n");
  EXPECT_FALSE(Mentions(StudyText(study, {}), "\x1b"));
}

}  // namespace
}  // namespace pubsim
