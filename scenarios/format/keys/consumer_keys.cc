#include <algorithm>
#include <array>

#include "fmt/core.h"
#include "model/config/libraries.h"
#include "scenarios/format/keys/codecs.h"
#include "scenarios/format/keys/declarations.h"

namespace pubsim {
namespace {

constexpr Variants kPushClients = AnyOf(config::Client::kHttp);
constexpr Variants kPullClients = ~kPushClients;
constexpr std::string_view kPerClient = "the client's";

constexpr auto kShutdownNames = std::to_array<std::string_view>({"drain", "nack", "abandon"});
constexpr auto kScalingMetricNames = std::to_array<std::string_view>({"backlog", "requests", "cpu"});
constexpr auto kScalingKindNames = std::to_array<std::string_view>({"pods", "percent"});
constexpr auto kScalingSelectNames = std::to_array<std::string_view>({"max", "min", "disabled"});
constexpr auto kTimePerNames = std::to_array<std::string_view>({"delivery", "message"});
constexpr auto kOnPoisonNames =
    std::to_array<std::string_view>({"nack", "no_reply", "hang", "throw", "crash", "ack", "succeed"});
constexpr auto kAckTimingNames = std::to_array<std::string_view>({"after", "before"});

void DeclareCapacity(Form& form, config::Consumer& consumer) {
  form.Field(Key("replicas", "Processes at the start").Range(0, config::kMaxReplicas), codec::kCount,
             consumer.replicas);
  form.Field(Key("cpus", "Of one replica, shared by its runs for their `handler.cpu`")
                 .Range(0.001, 1'024)
                 .Default("unlimited"),
             codec::kNumber, consumer.cpus);
  form.Field(
      Key("streams", "StreamingPull connections of one replica, or its Pull loops. Python and C++ have one")
          .Range(1, config::kMaxStreamsPerReplica)
          .For(kPullClients)
          .Default(kPerClient)
          .Rule("CLI-2"),
      codec::kCount, consumer.streams);
  if (consumer.streams > 1 &&
      (consumer.client == config::Client::kPython || consumer.client == config::Client::kCpp)) {
    form.Refuse({"streams"}, "this library always opens one stream (CLI-2, CLI-52); add replicas instead");
  }
  if (form.reading() != nullptr) consumer.concurrency = DefaultConcurrency(consumer);
  form.Field(Key("concurrency", "Handlers at once in one replica")
                 .Range(1, codec::kMaxCount)
                 .Or("unlimited")
                 .Default(kPerClient)
                 .Rule("CLI-7"),
             codec::kCount, consumer.concurrency);
  form.Field(Key("max_messages", "What one Pull asks for")
                 .Range(1, 1'000)
                 .For(AnyOf(config::Client::kUnary))
                 .Rule("PULL-1"),
             codec::kCount, consumer.max_messages);
  form.Block(Key("flow_control", "What one replica may hold. The service applies it to each stream")
                 .For(kPullClients)
                 .Rule("CLI-3"),
             [&] {
               form.Field(Key("max_outstanding_messages", "Messages not yet acked or nacked")
                              .Range(1, codec::kMaxCount)
                              .Or("unlimited"),
                          codec::kCount, consumer.flow_control.max_outstanding_messages);
               form.Field(
                   Key("max_outstanding_bytes", "Their size").AtLeast(1).Or("unlimited").Default(kPerClient),
                   codec::kSize, consumer.flow_control.max_outstanding_bytes);
             });
  form.Field(Key("queue_timeout", "How long a request waits for a slot or a cold start before it gets 429")
                 .For(kPushClients),
             codec::kDuration, consumer.queue_timeout);
  form.Field(
      Key("audience", "The OIDC audience that the endpoint insists on").For(kPushClients).Rule("PUSH-10"),
      codec::kText, consumer.audience);
}

void DeclareLease(Form& form, config::Client client, config::Lease& lease) {
  form.Field(Key("max_total_extension", "How long a message's lease is renewed; 0 for not at all")
                 .Default(kPerClient)
                 .Rule("CLI-18"),
             codec::kDuration, lease.max_total_extension);
  const auto period = [&](std::string_view name, std::string_view help) {
    return Key(name, help)
        .Range(10 * kSecond, 600 * kSecond)
        .WholeSeconds()
        .ZeroIsUnset()
        .Rule("CLI-17")
        .When(client != config::Client::kCpp || lease.max_total_extension > 0,
              "this library renews no lease unless 'max_total_extension' is above 0 (CLI-53)");
  };
  form.Field(
      period("min_extension_period", "The least that one renewal asks for: a library's real ack deadline"),
      codec::kDuration, lease.min_extension_period);
  form.Field(period("max_extension_period", "The most that one renewal asks for"), codec::kDuration,
             lease.max_extension_period);
}

void DeclareLifeCycle(Form& form, config::Consumer& consumer) {
  form.Field(Key("start", "When its replicas are started").Fixed(), codec::kDuration, consumer.start);
  form.Field(Key("stop", "When they are shut down").Or("never").Fixed(), codec::kDuration, consumer.stop);
  if (consumer.stop <= consumer.start) form.Refuse({"stop", "start"}, "'stop' must be later than 'start'");
  form.Field(Key("startup_time", "From a replica's start until it takes messages"), codec::kDuration,
             consumer.startup_time);
  form.Block(Key("schedule", "Run as a periodic job").Fixed(), consumer.schedule,
             [&form](config::Schedule& schedule) {
               form.Field(Key("every", "From one start to the next").AtLeast(kSecond).Required(),
                          codec::kDuration, schedule.every);
               form.Field(Key("for", "How long each job runs").AtLeast(kMillisecond).Required(),
                          codec::kDuration, schedule.length);
               if (schedule.length >= schedule.every)
                 form.Refuse({"for", "every"}, "'for' must be shorter than 'every'");
             });
  form.Block(Key("shutdown", "What a replica that is stopped does with what it holds").Rule("CLI-35"), [&] {
    form.Field(Key("mode", "Finish it, nack it, or let its leases run out")
                   .Choices(kShutdownNames)
                   .Default(kPerClient),
               codec::kChoice<config::ShutdownMode>, consumer.shutdown.mode);
    form.Field(Key("grace", "How long until it is killed, if it still drains. The other modes end at once"),
               codec::kDuration, consumer.shutdown.grace);
  });
  form.Block(Key("memory", "Kill a replica whose held messages take too much"), consumer.memory,
             [&form](config::Memory& memory) {
               form.Field(Key("limit", "For one replica").AtLeast(1).Or("unlimited").Required(), codec::kSize,
                          memory.limit);
               form.Field(Key("per_message", "On top of each message's own size").AtMost(1e11), codec::kSize,
                          memory.per_message);
               form.Field(Key("restart_after", "How long a killed replica stays down").AtLeast(kMillisecond),
                          codec::kDuration, memory.restart_after);
             });
}

void DeclareScalingPolicy(Form& form, config::ScalingPolicy& policy) {
  form.Field(Key("type", "What `value` counts").Choices(kScalingKindNames).Required(),
             codec::kChoice<config::ScalingPolicy::Kind>, policy.kind);
  form.Field(Key("value", "The most change in one period").Range(1, config::kMaxReplicas).Required(),
             codec::kCount, policy.value);
  form.Field(Key("period", "The period").AtLeast(kSecond), codec::kDuration, policy.period);
}

void DeclareScalingRules(Form& form, Key key, const config::Autoscale& autoscale,
                         config::ScalingRules& rules) {
  form.Block(key.When(autoscale.metric != config::Autoscale::Metric::kRequests,
                      "metric 'requests' takes no policies"),
             [&] {
               form.List(
                   Key("policies", "Each is `{type: pods or percent, value, period}`").Default("Kubernetes'"),
                   kStruct<config::ScalingPolicy, DeclareScalingPolicy>, rules.policies);
               if (rules.policies.empty())
                 form.Refuse({"policies"}, "give a policy, or use select: disabled");
               form.Field(Key("select", "Which policy applies: the one that allows most, or least")
                              .Choices(kScalingSelectNames),
                          codec::kChoice<config::ScalingRules::Select>, rules.select);
             });
}

void DeclareScalingMetric(Form& form, const config::Consumer& consumer, config::Autoscale& autoscale) {
  using Metric = config::Autoscale::Metric;
  const bool is_http = consumer.client == config::Client::kHttp;
  if (form.reading() != nullptr && is_http && form.Given("backlog_per_replica").IsNull())
    autoscale.metric = Metric::kRequests;
  form.Field(
      Key("metric",
          "The sampled, late backlog or cpu, by the Kubernetes HPA rule; or requests, as Cloud Run does")
          .Choices(kScalingMetricNames)
          .Default("backlog; requests for `http`"),
      codec::kChoice<Metric>, autoscale.metric);
  if (autoscale.metric == Metric::kRequests && !is_http)
    form.Refuse({"metric"}, "only an 'http' consumer gets requests");
  if (autoscale.metric == Metric::kCpu && autoscale.min == 0) {
    form.Refuse({"min", "metric"},
                "metric 'cpu' could never wake a fleet from 0 replicas; Kubernetes refuses it too");
  }
  const bool by_backlog = autoscale.metric == Metric::kBacklog;
  form.Field(Key("backlog_per_replica", "For `backlog`: the messages that call for one replica")
                 .Range(0.001, 1e12)
                 .Required()
                 .When(by_backlog, "only metric 'backlog' takes it"),
             codec::kNumber, autoscale.backlog_per_replica);
  form.Field(Key("metric_lag", "For `backlog`: how late each sample shows")
                 .Rule("MET-1")
                 .When(by_backlog, "only metric 'backlog' takes it"),
             codec::kDuration, autoscale.metric_lag);
  form.Field(Key("target_utilization", "For `requests` and `cpu`: how busy replicas should be")
                 .AtLeast(0.01)
                 .When(!by_backlog, "only metrics 'requests' and 'cpu' take it"),
             codec::kShare, autoscale.target_utilization);
}

void DeclareAutoscale(Form& form, const config::Consumer& consumer, config::Autoscale& autoscale) {
  form.Field(Key("min", "The fewest replicas; 0 scales to zero").AtMost(config::kMaxReplicas), codec::kCount,
             autoscale.min);
  form.Field(Key("max", "The most replicas").Range(1, config::kMaxReplicas).Required(), codec::kCount,
             autoscale.max);
  if (autoscale.min > autoscale.max) form.Refuse({"min", "max"}, "'min' cannot be above 'max'");
  DeclareScalingMetric(form, consumer, autoscale);
  form.Field(Key("interval", "From one decision to the next").AtLeast(100 * kMillisecond), codec::kDuration,
             autoscale.interval);
  form.Field(Key("scale_up_after", "How long more replicas must have been called for"), codec::kDuration,
             autoscale.scale_up_after);
  form.Field(Key("scale_down_after", "How long fewer must have been called for"), codec::kDuration,
             autoscale.scale_down_after);
  DeclareScalingRules(form, Key("scale_up", "How fast the fleet may grow; not for `requests`"), autoscale,
                      autoscale.scale_up);
  DeclareScalingRules(form, Key("scale_down", "How fast it may shrink; not for `requests`"), autoscale,
                      autoscale.scale_down);
}

void CheckAutoscale(Form& form, config::Consumer& consumer) {
  if (!consumer.autoscale || form.reading() == nullptr) return;
  const config::Autoscale& autoscale = *consumer.autoscale;
  if (autoscale.metric == config::Autoscale::Metric::kCpu && (!consumer.cpus || !consumer.handler.cpu)) {
    form.Refuse({"autoscale", "cpus", "handler"}, "metric 'cpu' needs 'cpus' and 'handler.cpu'");
  }
  if (form.Given("replicas").IsNull()) consumer.replicas = std::max(consumer.replicas, autoscale.min);
  if (consumer.replicas < autoscale.min || consumer.replicas > autoscale.max) {
    form.Refuse({"replicas", "autoscale"},
                fmt::format("{} is outside the autoscaler's range; allowed: {} to {}", consumer.replicas,
                            autoscale.min, autoscale.max));
  }
}

void DeclareHandlerFailures(Form& form, config::Handler& handler) {
  form.Field(Key("nack_share", "Runs that end in a nack"), codec::kShare, handler.nack_share);
  form.Field(Key("no_reply_share", "Runs that free their thread and answer nothing"), codec::kShare,
             handler.no_reply_share);
  form.Field(Key("wrong_result_share", "Runs that are acked and have not succeeded"), codec::kShare,
             handler.wrong_result_share);
  if (handler.nack_share + handler.no_reply_share + handler.wrong_result_share > 1 + 1e-9) {
    form.Refuse({"nack_share", "no_reply_share", "wrong_result_share"},
                "nack_share, no_reply_share and wrong_result_share add up to more than 100%");
  }
  form.Field(Key("on_poison",
                 "What a run does with poison, after `time` unless it hangs. `ack` gives the event up, and "
                 "`succeed` is the fixed handler")
                 .Choices(kOnPoisonNames),
             codec::kChoice<config::OnPoison>, handler.on_poison);
}

void DeclareHandler(Form& form, config::Handler& handler) {
  form.Field(Key("time", "How long one run takes").Required(), codec::kDurations, handler.time);
  form.Field(Key("time_per", "With `message`, a redelivery takes as long again; `delivery` draws anew")
                 .Choices(kTimePerNames),
             codec::kChoice<config::TimePer>, handler.time_per);
  form.Field(Key("cpu", "Processor time, spent before `time`"), codec::kDurations, handler.cpu);
  DeclareHandlerFailures(form, handler);
  form.Field(Key("ack", "With `before`, a crash loses the work").Choices(kAckTimingNames),
             codec::kChoice<config::AckTiming>, handler.ack);
  form.Field(Key("idempotent", "A repeat of a finished event has no second effect"), codec::kFlag,
             handler.idempotent);
  form.Block(Key("batch", "Gather messages, run once, and answer them all"), handler.batch,
             [&form](config::HandlerBatch& batch) {
               form.Field(Key("size", "The most in one batch").Range(1, codec::kMaxCount).Required(),
                          codec::kCount, batch.size);
               form.Field(Key("wait", "How long after its first message a batch runs anyway"),
                          codec::kDuration, batch.wait);
             });
  form.List(Key("calls", "Dependencies called in order after `time`. A failure is a nack")
                .Names(Section::kDependency),
            codec::kName, handler.calls);
  form.Block(Key("publish", "Publish the event onward before the ack. A failure is a nack"), handler.publish,
             [&form](config::HandlerPublish& publish) {
               form.Field(Key("topic", "Where to").Names(Section::kTopic).Required(), codec::kName,
                          publish.topic);
               form.Field(Key("share", "Of events that go on"), codec::kShare, publish.share);
             });
}

}  // namespace

void DeclareConsumer(Form& form, config::Consumer& consumer) {
  std::string subscription = consumer.subscription;
  form.Field(Key("subscription", "What it reads. Several consumers may share one")
                 .Names(Section::kSubscription)
                 .Required()
                 .Fixed(),
             codec::kName, subscription);
  if (DeclareClient(form, Section::kConsumer, consumer.client) || form.reading() == nullptr) {
    form.Choose(consumer.client, InfoOf(consumer.client).name);
  } else {
    consumer.client = config::Client::kJava;  // It takes the most keys, so they draw no errors of their own.
  }
  if (form.reading() != nullptr) consumer = DefaultConsumer(consumer.client);
  consumer.subscription = subscription;
  form.Field(Key("service", "The service that it belongs to. Two on one subscription are a finding"),
             codec::kText, consumer.service);
  DeclareCapacity(form, consumer);
  form.Block(Key("lease", "How the client renews leases").For(kPullClients),
             [&] { DeclareLease(form, consumer.client, consumer.lease); });
  DeclarePlacement(form, consumer.placement);
  DeclareLifeCycle(form, consumer);
  form.Block(Key("autoscale", "Change the number of replicas with the load").Fixed(), consumer.autoscale,
             [&](config::Autoscale& autoscale) { DeclareAutoscale(form, consumer, autoscale); });
  form.Block(Key("handler", "The work done for each message"),
             [&] { DeclareHandler(form, consumer.handler); });
  CheckAutoscale(form, consumer);
  DeclarePlaceholder(form, Section::kConsumer);
}

void DeclareDependency(Form& form, config::Dependency& dependency) {
  form.Field(Key("time", "How long one call takes").Required(), codec::kDurations, dependency.time);
  form.Field(
      Key("capacity", "Calls served at once; the rest queue").Range(1, codec::kMaxCount).Or("unlimited"),
      codec::kCount, dependency.capacity);
  form.Field(Key("rate_limit", "How fast calls may begin").AtLeast(1.0 / 3'600).Default("unlimited"),
             codec::kRate, dependency.rate_limit);
  form.Field(Key("timeout", "For a call, queueing included. One that timed out still takes its slot")
                 .AtLeast(kMicrosecond)
                 .Or("never"),
             codec::kDuration, dependency.timeout);
}

}  // namespace pubsim
