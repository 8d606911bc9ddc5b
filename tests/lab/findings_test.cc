#include "reports/analysis/findings/findings.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "lab/run.h"
#include "reports/writers/run_json.h"
#include "reports/writers/run_text.h"
#include "reports/writers/shell.h"
#include "scenarios/format/finding_codes.h"
#include "tests/support/small_scenario.h"

namespace pubsim {
namespace {

struct FindingCase {
  std::string name;
  std::string code;                   // Empty for a healthy scenario.
  std::vector<std::string> settings;  // On top of the small scenario.
  bool needs_no_run = false;
};

constexpr const char* kWithDeadTopic = "topics.dead={}";
constexpr const char* kWithTriage = "subscriptions.triage={topic: dead}";
constexpr const char* kWithDeadLetters = "subscriptions.work.dead_letter_policy={dead_letter_topic: dead}";
constexpr const char* kWithPush =
    "subscriptions.work.push_config={push_endpoint: 'https://example.com/jobs'}";
constexpr const char* kWithOrdering = "subscriptions.work.enable_message_ordering=true";
constexpr const char* kWithPoison = "faults=[{type: poison, topic: jobs, count: 2, at: 1m}]";

std::vector<FindingCase> LeaseCases() {
  return {
      {"SlowHandler",
       "deadline_too_short",
       {"consumers.workers={concurrency: 500, handler: {time: 25s}}"},
       true},
      {"LocalQueue", "deadline_too_short", {"publishers.source={rate: null, count: 900}"}},
      {"BeyondTheLongestDeadline",
       "deadline_too_short",
       {"duration=1h", "publishers.source.rate=1/min", "subscriptions.work.ack_deadline=600s",
        "consumers.workers={concurrency: 100, handler: {time: 15m}}"},
       true},
      {"PushTimeout",
       "deadline_too_short",
       {kWithPush,
        "consumers.workers={client: http, concurrency: 200, handler: {time: {uniform: [1s, 14s]}}}"},
       true},
      {"CppWithoutExtension",
       "deadline_too_short",
       {"consumers.workers={client: cpp, concurrency: 500, handler: {time: 25s}}"},
       true},
      {"LateRenewals",
       "deadline_too_short",
       {"consumers.workers={client: go, concurrency: null, handler: {time: 1s}}",
        "faults=[{type: network, consumer: workers, calls: [ack], delay: 40s, at: 2m, for: 3m}]"}},
      {"UnreadStreams",
       "deadline_too_short",
       {"publishers.source={rate: null, count: 200}",
        "consumers.workers={client: node, concurrency: null, flow_control: {max_outstanding_messages: 10}, "
        "handler: {time: 2s}}"}},
      {"LongWork",
       "extension_exhausted",
       {"consumers.workers={client: python, concurrency: 900, lease: {max_total_extension: 20s}, handler: "
        "{time: 90s}}"},
       true},
      {"ThreadPoolQueue",
       "extension_exhausted",
       {"publishers.source={rate: null, count: 300}",
        "consumers.workers={client: python, lease: {max_total_extension: 30s}, handler: {time: 3s}}"}},
      {"ForgottenAck",
       "extension_exhausted",
       {"duration=3h", "publishers.source.rate=1/min",
        "consumers.workers={client: node, handler: {no_reply_share: 10%}}"}},
      {"AbruptScaleDown",
       "stranded_messages",
       {"publishers.source.rate=1/s", "subscriptions.work.ack_deadline=2m",
        "consumers.workers={replicas: 10, handler: {time: 40s}}",
        "actions=[{type: scale, consumer: workers, replicas: 6, at: 2m}]"}},
      {"LibraryIgnoresDeadline",
       "subscription_deadline_unused",
       {"subscriptions.work.ack_deadline=120s", "consumers.workers.client=java"},
       true},
      {"CppIgnoresDeadline",
       "subscription_deadline_unused",
       {"subscriptions.work.ack_deadline=120s", "consumers.workers.client=cpp"},
       true},
  };
}

std::vector<FindingCase> DeadLetterCases() {
  const char* const unpermitted = "subscriptions.work.missing_permissions=[dead_letter_subscriber]";
  return {
      {"NoDeadLetterTopic", "poison_loop", {kWithPoison}},
      {"PoisonBehindMissingGrant",
       "poison_loop",
       {kWithDeadTopic, kWithTriage, kWithDeadLetters, unpermitted, kWithPoison}},
      {"MissingGrant",
       "dead_letter_not_permitted",
       {kWithDeadTopic, kWithTriage, kWithDeadLetters, unpermitted},
       true},
      {"Blip",
       "healthy_dead_letters",
       {kWithDeadTopic, kWithTriage, kWithDeadLetters,
        "faults=[{type: handler_errors, consumer: workers, share: 100%, at: 1m, for: 15s}]"}},
      {"OutageLongerThanRetries",
       "healthy_dead_letters",
       {"duration=40m", kWithDeadTopic, kWithTriage, kWithDeadLetters, "subscriptions.work.retry_policy={}",
        "faults=[{type: handler_errors, consumer: workers, share: 100%, at: 1m, for: 8m}]"}},
      {"FlakyHandler",
       "healthy_dead_letters",
       {kWithDeadTopic, kWithTriage, kWithDeadLetters, "consumers.workers.handler.nack_share=40%"}},
      {"NobodySubscribes", "dead_letter_unread", {kWithDeadTopic, kWithDeadLetters, kWithPoison}, true},
      {"OwnTopic",
       "dead_letter_loop",
       {"subscriptions.work.dead_letter_policy={dead_letter_topic: jobs}", kWithPoison},
       true},
      {"TwoTopics",
       "dead_letter_loop",
       {kWithDeadTopic, kWithDeadLetters,
        "subscriptions.again={topic: dead, dead_letter_policy: {dead_letter_topic: jobs}}"},
       true},
  };
}

std::vector<FindingCase> BacklogCases() {
  return {
      {"SkewedKeys",
       "hot_key",
       {kWithOrdering, "publishers.source={rate: 30/s, ordering_keys: {count: 100, skew: 1.5}}",
        "consumers.workers.client=go"},
       true},
      {"OnePushKey",
       "hot_key",
       {kWithOrdering, kWithPush, "publishers.source={rate: 10/s, ordering_keys: {count: 1}}",
        "consumers.workers.client=http"},
       true},
      {"LostAcks",
       "stalled_key",
       {kWithOrdering, "subscriptions.work.ack_deadline=3m", "publishers.source.ordering_keys={count: 500}",
        "faults=[{type: network, consumer: workers, calls: [ack], loss: 1%, at: 0, for: 2m}]"}},
      {"LateJoiners",
       "hoarding",
       {"publishers.source={rate: null, count: 900}",
        "consumers.workers={client: java, concurrency: 1, handler: {time: 10s}}",
        "actions=[{type: scale, consumer: workers, replicas: 20, at: 1m}]"}},
      {"FailingEndpoint",
       "push_backoff_stall",
       {kWithPush, "consumers.workers.client=http",
        "faults=[{type: handler_errors, consumer: workers, share: 60%, status: 503, at: 1m, for: 5m}]"}},
      {"SmallEndpoint",
       "push_backoff_stall",
       {kWithPush, "publishers.source.rate=40/s", "consumers.workers={client: http, concurrency: 5}"}},
      {"EndpointRefusesToken",
       "push_backoff_stall",
       {kWithPush,
        "subscriptions.work={push_config: {oidc_token: {service_account_email: a@example.com}}, "
        "missing_permissions: [invoker]}",
        "consumers.workers.client=http"}},
      {"TooFewReplicas",
       "under_capacity",
       {"consumers.workers={client: java, concurrency: 2, handler: {time: 1s}}"}},
      {"FullDependency",
       "under_capacity",
       {"dependencies.db={time: 1s, capacity: 2}", "consumers.workers={client: java, handler: {calls: db}}"}},
      {"AutoscalerAtItsLimit",
       "under_capacity",
       {"consumers.workers={client: java, concurrency: 1, autoscale: {min: 1, max: 2, backlog_per_replica: "
        "10}, handler: {time: 1s}}"}},
      {"SlowdownThatBreaksAnExpectation",
       "under_capacity",
       {"consumers.workers.client=java",
        "faults=[{type: slow_consumer, consumer: workers, factor: 30, at: 1m, for: 2m}]",
        "expect=[max(work.oldest_unacked_age) < 30s]"}},
      {"LostZoneThatBreaksAnExpectation",
       "under_capacity",
       {"consumers.workers={client: go, concurrency: 1, replicas: 6, zones: [a, b], handler: {time: 1s}}",
        "faults=[{type: zone_loss, zone: a, at: 1m, for: 4m}]", "expect=[max(work.backlog) < 100]"}},
      {"DuplicateStorm",
       "metastable",
       {"publishers.source.rate=40/s",
        "faults=[{type: slow_consumer, consumer: workers, factor: 5, at: 2m, for: 1m}]"}},
      {"TimeoutStorm",
       "metastable",
       {"publishers.source.rate=30/s", "dependencies.db={time: 100ms, capacity: 5, timeout: 1s}",
        "consumers.workers={client: go, concurrency: null, handler: {calls: db}}",
        "faults=[{type: slow_dependency, dependency: db, factor: 10, at: 2m, for: 30s}]"}},
  };
}

std::vector<FindingCase> ResourceCases() {
  return {
      {"NoSubscription",
       "topic_keeps_nothing",
       {"topics.audit={}", "publishers.logger={topic: audit, rate: 1/s}"},
       true},
      {"SubscriptionCreatedLate",
       "topic_keeps_nothing",
       {"actions=[{type: create_subscription, subscription: work, at: 1m}]"}},
      {"LongAbsence",
       "retention_loss",
       {"duration=1h", "publishers.source.rate=1/s", "subscriptions.work.message_retention_duration=10m",
        "consumers.workers={start: 30m, client: go}"}},
      {"ExpiredSubscription",
       "retention_loss",
       {"duration=3d", "publishers.source.rate=1/h",
        "subscriptions.work={message_retention_duration: 1d, expiration_policy: {ttl: 1d}}",
        "consumers.workers.start=2d"}},
      {"PrefetchPastTheLimit",
       "out_of_memory",
       {"publishers.source={rate: null, count: 2000}",
        "consumers.workers={client: java, memory: {limit: 100MB, per_message: 1MB}}"}},
      {"LateBacklogMetric",
       "autoscaler_flapping",
       {"duration=2h",
        "consumers.workers={client: go, concurrency: 1, flow_control: {max_outstanding_messages: 2}, "
        "handler: {time: 1s}}",
        "consumers.workers.autoscale={min: 1, max: 30, backlog_per_replica: 20, scale_down_after: 1m}"}},
      {"ScaleToZero",
       "autoscaler_lag",
       {"consumers.workers={client: go, replicas: 0, autoscale: {min: 0, max: 2, backlog_per_replica: "
        "500}}"}},
      {"PastGooglesDefault",
       "quota_exceeded",
       {"duration=3m", "cluster.regions={africa-south1: {}}", "publishers.source={rate: 30/s, size: 9MB}",
        "consumers.workers.replicas=60"},
       true},
      {"PastAnOverride", "quota_exceeded", {"cluster.quotas={publish: 2kB/s}"}, true},
      {"TwoServices",
       "shared_subscription",
       {"consumers.workers.service=billing",
        "consumers.mailers={subscription: work, service: mail, client: go, handler: {time: 1ms}}"},
       true},
  };
}

// The settings that matter are made by a later action.
std::vector<FindingCase> RevisionCases() {
  return {
      {"DeployOfASlowHandler",
       "deadline_too_short",
       {"consumers.workers.concurrency=500",
        "actions=[{type: deploy, consumer: workers, at: 2m, set: {handler: {time: 70s}}}]"},
       true},
      {"UpdateThatShortensTheDeadline",
       "deadline_too_short",
       {"subscriptions.work.ack_deadline=1m", "consumers.workers={concurrency: 500, handler: {time: 25s}}",
        "actions=[{type: update_subscription, subscription: work, at: 2m, set: {ack_deadline_seconds: 10}}]"},
       true},
      {"UpdateThatRestatesTheDeadline",
       "deadline_too_short",
       {"consumers.workers={concurrency: 500, handler: {time: 25s}}",
        "actions=[{type: update_subscription, subscription: work, at: 2m, set: {ack_deadline: 10s}}]"},
       true},
      {"DeployThatBringsDrainingTooLate",
       "stranded_messages",
       {"consumers.workers={replicas: 4, concurrency: 50, handler: {time: 8s}}",
        "actions=[{type: deploy, consumer: workers, at: 2m, set: {shutdown: {mode: drain}}}]"}},
      {"UpdateThatRemovesThePolicies",
       "poison_loop",
       {kWithDeadTopic, kWithTriage, kWithDeadLetters, "subscriptions.work.retry_policy={}", kWithPoison,
        ("actions=[{type: update_subscription, subscription: work, at: 30s, "
         "set: {retry_policy: null, dead_letter_policy: null}}]")}},
      {"DeployOfTooFewReplicas",
       "under_capacity",
       {"consumers.workers={client: java, replicas: 8, concurrency: 1, handler: {time: 1s}}",
        "actions=[{type: deploy, consumer: workers, at: 100s, set: {replicas: 2}}]"}},
      {"DeployOfAGreedyClient",
       "out_of_memory",
       {"publishers.source={rate: null, count: 2000, start: 3m}",
        "consumers.workers={client: java, flow_control: {max_outstanding_messages: 10}, memory: {limit: "
        "100MB, per_message: 1MB}}",
        "actions=[{type: deploy, consumer: workers, at: 1m, set: {flow_control: {max_outstanding_messages: "
        "900}}}]"}},
      {"UpdateThatAddsDeadLetters",
       "healthy_dead_letters",
       {kWithDeadTopic, kWithTriage, "consumers.workers.handler.nack_share=40%",
        "actions=[{type: update_subscription, subscription: work, at: 1m, set: {dead_letter_policy: "
        "{dead_letter_topic: dead}}}]"}},
  };
}

std::vector<FindingCase> FailingCases() {
  std::vector<FindingCase> all;
  for (const auto& group :
       {LeaseCases(), DeadLetterCases(), BacklogCases(), ResourceCases(), RevisionCases()})
    all.insert(all.end(), group.begin(), group.end());
  return all;
}

// Each comes close to some finding.
std::vector<FindingCase> HealthyCases() {
  return {
      {"Plain", "", {}},
      {"NearlyFull",
       "",
       {"publishers.source.rate=46/s", "consumers.workers.handler.time={exponential: 200ms}"}},
      {"LongJobsUnderALibrary",
       "",
       {"consumers.workers={client: go, concurrency: null, handler: {time: 2m}}"}},
      {"SomeFailuresAndSilences", "", {"consumers.workers.handler={nack_share: 2%, no_reply_share: 2%}"}},
      {"ZoneLoss",
       "",
       {"consumers.workers={client: java, replicas: 3, zones: [a, b, c]}",
        "faults=[{type: zone_loss, zone: a, at: 2m, for: 3m}]"}},
      {"Crash", "", {"faults=[{type: consumer_crash, consumer: workers, at: 2m, for: 20s}]"}},
      {"SlowdownThatIsAbsorbed",
       "",
       {"consumers.workers.client=java",
        "faults=[{type: slow_consumer, consumer: workers, factor: 20, at: 1m, for: 4m}]"}},
      {"PoisonThatIsDeadLettered", "", {kWithDeadTopic, kWithTriage, kWithDeadLetters, kWithPoison}},
      {"PoisonThatHeals", "", {"faults=[{type: poison, topic: jobs, share: 5%, fails: 2, at: 1m}]"}},
      {"ManyKeys", "", {kWithOrdering, "publishers.source.ordering_keys={count: 1000, skew: 0.8}"}},
      {"KeysAfterAnOutage",
       "",
       {kWithOrdering, "publishers.source.ordering_keys={count: 10}",
        "consumers.workers={client: go, start: 2m}"}},
      {"Push", "", {kWithPush, "consumers.workers={client: http, handler: {nack_share: 0.2%}}"}},
      {"MostReplicasIdle", "", {"consumers.workers={client: python, replicas: 30}"}},
      {"BatchThatDrains",
       "",
       {"publishers.source={rate: null, count: 5000}", "consumers.workers={client: java, replicas: 2}"}},
      {"BacklogThatBeginsAndEndsWithinPeriods",
       "",
       {"publishers.source={rate: null, count: 600, start: 110s}",
        "consumers.workers={client: java, replicas: 3, concurrency: 1, flow_control: "
        "{max_outstanding_messages: 50}, handler: {time: 1s}}"}},
      {"PeriodicJob",
       "",
       {"duration=1h", "consumers.workers={client: go, concurrency: null, schedule: {every: 7m, for: 1m}}"}},
      {"LibraryWithItsOwnLease",
       "",
       {"subscriptions.work.ack_deadline=120s",
        "consumers.workers={client: go, lease: {min_extension_period: 120s}}"}},
      {"AutoscalerThatFollowsTheDay",
       "",
       {"duration=3d", "publishers.source.rate={daily: {low: 1/min, high: 6/min, peak_at: 12h}}", kWithPush,
        "subscriptions.work.ack_deadline=600s",
        "consumers.workers={client: http, concurrency: 40, shutdown: {grace: 10m}, handler: {time: 8m}}",
        "consumers.workers.autoscale={min: 1, max: 9}"}},
      {"OneServiceTwice",
       "",
       {"consumers.workers.service=billing",
        "consumers.more={subscription: work, service: billing, client: go, handler: {time: 1ms}}"}},
  };
}

void PrintTo(const FindingCase& one, std::ostream* out) { *out << one.name; }

std::string NameOfCase(const testing::TestParamInfo<FindingCase>& info) { return info.param.name; }

void ExpectFoundAndCleared(const OpenScenario& scenario, const std::string& code) {
  const RunResult run = OrThrow(RunScenario(scenario));
  const auto found = std::ranges::find(run.findings, code, &Finding::code);
  ASSERT_NE(found, run.findings.end()) << RunText(run, {});
  EXPECT_NE(found->message, "");
  EXPECT_NE(found->advice, "");
  EXPECT_FALSE(found->evidence.empty());

  const RunResult mended = OrThrow(RunScenario(OrThrow(scenario.With(found->remedy))));
  EXPECT_EQ(std::ranges::count(mended.findings, code, &Finding::code), 0)
      << FindingText(*found, {}) << RunText(mended, {});
}

class FailureMode : public testing::TestWithParam<FindingCase> {};

TEST_P(FailureMode, IsFoundAndItsRemedyClearsIt) {
  ExpectFoundAndCleared(SmallScenario(GetParam().settings), GetParam().code);
}

TEST_P(FailureMode, IsForeseenOnlyWhereTheSettingsShowIt) {
  const OpenScenario scenario = SmallScenario(GetParam().settings);
  const std::vector<Finding> findings = FindInScenario(scenario.loaded);
  const auto found = std::ranges::find(findings, GetParam().code, &Finding::code);
  ASSERT_EQ(found != findings.end(), GetParam().needs_no_run);
  if (found == findings.end()) return;
  const std::vector<Finding> left = FindInScenario(OrThrow(scenario.With(found->remedy)).loaded);
  EXPECT_EQ(std::ranges::count(left, GetParam().code, &Finding::code), 0);
}

INSTANTIATE_TEST_SUITE_P(Findings, FailureMode, testing::ValuesIn(FailingCases()), NameOfCase);

class HealthyScenario : public testing::TestWithParam<FindingCase> {};

TEST_P(HealthyScenario, HasNoFinding) {
  const OpenScenario scenario = SmallScenario(GetParam().settings);
  EXPECT_TRUE(FindInScenario(scenario.loaded).empty());
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    const RunResult run = OrThrow(RunScenario(scenario, {.seed = seed}));
    ASSERT_TRUE(run.findings.empty()) << RunText(run, {});
  }
}

INSTANTIATE_TEST_SUITE_P(Findings, HealthyScenario, testing::ValuesIn(HealthyCases()), NameOfCase);

TEST(Findings, EveryCodeHasACase) {
  std::set<std::string> tested;
  for (const FindingCase& one : FailingCases()) tested.insert(one.code);
  EXPECT_EQ(tested, std::set<std::string>(kFindingCodes.begin(), kFindingCodes.end()));
}

struct Incident {
  const char* file;
  const char* code;
};

constexpr auto kIncidents = std::to_array<Incident>({
    {"acks-fall-behind", "deadline_too_short"},
    {"autoscaler-lag", "autoscaler_lag"},
    {"dead-letter-does-nothing", "dead_letter_not_permitted"},
    {"exactly-once-redelivers", "deadline_too_short"},
    {"forgotten-ack", "extension_exhausted"},
    {"hoarding", "hoarding"},
    {"late-renewals", "deadline_too_short"},
    {"limit-per-stream", "extension_exhausted"},
    {"long-jobs", "deadline_too_short"},
    {"lost-ack-stalls-key", "stalled_key"},
    {"nack-loop", "poison_loop"},
    {"push-overload", "push_backoff_stall"},
    {"restart-dead-letters", "healthy_dead_letters"},
    {"scale-down", "stranded_messages"},
});

TEST(Findings, EachIncidentHasOneThatItsRemedyAndItsFixClear) {
  const std::string folder = PUBSIM_SOURCE_DIR "/scenarios/library/incidents/";
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 2 * kIncidents.size());
  for (const auto& [file, code] : kIncidents) {
    SCOPED_TRACE(file);
    ExpectFoundAndCleared(OrThrow(OpenScenario::FromFile(folder + file + ".yaml")), code);
    const RunResult fixed =
        OrThrow(RunScenario(OrThrow(OpenScenario::FromFile(folder + file + "-fixed.yaml"))));
    EXPECT_EQ(std::ranges::count(fixed.findings, code, &Finding::code), 0);
  }
}

