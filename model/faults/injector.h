#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "model/broker/broker.h"
#include "model/clients/client_side.h"
#include "model/config/name_index.h"
#include "model/observe/action_record.h"
#include "model/observe/measurements.h"
#include "model/stage.h"

namespace pubsim {

// Brings a scenario's faults into force and lifts them again, and carries out its actions. They come before
// anything else that is due at their instant.
class Injector {
 public:
  Injector(Stage& stage, Broker& broker, ClientSide& clients);

  // Creates the subscriptions that exist from the start, and schedules the rest.
  void Start();
  // Faults are not events of the clock, since they have to come ahead of those. The clock stops at the next
  // change, and then this is called.
  Time next_change() const { return agenda_.empty() ? kNever : agenda_.top().time; }
  void MakeNextChange();
  void Report(Measurements& measurements) const;

 private:
  struct Injection {
    Disturbance disturbance;
    std::vector<Span> spans;
    uint64_t nodes = 0;  // The zones, routers or forwarders that it has taken down.
  };
  // In one instant faults begin before others end, so that two which touch leave no gap.
  struct Change {
    Time time;
    bool ends;
    size_t injection;
    auto operator<=>(const Change&) const = default;
  };

  // injector.cc

  void Apply(Injection& injection, bool in_force);
  void ApplyToRegion(Injection& injection, Region::Part part, bool in_force);
  uint64_t ChooseParts(const Injection& injection, Region::Part part);
  void ApplyToConsumer(Disturbance& disturbance, bool in_force);

  // injector_actions.cc
  void Act(int64_t index);
  absl::Status ActOnSubscription(const config::Action& action, ActionRecord& record);

  Stage& stage_;
  Broker& broker_;
  ClientSide& clients_;
  config::NameIndex publisher_named_;
  config::NameIndex consumer_named_;
  std::vector<Injection> injections_;
  std::priority_queue<Change, std::vector<Change>, std::greater<>> agenda_;
  std::vector<ActionRecord> actions_;
};

}  // namespace pubsim
