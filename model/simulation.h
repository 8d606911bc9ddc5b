// One run: a pure function of version, scenario and seed. Runs share nothing, so they can go side by side in
// threads.
#pragma once

#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "model/config/scenario.h"
#include "model/observe/measurements.h"
#include "model/observe/run_options.h"
#include "sim/time.h"

namespace pubsim {

std::string_view Version();

class Simulation {
 public:
  Simulation(config::Scenario scenario, RunOptions options);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  // Does everything due before `time`, or before the scenario's end if that is sooner. How a run is sliced
  // changes nothing. Fails, for good, with
  //   kResourceExhausted  past one of the limits (limits.h);
  //   kInternal           when the ledger or the auditor finds a broken promise;
  //   kCancelled          when RunOptions::cancel is set.
  absl::Status AdvanceTo(Time time);

  Time now() const;

  // Whether some probe's condition has failed for good. It is cheap: ask between slices to stop early.
  bool AnyProbeBroke() const;

  // One metric so far, and everything so far.
  Summary Summarize(Metric metric, int subject) const;
  Measurements Measure() const;

 private:
  struct World;
  std::unique_ptr<World> world_;
};

}  // namespace pubsim
