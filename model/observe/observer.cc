#include "model/observe/observer.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/config/name_index.h"

namespace pubsim {

template <class Entity>
void Observer::AddSubjects(SubjectKind kind, const std::vector<Entity>& entities) {
  const auto place = static_cast<size_t>(kind);
  meters_[place].assign(entities.size(), Meters(clock_));
  recorders_[place] = std::vector(entities.size(), SeriesRecorder(kind, options_));
  for (const Entity& entity : entities) names_[place].push_back(&entity.name);
}

Observer::Observer(const config::Scenario& scenario, const RunOptions& options, Clock& clock)
    : scenario_(scenario),
      options_(options),
      clock_(clock),
      is_watched_(options.audit || options.trace),
      attributes_(scenario),
      books_of_topic_(scenario.topics.size()) {
  AddSubjects(SubjectKind::kSubscription, scenario.subscriptions);
  AddSubjects(SubjectKind::kTopic, scenario.topics);
  AddSubjects(SubjectKind::kPublisher, scenario.publishers);
  AddSubjects(SubjectKind::kConsumer, scenario.consumers);
  AddSubjects(SubjectKind::kDependency, scenario.dependencies);
  const config::NameIndex topic_named(scenario.topics);
  for (const config::Publisher& publisher : scenario.publishers)
    topic_of_publisher_.push_back(topic_named(publisher.topic));
  for (const config::Subscription& subscription : scenario.subscriptions) {
    const int topic = topic_named(subscription.topic);
    books_of_topic_[topic].push_back(&books_.emplace_back(*this, static_cast<int>(books_.size()), topic));
  }
  for (const Probe& probe : options.probes) {
    probes_.emplace_back(probe, meters(InfoOf(probe.metric).subject, probe.subject));
  }
  if (options.audit) auditor_ = std::make_unique<Auditor>(scenario);
}

bool Observer::IsTraced(const Transition& transition) const {
  if (!options_.trace) return false;
  const TraceSelection& selection = *options_.trace;
  if (transition.time < selection.from || transition.time >= selection.to) return false;
  const auto [publisher, index] = transition.event;
  if (selection.event) return transition.event == *selection.event;
  return publisher < 0 || RandomKey(scenario_.seed).For(publisher).Chance(index, selection.share);
}

void Observer::Tell(Transition transition) {
  transition.time = clock_.now();
  if (auditor_ != nullptr) auditor_->See(transition);
  if (!IsTraced(transition)) return;
  if (trace_.size() < options_.trace->max_transitions) {
    trace_.push_back(transition);
  } else {
    trace_was_cut_ = true;
  }
}

void Observer::SetEndOfAction(int action, Time end) {
  for (ProbeTally& probe : probes_) probe.Follow(action, clock_.now(), end);
}

void Observer::CutSeries() {
  for (size_t kind = 0; kind < meters_.size(); ++kind) {
    for (size_t i = 0; i < meters_[kind].size(); ++i) recorders_[kind][i].Cut(meters_[kind][i], clock_.now());
  }
}

void Observer::CatchUpProbes() {
  for (ProbeTally& probe : probes_) probe.CatchUp(clock_.now());
}

bool Observer::AnyProbeBroke() const {
  return std::ranges::any_of(
      probes_, [&](const ProbeTally& probe) { return probe.Read(clock_.now()).broke_at.has_value(); });
}

int64_t Observer::Total(Metric metric) const {
  const MetricInfo& info = InfoOf(metric);
  int64_t total = 0;
  for (const Meters& meters : meters_[static_cast<size_t>(info.subject)]) {
    total += info.kind == MetricKind::kCounter ? meters.total(metric) : meters.level(metric);
  }
  return total;
}

int64_t Observer::Footprint() const {
  int64_t bytes = 0;
  for (const EventBook& book : books_) bytes += book.Footprint();
  return bytes;
}

absl::Status Observer::CheckLedger() const {
  const std::vector<Meters>& subscriptions = meters_[static_cast<size_t>(SubjectKind::kSubscription)];
  for (size_t i = 0; i < subscriptions.size(); ++i) {
    const Meters& meters = subscriptions[i];
    const int64_t entered = meters.total(Metric::kEnqueued) + meters.total(Metric::kReplayed);
    const int64_t found = meters.total(Metric::kAcked) + meters.total(Metric::kDeadLettered) +
                          meters.total(Metric::kPurged) + meters.total(Metric::kDropped) +
                          meters.level(Metric::kBacklog);
    if (entered != found) {
      return absl::InternalError(
          fmt::format("the ledger of {} does not balance: {} messages entered, and {} are accounted for",
                      scenario_.subscriptions[i].name, entered, found));
    }
  }
  return absl::OkStatus();
}

absl::Status Observer::Reconcile(const Measurements& measurements) {
  auditor_->Reconcile(measurements);
  return auditor_->status();
}

Summary Observer::Summarize(Metric metric, int subject) const {
  const auto kind = static_cast<size_t>(InfoOf(metric).subject);
  return recorders_[kind][subject].SummarizeRun(meters_[kind][subject], metric, clock_.now());
}

Measurements Observer::Measure() const {
  Measurements measurements{.now = clock_.now(),
                            .fingerprint = Mix(fingerprint_),
                            .series_step = options_.series_step,
                            .trace = trace_,
                            .trace_was_cut = trace_was_cut_};
  for (size_t kind = 0; kind < meters_.size(); ++kind) {
    measurements.subjects[kind].resize(meters_[kind].size());
    for (size_t i = 0; i < meters_[kind].size(); ++i) {
      SubjectMeasurements& subject = measurements.subjects[kind][i];
      subject.name = *names_[kind][i];
      recorders_[kind][i].Report(meters_[kind][i], clock_.now(), subject);
      if (kind == static_cast<size_t>(SubjectKind::kSubscription)) subject.examples = books_[i].Examples();
    }
  }
  for (const ProbeTally& probe : probes_) measurements.probes.push_back(probe.Read(clock_.now()));
  return measurements;
}

}  // namespace pubsim
