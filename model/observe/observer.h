#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "model/config/scenario.h"
#include "model/observe/auditor.h"
#include "model/observe/event_book.h"
#include "model/observe/measurements.h"
#include "model/observe/meters.h"
#include "model/observe/probe_tally.h"
#include "model/observe/run_options.h"
#include "model/observe/series_recorder.h"
#include "model/protocol/attributes.h"
#include "sim/clock.h"

namespace pubsim {

// Everything that watches a run. The service and the clients tell it what they do.
class Observer {
 public:
  Observer(const config::Scenario& scenario, const RunOptions& options, Clock& clock);

  Meters& meters(SubjectKind kind, int subject) { return meters_[static_cast<size_t>(kind)][subject]; }
  EventBook& book(int subscription) { return books_[subscription]; }
  const std::vector<EventBook*>& BooksOfTopic(int topic) const { return books_of_topic_[topic]; }

  // Adds a publish, a delivery or a settlement to the run's fingerprint.
  void Fold(Step step, int subject, const Message& message) {
    const uint64_t what = message.luck() ^ (static_cast<uint64_t>(step) << 58);
    const auto when = static_cast<uint64_t>(clock_.now()) ^ (static_cast<uint64_t>(subject) << 47);
    fingerprint_ = (std::rotl(fingerprint_ ^ what, 29) + when) * 0x9e3779b97f4a7c15;
  }

  // Transitions are put together only for an audit or a trace, so ask first.
  bool is_watched() const { return is_watched_; }
  [[gnu::noinline]] void Tell(Transition transition);

  // When one of the scenario's actions ends, or kNever as it begins.
  void SetEndOfAction(int action, Time end);

  // For Simulation, between events.
  void CutSeries();
  void CatchUpProbes();
  bool AnyProbeBroke() const;
  int64_t Total(Metric metric) const;  // A counter or a gauge, over all subjects.
  int64_t Footprint() const;
  absl::Status CheckLedger() const;
  absl::Status AuditStatus() const { return auditor_ == nullptr ? absl::OkStatus() : auditor_->status(); }
  absl::Status Reconcile(const Measurements& measurements);
  Summary Summarize(Metric metric, int subject) const;
  Measurements Measure() const;

  // For the observer's own parts.
  const config::Scenario& scenario() const { return scenario_; }
  Clock& clock() { return clock_; }
  const Attributes& attributes() const { return attributes_; }
  const std::vector<int>& topic_of_publisher() const { return topic_of_publisher_; }

 private:
  template <class Entity>
  void AddSubjects(SubjectKind kind, const std::vector<Entity>& entities);
  bool IsTraced(const Transition& transition) const;

  const config::Scenario& scenario_;
  const RunOptions& options_;
  Clock& clock_;
  uint64_t fingerprint_ = 1;
  bool is_watched_;
  Attributes attributes_;
  std::array<std::vector<Meters>, kSubjectKindCount> meters_;
  std::array<std::vector<SeriesRecorder>, kSubjectKindCount> recorders_;
  std::array<std::vector<const std::string*>, kSubjectKindCount> names_;
  std::vector<int> topic_of_publisher_;
  std::deque<EventBook> books_;
  std::vector<std::vector<EventBook*>> books_of_topic_;
  std::deque<ProbeTally> probes_;
  std::unique_ptr<Auditor> auditor_;
  std::vector<Transition> trace_;
  bool trace_was_cut_ = false;
};

}  // namespace pubsim
