#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/clients/consumer.h"
#include "model/protocol/calls.h"
#include "model/stage.h"

namespace pubsim {

// Where a push subscription posts. It shares requests among the subscription's `http` fleets, by their size.
class PushUrl final : public PushEndpoint, public Answerer {
 public:
  PushUrl(Stage& stage, int subscription, SubscriptionService& service);

  void Add(Consumer* fleet);
  // The service counts it as a failed attempt, though no handler ran (INC-19).
  void Reject(Response* request, int status, Link& link);

  int Avoid(uint64_t regions) override;
  bool Post(Response* request, int from_region) override;
  void OnAnswered(LeaseCall* call) override;

 private:
  Consumer* Choose(uint64_t luck) const;

  Stage& stage_;
  int subscription_;
  SubscriptionService& service_;
  Link link_;
  std::vector<Consumer*> fleets_;
  bool has_left_out_ = false;
};

}  // namespace pubsim
