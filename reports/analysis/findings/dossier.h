// What the checks are given to look at.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "model/config/scenario.h"
#include "model/observe/measurements.h"
#include "reports/analysis/run_result.h"
#include "reports/analysis/timeline.h"
#include "reports/analysis/wiring.h"

namespace pubsim::findings {

struct Dossier {
  const config::Scenario& scenario;
  const Wiring& wiring;
  const Measurements* measured = nullptr;  // Null, like the timeline, where there has been no run.
  const Timeline* timeline = nullptr;
  absl::flat_hash_set<std::pair<Metric, int>> broken;  // What failed expectations found to be too bad.
  absl::flat_hash_set<std::string> resource_names;     // Topics and subscriptions.

  // A name for a new topic or subscription.
  std::string UnusedName(const std::string& wanted) const;
};

// One revision of a subscription with its consumers, and what has been found in it so far.
class Case {
 public:
  Case(const Dossier& dossier, int index, bool is_last_revision = true)
      : dossier_(dossier), index_(index), is_last_revision_(is_last_revision) {}

  const Dossier& dossier() const { return dossier_; }
  const config::Scenario& scenario() const { return dossier_.scenario; }
  const config::Subscription& subscription() const { return scenario().subscriptions[index_]; }
  const Wiring::OfSubscription& wired() const { return dossier_.wiring.subscriptions[index_]; }
  const std::vector<int>& consumers() const { return wired().consumers; }
  const config::Consumer& consumer(int index) const { return scenario().consumers[index]; }
  bool has_run() const { return dossier_.measured != nullptr; }
  bool is_last_revision() const { return is_last_revision_; }

  // Those of its faults that had an effect; none without a run.
  std::vector<const config::Fault*> Faults(std::initializer_list<config::FaultType> types) const;
  // When any that could touch it was in force, the service's included.
  std::vector<Span> FaultSpans() const;

  // These need a run. A consumer's metric is summed over the consumers.
  const Summary& operator[](Metric metric) const { return dossier_.measured->Of(metric, index_); }
  const Summary& Of(Metric metric, int subject) const { return dossier_.measured->Of(metric, subject); }
  double Total(Metric metric) const;
  const std::vector<Span>& periods() const { return dossier_.timeline->periods(); }
  double In(size_t period, Metric metric) const;
  double PeakArrivalRate() const;
  bool Broke(std::initializer_list<Metric> metrics) const;
  const Example* ExampleOf(ExampleKind kind) const;

  // A finding about the subscription; with a run, its moment and example are those of `witness`.
  Finding Open(std::string_view code) const;
  Finding Open(std::string_view code, ExampleKind witness) const;
  void Add(Finding finding) { found_.push_back(std::move(finding)); }
  const Finding* Found(std::string_view code) const;
  std::vector<Finding> TakeFindings() { return std::move(found_); }

 private:
  const Dossier& dossier_;
  int index_;
  bool is_last_revision_;
  std::vector<Finding> found_;
};

}  // namespace pubsim::findings