TEST(Findings, AreTheSameWhateverIsRecorded) {
  const OpenScenario scenario = SmallScenario({"consumers.workers={concurrency: 2, handler: {time: 1s}}"});
  const RunResult bare = OrThrow(RunScenario(scenario));
  const RunResult watched = OrThrow(RunScenario(
      scenario, {.options = {.audit = true, .series_step = 7 * kSecond, .trace = TraceSelection()},
                 .on_progress = [](double) {}}));
  ASSERT_FALSE(bare.findings.empty());
  EXPECT_EQ(RunJson(bare), RunJson(watched));
}

TEST(Findings, RemediesLeaveAloneTheActionsThatAreNotToBlame) {
  const RunResult run = OrThrow(RunScenario(
      SmallScenario({"consumers.workers={concurrency: 500, handler: {time: 25s}}",
                     "actions=[{type: update_subscription, subscription: work, at: 1s, set: "
                     "{retain_acked_messages: true}}, "
                     "{type: update_subscription, subscription: work, at: 5m, set: {ack_deadline: 2m}}]"})));
  ASSERT_EQ(run.findings.size(), 1);
  EXPECT_EQ(SetArguments(run.findings[0].remedy), "--set subscriptions.work.ack_deadline=40s");
}

TEST(Findings, TroubleAfterASwitchToPushIsNotJudgedAsPull) {
  const RunResult run = OrThrow(RunScenario(
      SmallScenario({"consumers.workers.client=http",
                     "faults=[{type: handler_errors, consumer: workers, share: 60%, at: 2m, for: 5m}]",
                     "actions=[{type: update_subscription, subscription: work, at: 1m, set: {push_config: "
                     "{push_endpoint: 'https://example.com/'}}}]"})));
  ASSERT_EQ(run.findings.size(), 1);
  EXPECT_EQ(run.findings[0].code, "push_backoff_stall");
}

TEST(Findings, RemediesQuoteNamesWithDots) {
  const OpenScenario scenario = SmallScenario({"subscriptions={work: null, work.v2: {topic: jobs}}",
                                               "consumers.workers.subscription=work.v2", kWithPoison});
  const RunResult run = OrThrow(RunScenario(scenario));
  ASSERT_EQ(run.findings.size(), 1);
  EXPECT_EQ(run.findings[0].example.substr(0, 7), "source:");
  EXPECT_TRUE(OrThrow(RunScenario(OrThrow(scenario.With(run.findings[0].remedy)))).findings.empty());
}

}  // namespace
}  // namespace pubsim
