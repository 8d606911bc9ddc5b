// Consumers that die, that cannot settle on a size, or that take one another's messages.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "absl/strings/str_join.h"
#include "reports/analysis/findings/checks.h"
#include "reports/analysis/findings/remedies.h"
#include "reports/analysis/wording.h"
#include "scenarios/format/yaml.h"

namespace pubsim::findings {
namespace {

constexpr double kSafeMemoryShare = 0.5;
constexpr double kSwingShare = 0.25;
constexpr int kFlappingTurns = 3;

Finding OpenOnConsumer(std::string code, const config::Consumer& consumer) {
  return {.code = std::move(code), .kind = SubjectKind::kConsumer, .subject = consumer.name};
}

// The places where the values turn round, by at least kSwingShare and by more than `jitter`.
std::vector<size_t> TurningPoints(std::span<const double> values, double jitter) {
  std::vector<size_t> turns;
  int direction = 0;
  size_t extreme = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    const double change = values[i] - values[extreme];
    if (change * direction > 0) {
      extreme = i;
    } else if (std::abs(change) > jitter &&
               std::abs(change) >= kSwingShare * std::max(values[i], values[extreme])) {
      if (direction != 0) turns.push_back(extreme);
      direction = change > 0 ? 1 : -1;
      extreme = i;
    }
  }
  return turns;
}

// How often a fleet that only followed the load and the faults would turn round.
double TurnsOfTheLoad(const Case& subject) {
  double turns = 2.0 * subject.FaultSpans().size();
  for (const int index : subject.dossier().wiring.topics[subject.wired().topic].publishers) {
    const config::Publisher& publisher = subject.scenario().publishers[index];
    if (publisher.start > 0 || publisher.stop < subject.scenario().duration ||
        publisher.count != config::kUnlimited)
      ++turns;
    if (!publisher.rate) continue;
    if (publisher.rate->kind == config::LoadShape::Kind::kDaily)
      turns += 2.0 * subject.scenario().duration / kDay;
    std::vector<double> rates = {0};
    for (const config::LoadShape::Point& point : publisher.rate->points) rates.push_back(point.per_second);
    turns += TurningPoints(rates, /*jitter=*/0).size();
  }
  return turns;
}

double LargestMessage(const Case& subject) {
  double largest = 0;
  for (const int index : subject.dossier().wiring.topics[subject.wired().topic].publishers) {
    largest = std::max(largest, subject.scenario().publishers[index].size.Quantile(0.99));
  }
  const Summary& backlog = subject[Metric::kBacklog];
  return largest > 0 || backlog.max == 0 ? largest : subject[Metric::kBacklogBytes].max / backlog.max;
}

// The settings that decide what a subscription's consumers see.
std::string CopyOfSubscription(const config::Subscription& original) {
  Value copy = Value::MapOf({{"topic", Value::Text(original.topic)}});
  if (original.ack_deadline != config::Subscription().ack_deadline)
    copy.Set("ack_deadline", Value::Scalar(FormatDuration(original.ack_deadline)));
  if (original.enable_message_ordering) copy.Set("enable_message_ordering", Value::Scalar("true"));
  if (original.enable_exactly_once_delivery) copy.Set("enable_exactly_once_delivery", Value::Scalar("true"));
  if (original.filter) copy.Set("filter", Value::Text(original.filter->text));
  if (original.push_config)
    copy.Set("push_config",
             Value::MapOf({{"push_endpoint", Value::Text(original.push_config->push_endpoint)}}));
  return WriteInlineYaml(copy);
}

}  // namespace

void CheckOutOfMemory(Case& subject) {
  if (!subject.has_run()) return;
  for (const int index : subject.consumers()) {
    const config::Consumer& consumer = subject.consumer(index);
    const double kills = subject.Of(Metric::kOutOfMemoryKills, index).total;
    if (kills == 0 || !consumer.memory) continue;
    const double each = LargestMessage(subject) + consumer.memory->per_message;
    const double limit = consumer.memory->limit;
    const double prefetch = Workload(subject, index).prefetch;
    if (prefetch * each <= limit && !subject.is_last_revision()) continue;  // A later one is to blame.
    Finding finding = OpenOnConsumer("out_of_memory", consumer);
    finding.message = fmt::format(
        "Replicas were killed {} at their limit of {}. A held message takes about {}, so {} fit, but {}.",
        Counted(kills, "time"), DisplayValue(limit, Unit::kBytes), DisplayValue(each, Unit::kBytes),
        DisplayCount(std::floor(limit / each)),
        prefetch >= config::kUnlimited ? "nothing limits how many a replica takes"
                                       : "a replica may take " + DisplayCount(prefetch));
    finding.evidence = {{"kills", kills},
                        {"memory limit", limit, Unit::kBytes},
                        {"memory for one message", each, Unit::kBytes}};
    const double safe = std::max(1.0, std::floor(kSafeMemoryShare * limit / each));
    const bool is_push = consumer.client == config::Client::kHttp;
    Change(finding, "consumers", consumer.name,
           is_push ? "concurrency" : "flow_control.max_outstanding_messages", WholeText(safe));
    Advise(finding, fmt::format("Hold at most {} in a replica.", Counted(safe, "message")));
    UseOneStream(finding, consumer);
    if (each > kSafeMemoryShare * limit) {
      Change(finding, "consumers", consumer.name, "memory.limit",
             WholeText(2 * each / kSafeMemoryShare / config::kMebibyte) + "MiB");
      Advise(finding, "Raise the limit, which one message alone can reach.");
    }
    subject.Add(std::move(finding));
  }
}

