// A run that could never finish stops, and says why.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "model/simulation.h"
#include "tests/support/scenario_text.h"

namespace pubsim {
namespace {

// Empty if the run did not stop at a limit.
std::string LimitReached(const std::vector<std::string>& settings) {
  constexpr std::string_view kEndless = R"(
duration: 30d
cluster: {latency: {network: 0, storage: 0}}
topics: {jobs: {}}
subscriptions: {work: {topic: jobs}}
publishers: {source: {topic: jobs, count: 1}}
consumers: {workers: {subscription: work, client: stream, handler: {time: 0}}}
)";
  Simulation simulation(LoadYaml(kEndless, settings).config, {.memory_limit = 16 << 20});
  const absl::Status status = simulation.AdvanceTo(kNever);
  return absl::IsResourceExhausted(status) ? std::string(status.message()) : "";
}

TEST(Limits, AnInstantNackLoopStops) {
  for (const std::string client : {"stream", "unary"}) {
    EXPECT_THAT(
        LimitReached({"consumers.workers.handler.nack_share=100%", "consumers.workers.client=" + client}),
        testing::HasSubstr("messages of work go round a loop"));
  }
}

TEST(Limits, ALoopStopsThoughAStreamsBandwidthMovesTheClock) {
  const std::string nacks = "consumers.workers.handler.nack_share=100%";
  const std::vector<std::vector<std::string>> loops = {
      {nacks, "subscriptions.work.retry_policy={minimum_backoff: 0, maximum_backoff: 0}"},
      {nacks, "subscriptions.work.dead_letter_policy={dead_letter_topic: jobs}"},
      {"consumers.workers.handler.publish={topic: jobs}"},
      {"publishers.source.count=null", "publishers.source.rate=100/s",
       "faults=[{type: poison, topic: jobs, count: 1, at: 0}]"}};
  for (const std::vector<std::string>& settings : loops)
    EXPECT_THAT(LimitReached(settings), testing::HasSubstr("messages of work go round a loop"))
        << settings.back();
}

TEST(Limits, ALoopThatEndsOrWaitsGoesOn) {
  EXPECT_EQ(LimitReached({"duration=1h", "publishers.source.count=null", "publishers.source.rate=100/s",
                          "faults=[{type: poison, topic: jobs, count: 1, fails: 2000, at: 0}]"}),
            "");
  EXPECT_EQ(LimitReached({"duration=2h", "publishers.source.count=2000",
                          "consumers.workers.handler.nack_share=100%",
                          "subscriptions.work.retry_policy={minimum_backoff: 10s, maximum_backoff: 10s}"}),
            "");
}

TEST(Limits, ManyRedrivesAreNoLoop) {
  std::string redrives;
  for (int second = 10; second <= 1'500; second += 10)
    redrives += "{type: redrive, subscription: triage, topic: jobs, at: " + std::to_string(second) + "s},";
  EXPECT_EQ(
      LimitReached({"duration=30m", "cluster=null", "topics.dead={}", "subscriptions.triage={topic: dead}",
                    "subscriptions.work.dead_letter_policy={dead_letter_topic: dead}",
                    "publishers.source.count=1000", "consumers.workers.handler.nack_share=100%",
                    "actions=[" + redrives + "]"}),
      "");
}

TEST(Limits, SpikesPastAnEventANanosecondStop) {
  EXPECT_THAT(LimitReached({"subscriptions=null", "consumers=null", "publishers.source.count=null",
                            "publishers.source.rate=1000000000/s",
                            "faults=[{type: traffic_spike, publisher: source, factor: 1000000, at: 0}]"}),
              testing::HasSubstr("spikes make source publish"));
}

TEST(Limits, AHugeFleetOrAFaultThatRepeatsWithoutEndIsRefusedAtOnce) {
  EXPECT_THAT(LimitReached({"consumers.workers.replicas=1000000", "consumers.workers.streams=256"}),
              testing::HasSubstr("workers has 1000000 replicas"));
  EXPECT_THAT(LimitReached({"faults=[{type: region_loss, at: 0, for: 1ms, every: 2ms}]"}),
              testing::HasSubstr("a fault repeats 1296000000 times"));
}

TEST(Limits, ResponsesThatNobodyReadsStop) {
  EXPECT_THAT(LimitReached({"publishers.source.count=10000", "publishers.source.start=2s",
                            "consumers.workers.flow_control.max_outstanding_messages=unlimited",
                            "consumers.workers.flow_control.max_outstanding_bytes=unlimited",
                            "assumptions.stream_lifetime=30d",
                            "faults=[{type: consumer_pause, consumer: workers, at: 1s, for: forever}]"}),
              testing::HasSubstr("memory limit of 16 MiB"));
}

TEST(Limits, AnInstantPipelineLoopStops) {
  EXPECT_THAT(
      LimitReached({"consumers.workers.handler.publish={topic: jobs}", "consumers.workers.client=unary"}),
      testing::HasSubstr("messages of work go round a loop"));
}

TEST(Limits, AGrowingBacklogStops) {
  EXPECT_THAT(
      LimitReached({"publishers.source.count=null", "publishers.source.rate=1000/s", "consumers=null"}),
      testing::HasSubstr("memory limit of 16 MiB"));
}

TEST(Limits, AHugeBurstIsRefusedAtOnce) {
  EXPECT_THAT(LimitReached({"publishers.source.count=1000000000"}), testing::HasSubstr("give it a rate"));
}

TEST(Limits, InstantWorkThatGetsDoneGoesOn) {
  EXPECT_EQ(LimitReached({"publishers.source.count=100000", "consumers.workers.client=unary"}), "");
}

}  // namespace
}  // namespace pubsim
