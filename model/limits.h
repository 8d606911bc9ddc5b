#pragma once

#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "model/broker/broker.h"
#include "model/clients/client_side.h"
#include "model/stage.h"

namespace pubsim {

// Stops a run that would fill the memory or never end, with kResourceExhausted and the cause. It goes by
// counts of records and events alone, so a run stops at the same point on every machine.
class Limits {
 public:
  static constexpr int64_t kEventsPerCheck = 200'000;

  Limits(Stage& stage, Broker& broker, const ClientSide& clients, int64_t memory_limit)
      : stage_(stage), broker_(broker), clients_(clients), memory_limit_(memory_limit) {}

  // Before any client is made.
  absl::Status CheckScenario() const;
  // After each kEventsPerCheck events.
  absl::Status CheckRun();

 private:
  absl::Status CheckMemory() const;
  absl::Status CheckPublishers() const;
  absl::Status CheckProgress();

  Stage& stage_;
  Broker& broker_;
  const ClientSide& clients_;
  int64_t memory_limit_;
  std::pair<Time, int64_t> last_progress_;
  int64_t events_without_progress_ = 0;
};

}  // namespace pubsim
