#pragma once

#include <array>
#include <cstdint>

#include "model/config/cluster.h"
#include "sim/random.h"
#include "sim/time.h"

namespace pubsim {

// How fast a whole push or export subscription may send: its window (PUSH-6, PUSH-7, PUSH-14) and its backoff
// (PUSH-3, PUSH-13).
class PushPacer {
 public:
  PushPacer(const config::Assumptions& assumptions, RandomKey key);

  int64_t window() const { return static_cast<int64_t>(window_); }
  Duration pause() const { return pause_; }
  Time next_send() const { return last_send_ + pause_; }

  void Sent(Time now) {
    last_send_ = now;
    ++sends_;
  }
  void Finished(Time sent, Time now, bool succeeded);

 private:
  struct Tally {
    int64_t requests = 0;
    int64_t failures = 0;
    int64_t latency_microseconds = 0;
  };

  void MoveWindow(Time sent, Time now, bool succeeded);
  Duration PauseFor(double failed_share) const;

  const config::Assumptions& assumptions_;
  RandomKey key_;
  double window_;
  Duration pause_ = 0;
  Time last_send_ = -kNever;
  Time last_decrease_ = -1;
  uint64_t sends_ = 0;
  // The last minute, by the second, and the last ten requests, a bit each.
  std::array<Tally, 60> seconds_{};
  Tally minute_;
  int64_t second_ = 0;
  uint32_t last_ten_ = 0;
  int64_t finished_ = 0;
};

}  // namespace pubsim
