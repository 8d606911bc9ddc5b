#include "reports/analysis/findings/remedies.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/config/libraries.h"
#include "reports/analysis/wording.h"
#include "scenarios/format/catalogue.h"
#include "scenarios/format/units.h"
#include "scenarios/format/yaml.h"

namespace pubsim::findings {
namespace {

constexpr double kShortestLease = 10;  // LEASE-1, LEASE-3
constexpr double kLongestLease = 600;
constexpr double kLeaseMargin = 1.5;
constexpr double kUsualExtension = 3'600;  // LEASE-9

std::string LeaseText(double seconds) {
  return RoundDuration(std::clamp(seconds, kShortestLease, kLongestLease));
}

void Extend(Finding& finding, const config::Consumer& consumer, double needed) {
  const std::string total = RoundDuration(std::max(kUsualExtension, 2 * needed));
  Change(finding, "consumers", consumer.name, "lease.max_total_extension", total);
  Advise(finding, fmt::format("Let {} renew its leases for up to {}.", consumer.name, total));
}

void FitRenewedLeases(Finding& finding, const Case& subject, int index, const Workload& work) {
  const config::Consumer& consumer = subject.consumer(index);
  const double total = ToSeconds(consumer.lease.max_total_extension);
  constexpr double kStreamDeadline = 60;  // CLI-9
  LimitPrefetch(finding, subject, index, std::min(total, kStreamDeadline));
  if (work.stall == 0) UseOneStream(finding, consumer);
  if (work.worst * kLeaseMargin > total) Extend(finding, consumer, work.worst);
  if (consumer.client == config::Client::kCpp || (work.stall == 0 && !finding.remedy.empty())) return;
  // Nothing else is wrong, so renewals came too late. The maximum is also the stream's deadline (CLI-9).
  const double present = ToSeconds(consumer.lease.min_extension_period.value_or(0));
  const std::string period =
      LeaseText(std::max({2 * (work.stall + work.worst), 2 * present, kStreamDeadline}));
  Change(finding, "consumers", consumer.name, "lease.min_extension_period", period);
  Change(finding, "consumers", consumer.name, "lease.max_extension_period", period);
  Advise(finding, fmt::format("Make {} ask for leases of {}, so that a slow renewal still arrives in time.",
                              consumer.name, period));
}

}  // namespace

std::string WholeText(double count) { return fmt::format("{:.0f}", std::ceil(count)); }

std::string RoundDuration(double seconds) {
  const double step = seconds <= 60 ? 5 : seconds <= 600 ? 30 : seconds <= 3'600 ? 300 : 3'600;
  return FormatDuration(std::min(FromSeconds(std::ceil(seconds / step) * step), kLongestDuration));
}

std::string NameValue(const std::string& name) { return WriteInlineYaml(Value::Text(name)); }

void LimitPrefetch(Finding& finding, const Case& subject, int consumer, double patience) {
  const Workload work(subject, consumer);
  LimitPrefetchTo(finding, subject, consumer,
                  work.parallel * std::max(1.0, std::floor(patience / 4 / work.mean)));
}

void LimitPrefetchTo(Finding& finding, const Case& subject, int consumer, double limit) {
  const config::Consumer& settings = subject.consumer(consumer);
  if (!subject.has_run() ||
      std::min(Workload(subject, consumer).prefetch, subject[Metric::kOutstanding].max) <= limit)
    return;
  const bool is_push = settings.client == config::Client::kHttp;
  if (is_push || limit < settings.flow_control.max_outstanding_messages) {
    Change(finding, "consumers", settings.name,
           is_push ? "concurrency" : "flow_control.max_outstanding_messages", WholeText(limit));
    Advise(finding, fmt::format("Let each replica of {} take {} at a time, since more only wait.",
                                settings.name, Counted(limit, "message")));
  }
  UseOneStream(finding, settings);
}

void UseOneStream(Finding& finding, const config::Consumer& consumer) {
  if (consumer.streams == 1 || consumer.client == config::Client::kUnary) return;
  Change(finding, "consumers", consumer.name, "streams", "1");
  // CLI-7: Java would otherwise lose the threads of the other streams.
  if (consumer.client == config::Client::kJava &&
      consumer.concurrency == config::DefaultConcurrency(consumer)) {
    Change(finding, "consumers", consumer.name, "concurrency", std::to_string(consumer.concurrency));
  }
  Advise(finding, "Use one stream, since each is given the whole flow-control limit (CLI-3).");
}

void FitLeasesToWork(Finding& finding, const Case& subject) {
  const double deadline = ToSeconds(subject.subscription().ack_deadline);
  double wanted = 0;
  for (const int index : subject.consumers()) {
    const config::Consumer& consumer = subject.consumer(index);
    const Workload work(subject, index);
    if (consumer.lease.max_total_extension > 0) {
      FitRenewedLeases(finding, subject, index, work);
      continue;
    }
    const double needed = (kLeaseMargin * work.worst) + (2 * work.stall) + ToSeconds(consumer.queue_timeout);
    const bool is_push = consumer.client == config::Client::kHttp;
    if (config::IsLibrary(consumer.client) || (!is_push && work.worst >= kLongestLease)) {
      Extend(finding, consumer, needed);
    } else if (work.p99 >= kLongestLease) {
      Advise(finding,
             "A push request cannot outlast 10m (PUSH-2): answer first and work afterwards, or pull.");
    } else {
      wanted = std::max(wanted, needed);
    }
    if (!is_push)
      LimitPrefetch(finding, subject, index,
                    config::IsLibrary(consumer.client) ? kShortestLease : std::max(deadline, needed));
  }
  if (wanted == 0 || deadline >= kLongestLease || (wanted <= deadline && !finding.remedy.empty())) return;
  const std::string raised = LeaseText(wanted > deadline ? wanted : 3 * deadline);
  Change(finding, "subscriptions", subject.subscription().name, "ack_deadline", raised);
  Advise(finding, fmt::format("Raise the ack deadline to {}.", raised));
}

bool RaiseReplicas(Finding& finding, const Case& subject, int consumer, double replicas) {
  const config::Consumer& settings = subject.consumer(consumer);
  replicas = std::min<double>(std::ceil(replicas), config::kMaxReplicas);
  const std::string count = WholeText(replicas);
  const size_t changes = finding.remedy.size();
  if (settings.autoscale) {
    if (settings.autoscale->min < replicas)
      Change(finding, "consumers", settings.name, "autoscale.min", count);
    if (settings.autoscale->max < replicas)
      Change(finding, "consumers", settings.name, "autoscale.max", count);
  }
  if (settings.replicas < replicas) Change(finding, "consumers", settings.name, "replicas", count);
  for (size_t i = 0; i < subject.scenario().actions.size(); ++i) {
    const config::Action& action = subject.scenario().actions[i];
    if (action.type == config::ActionType::kScale && action.consumer == settings.name &&
        action.replicas < replicas) {
      Change(finding, "actions", std::to_string(i), "replicas", count);
    }
  }
  if (finding.remedy.size() == changes) return false;
  Advise(finding, fmt::format("Run {}{} of {}.", settings.autoscale ? "at least " : "",
                              Counted(replicas, "replica"), settings.name));
  return true;
}

bool SizeFleet(Finding& finding, const Case& subject) {
  bool raised = false;
  for (const int index : subject.consumers()) {
    const config::Consumer& consumer = subject.consumer(index);
    const double busy =
        subject.PeakArrivalRate() * Workload(subject, index).mean / subject.consumers().size();
    const double slots = consumer.client == config::Client::kHttp
                             ? consumer.concurrency
                             : std::min(consumer.concurrency, consumer.flow_control.max_outstanding_messages);
    // Push has no queue to absorb a chance peak, and each 429 slows the whole subscription.
    const double peak = consumer.client == config::Client::kHttp ? busy + (4 * std::sqrt(busy)) : busy;
    raised |= RaiseReplicas(finding, subject, index, peak / slots / kTargetLoad);
  }
  return raised;
}

void AddRetryPolicy(Finding& finding, const Case& subject) {
  const config::RetryPolicy usual;
  const config::RetryPolicy present = subject.subscription().retry_policy.value_or(config::RetryPolicy{0, 0});
  if (present.minimum_backoff >= usual.minimum_backoff && present.maximum_backoff >= usual.maximum_backoff)
    return;
  const std::string& name = subject.subscription().name;
  const std::string minimum = FormatDuration(std::max(present.minimum_backoff, usual.minimum_backoff));
  Change(finding, "subscriptions", name, "retry_policy.minimum_backoff", minimum);
  Change(finding, "subscriptions", name, "retry_policy.maximum_backoff",
         FormatDuration(usual.maximum_backoff));
  Advise(finding, fmt::format("Space out retries, from {} to 10m.", minimum));
}

void AddDeadLetterTopic(Finding& finding, const Dossier& dossier, const config::Subscription& subscription) {
  const std::string topic = dossier.UnusedName(subscription.name + "-dead");
  Change(finding, "topics", topic, "", "{}");
  AddSubscription(finding, dossier, topic, "triage");
  Change(finding, "subscriptions", subscription.name, "dead_letter_policy.dead_letter_topic",
         NameValue(topic));
}

void AddSubscription(Finding& finding, const Dossier& dossier, const std::string& topic,
                     std::string_view suffix) {
  Change(finding, "subscriptions", dossier.UnusedName(fmt::format("{}-{}", topic, suffix)), "topic",
         NameValue(topic));
}

bool Grant(Finding& finding, const config::Subscription& subscription,
           std::initializer_list<config::Permission> permissions) {
  Value still_missing = Value::List();
  for (const config::Permission missing : subscription.missing_permissions) {
    if (std::ranges::count(permissions, missing) == 0)
      still_missing.Append(Value::Scalar(std::string(NameOf(missing))));
  }
  if (still_missing.items().size() == subscription.missing_permissions.size()) return false;
  Change(finding, "subscriptions", subscription.name, "missing_permissions", WriteInlineYaml(still_missing));
  return true;
}

}  // namespace pubsim::findings