void CheckAutoscalerFlapping(Case& subject) {
  if (!subject.has_run()) return;
  for (const int index : subject.consumers()) {
    const config::Consumer& consumer = subject.consumer(index);
    if (!consumer.autoscale || consumer.schedule || subject.Of(Metric::kScaleDowns, index).total < 2)
      continue;
    const std::vector<double> sizes = subject.dossier().timeline->FleetSizes(index);
    const std::vector<size_t> turns = TurningPoints(sizes, /*jitter=*/1);
    if (turns.size() < kFlappingTurns + TurnsOfTheLoad(subject)) continue;
    const auto [fewest, most] = std::ranges::minmax(std::span(sizes).subspan(turns.front()));
    Finding finding = OpenOnConsumer("autoscaler_flapping", consumer);
    finding.moment = subject.scenario().duration / std::ssize(sizes) * static_cast<Time>(turns.front() + 1);
    finding.message = fmt::format(
        "The autoscaler turned round {}, between {} and {} replicas, with no such swings in the load.",
        Counted(turns.size(), "time"), DisplayCount(fewest), DisplayCount(most));
    if (consumer.autoscale->metric == config::Autoscale::Metric::kBacklog) {
      finding.message += fmt::format(
          " It sees the backlog {} late, and an empty backlog makes it remove the replicas "
          "that keep it empty.",
          DisplayDuration(consumer.autoscale->metric_lag));
    }
    finding.evidence = {{"reversals", static_cast<double>(turns.size())},
                        {"scale-ups", subject.Of(Metric::kScaleUps, index).total},
                        {"scale-downs", subject.Of(Metric::kScaleDowns, index).total}};
    const Workload work(subject, index);
    RaiseReplicas(finding, subject, index,
                  subject.PeakArrivalRate() * work.mean / work.parallel / kTargetLoad);
    // Two turns make a cycle. A window of a few cycles always holds a peak.
    const double cycle = 2 * ToSeconds(subject.scenario().duration) / turns.size();
    const std::string window =
        RoundDuration(std::max(3 * cycle, 2 * ToSeconds(consumer.autoscale->scale_down_after)));
    Change(finding, "consumers", consumer.name, "autoscale.scale_down_after", window);
    Advise(finding, fmt::format("Wait {} before scaling down.", window));
    subject.Add(std::move(finding));
  }
}

void CheckAutoscalerLag(Case& subject) {
  if (!subject.has_run() || subject.consumers().size() != 1) return;
  const int index = subject.consumers().front();
  const config::Consumer& consumer = subject.consumer(index);
  if (!consumer.autoscale || consumer.autoscale->metric != config::Autoscale::Metric::kBacklog ||
      consumer.autoscale->min > 0 || consumer.autoscale->metric_lag < kMinute ||
      subject.Of(Metric::kReplicas, index).min > 0) {
    return;
  }
  const double lag = ToSeconds(consumer.autoscale->metric_lag);
  const double age = subject[Metric::kOldestUnackedAge].max;
  if (age < lag) return;
  Finding finding = OpenOnConsumer("autoscaler_lag", consumer);
  finding.message = fmt::format(
      "The fleet scales to zero, and its autoscaler sees the backlog {} late (MET-1). A message that finds "
      "no "
      "replica waits at least that long for one; the oldest reached {}.",
      ShownSeconds(lag), ShownSeconds(age));
  finding.evidence = {{"metric lag", lag, Unit::kSeconds}, {"oldest unacked age", age, Unit::kSeconds}};
  RaiseReplicas(finding, subject, index, 1);
  subject.Add(std::move(finding));
}

void CheckSharedSubscription(Case& subject) {
  const config::Subscription& subscription = subject.subscription();
  std::vector<std::string> services;
  Finding finding = subject.Open("shared_subscription");
  for (const int index : subject.consumers()) {
    const config::Consumer& consumer = subject.consumer(index);
    if (consumer.service.empty()) continue;
    auto place = std::ranges::find(services, consumer.service);
    if (place == services.end()) place = services.insert(place, consumer.service);
    if (place == services.begin()) continue;
    // A service's name need not suit a subscription (PUB-5).
    const std::string own =
        subject.dossier().UnusedName(fmt::format("{}-copy{}", subscription.name, place - services.begin()));
    Change(finding, "subscriptions", own, "", CopyOfSubscription(subscription));
    Change(finding, "consumers", consumer.name, "subscription", NameValue(own));
  }
  if (services.size() < 2) return;
  finding.message = fmt::format(
      "The services {} read one subscription. Each message goes to only one of them, so each "
      "misses part of the topic.",
      absl::StrJoin(services, " and "));
  finding.evidence = {{"services", static_cast<double>(services.size())}};
  Advise(finding, "Give each service a subscription of its own.");
  subject.Add(std::move(finding));
}

}  // namespace pubsim::findings
