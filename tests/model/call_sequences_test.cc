// Plays call_sequences.txt against the broker, as a client would: through model/protocol alone.
// emulator_test.py plays the same file against Google's emulator.
#include <gtest/gtest.h>

#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "model/broker/broker.h"
#include "tests/support/scenario_text.h"

namespace pubsim {
namespace {

using CallStep = std::vector<std::string>;

config::Scenario ScenarioForCalls(bool forwards) {
  constexpr const char* kYaml = R"(
    duration: 1h
    cluster: {latency: {network: 0, storage: 0}}
    assumptions: {pull_hold: 100ms}
    topics: {jobs: {}, dead: {}}
    subscriptions: {work: {topic: jobs, dead_letter_policy: {dead_letter_topic: dead}}, triage: {topic: dead}}
    publishers: {source: {topic: jobs, count: 1, attributes: {tier: gold}}}
  )";
  config::Scenario scenario = LoadYaml(kYaml).config;
  if (!forwards) scenario.subscriptions[0].dead_letter_policy.reset();
  return scenario;
}

class ScriptedClient final : public Receiver {
 public:
  explicit ScriptedClient(bool forwards) : scenario_(ScenarioForCalls(forwards)) {
    OrThrow(work().Create());
    OrThrow(triage().Create());
    PublishCall* call = stage_.network.publishes.Take();
    *call = {.messages = {Message{.size = 1, .key = kNoKey}},
             .deadline = kNever,
             .link = &link_,
             .assignment = &assignment_};
    broker_.publish_service().Publish(call);
    Wait(kMillisecond);
  }

  // Makes the step's call, and gives the step as it really went.
  CallStep Play(const CallStep& step) {
    if (step[0] == "pull") {
      const std::optional<Delivery> delivery = Pull(work());
      if (delivery) ack_ids_.push_back(delivery->ack_id);
      return {"pull", delivery ? std::to_string(delivery->delivery_attempt) : "none"};
    }
    if (step[0] == "dead") {
      if (!dead_letter_) dead_letter_ = Pull(triage());
      if (!dead_letter_) return {"dead", "none"};
      const std::string value = triage().AttributeOf(dead_letter_->ack_id, step[1]).value_or("");
      return {"dead", step[1], !value.empty() && step.back() == "*" ? "*" : value};
    }
    if (step[0] == "ack") {
      Answer(LeaseCall::Kind::kAck, step.size() > 1 ? ack_ids_.front() : ack_ids_.back());
    } else if (step[0] == "nack") {
      Answer(LeaseCall::Kind::kNack, ack_ids_.back());
    } else if (step[0] == "extend") {
      Answer(LeaseCall::Kind::kModack, ack_ids_.back(), std::stoi(step[1]) * kSecond);
    } else if (step[0] == "wait") {
      Wait(std::stoi(step[1]) * kSecond);
    } else {
      return {"an unknown step"};
    }
    return step;
  }

  void OnResponse(Response* response) override {
    EXPECT_EQ(response->code, Code::kOk);
    if (!response->deliveries.empty()) pulled_ = response->deliveries.front();
    stage_.network.responses.Return(response);
  }
  bool IsUnread(uint64_t /*token*/, AckId /*ack_id*/) const override { return false; }

 private:
  Subscription& work() { return broker_.subscription(0); }
  Subscription& triage() { return broker_.subscription(1); }

  void Wait(Duration length) {
    stage_.clock.RunUntil(stage_.clock.now() + length, 1'000);
    OrThrow(stage_.observer.AuditStatus());
    OrThrow(stage_.observer.CheckLedger());
  }

  std::optional<Delivery> Pull(SubscriptionService& subscription) {
    PullCall* call = stage_.network.pulls.Take();
    *call = {.kind = PullCall::Kind::kPull,
             .max_messages = 1,
             .max_bytes = config::kUnlimited,
             .link = &link_,
             .receiver = this};
    pulled_.reset();
    subscription.Pull(call);
    Wait(2 * stage_.assumptions.pull_hold);
    return pulled_;
  }

  void Answer(LeaseCall::Kind kind, AckId ack_id, Duration extension = 0) {
    LeaseCall* call = stage_.network.answers.Take();
    *call = {.entries = {{ack_id, 0, 0}}, .kind = kind, .extension = extension, .link = &link_};
    stage_.network.Send(call, &work());
    Wait(kMillisecond);
  }

  config::Scenario scenario_;
  RunOptions options_{.audit = true};
  Stage stage_{scenario_, options_};
  Topology topology_{scenario_};
  Broker broker_{stage_, topology_};
  Link link_{stage_.network, RandomKey(1), 0};
  Assignment assignment_;
  std::vector<AckId> ack_ids_;
  std::optional<Delivery> pulled_;
  std::optional<Delivery> dead_letter_;
};

TEST(CallSequences, TheBrokerAnswersAsWritten) {
  std::ifstream file(PUBSIM_SOURCE_DIR "/tests/model/call_sequences.txt");
  std::unique_ptr<ScriptedClient> client;
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    const CallStep step = absl::StrSplit(line.substr(0, line.find(" / ")), ' ');
    if (step[0] == "sequence" || step[0] == "forwarding") {
      client = std::make_unique<ScriptedClient>(step[0] == "forwarding");
    } else {
      ASSERT_EQ(client->Play(step), step) << "call_sequences.txt:" << number;
    }
  }
  EXPECT_NE(client, nullptr);
}

}  // namespace
}  // namespace pubsim
