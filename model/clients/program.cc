#include "model/clients/program.h"

#include <algorithm>

#include "model/clients/lease_period.h"

namespace pubsim {

Program::Program(Stage& stage, const config::Consumer& consumer, std::deque<Dependency>& dependencies)
    : settings(consumer),
      handler(consumer.handler),
      profile(SubscriberProfileOf(consumer.client)),
      time(stage.SamplerOf(handler.time)),
      time_key(stage.seed.For("handler time").For(consumer.name)),
      outcome_key(stage.seed.For("handler outcome").For(consumer.name)),
      other_key(stage.seed.For("consumer").For(consumer.name)),
      is_http(consumer.client == config::Client::kHttp),
      is_unary(consumer.client == config::Client::kUnary),
      reaches_out(!handler.calls.empty() || handler.publish),
      renews(consumer.lease.max_total_extension > 0),
      sends_receipts(profile.sends_receipts),
      streams(is_http ? 0 : consumer.streams),
      handler_slots(consumer.concurrency < config::kUnlimited
                        ? consumer.concurrency
                        : std::min<int64_t>(consumer.flow_control.max_outstanding_messages, 1'000'000'000)),
      untaught_period(kShortestLease) {
  const config::Lease& lease = consumer.lease;
  if (!profile.is_library) {
    // A hand-written heartbeat starts from the subscription's deadline.
    sends_receipts = renews || lease.min_extension_period || lease.max_extension_period;
    untaught_period =
        stage.scenario.subscriptions[stage.subscription_named(consumer.subscription)].ack_deadline;
  } else if (profile.sweep == SubscriberProfile::Sweep::kAfterResponses) {
    untaught_period = lease.max_total_extension / kSecond * kSecond;  // CLI-54
  }
  if (profile.limit == SubscriberProfile::Limit::kPauseStreams) {
    streams = std::min(streams, consumer.flow_control.max_outstanding_messages);  // CLI-2
  }
  if (consumer.memory) {
    memory_limit = consumer.memory->limit;
    memory_per_message = consumer.memory->per_message;
  }
  if (handler.cpu) cpu = &stage.SamplerOf(*handler.cpu);
  for (const std::string& name : handler.calls) calls.push_back(&dependencies[stage.dependency_named(name)]);
  if (handler.publish) publish_topic = stage.topic_named(handler.publish->topic);
}

}  // namespace pubsim
