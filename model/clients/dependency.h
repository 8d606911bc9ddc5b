#pragma once

#include <cstdint>
#include <vector>

#include "model/protocol/calls.h"
#include "model/stage.h"
#include "sim/ring.h"
#include "sim/slab.h"

namespace pubsim {

class DependencyCaller : public Party {
 public:
  virtual void OnCallDone(uint64_t token, bool succeeded) = 0;
};

// Something that handlers share and can saturate, such as a database. It does not know when a caller has
// given up, so a call that timed out still takes its turn: that is how an overload outlives its cause.
class Dependency {
 public:
  Dependency(Stage& stage, int index);

  // The caller is told in a later event, never from within this one.
  void Call(DependencyCaller* caller, uint64_t token, uint64_t luck);

  Disturbances& outages() { return outages_; }
  Disturbances& slowdowns() { return slowdowns_; }
  void OnOutagesChanged();

 private:
  struct Request {
    DependencyCaller* caller = nullptr;  // None once it has been answered.
    uint64_t token = 0;
    uint64_t luck = 0;
    Time made = 0;
    uint32_t uses = 0;
    bool is_being_served = false;
  };
  struct Handle {
    uint32_t slot;
    uint32_t use;
  };

  bool IsOut(config::OutageMode mode, int64_t affected);
  void Serve();
  void OnRateAllows();
  void OnServed(Handle handle);
  void OnRefused(Handle handle);
  void OnTimeout(Handle handle);
  void Answer(Handle handle, bool succeeded);

  Stage& stage_;
  const config::Dependency& settings_;
  Meters& meters_;
  const Sampler& time_;
  RandomKey key_;
  Slab<Request> requests_;
  Ring<Handle> waiting_;
  std::vector<Handle> hung_;  // Served, but for an outage.
  Time next_start_ = 0;
  bool waits_for_rate_ = false;
  Disturbances outages_;
  Disturbances slowdowns_;
};

}  // namespace pubsim
