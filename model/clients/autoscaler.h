// Decides how many replicas a fleet should have: the Kubernetes HPA rule, or Cloud Run's for `requests`.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "model/config/consumer.h"
#include "sim/time.h"

namespace pubsim {

class Autoscaler {
 public:
  explicit Autoscaler(config::Autoscale settings);

  // Cloud Monitoring's sample of the backlog, taken each minute. It shows `metric_lag` later (MET-1).
  void RecordBacklog(Time now, int64_t backlog);

  // A request that found no free slot has grown the fleet to this size. It is kept for `scale_down_after`.
  void RecordColdStart(Time now, int64_t replicas) { Stabilize(now, replicas, replicas); }

  // Called every `interval`. `replicas` counts those still starting. `load` is the mean since the last call,
  // in whole replicas' worth, of requests at once (queued ones too) or of busy cpus; the backlog metric does
  // not read it. `missing` of the replicas are not up.
  int64_t Decide(Time now, int64_t replicas, double load, int64_t missing = 0);

 private:
  struct Reading {
    Time time = 0;
    int64_t value = 0;
  };
  struct Load {
    Time until = 0;
    double mean = 0;
  };

  // What the metric alone asks for; none before the first sample of the backlog shows.
  std::optional<int64_t> Recommend(Time now, int64_t replicas, double load, int64_t missing);
  int64_t RecommendForRequests(Time now, double load);
  // Moves only as far as every recommendation in the window agrees.
  int64_t Stabilize(Time now, int64_t replicas, int64_t recommended);
  int64_t ApplyPolicies(Time now, int64_t replicas, int64_t wanted) const;
  void RecordChange(Time now, int64_t change);

  config::Autoscale settings_;
  std::deque<Reading> samples_;
  std::deque<Load> loads_;
  std::deque<Reading> lowest_;   // Recommendations that may yet be their window's lowest, rising.
  std::deque<Reading> highest_;  // The same for the highest, falling.
  std::deque<Reading> changes_;
};

}  // namespace pubsim
